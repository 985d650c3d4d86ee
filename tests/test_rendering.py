import re
import tomllib

import jinja2
import pytest

from keywd_scrapy.corpus import reasons
from keywd_scrapy.errors import UsageError
from keywd_scrapy.questions.audit.findings import WORDING
from keywd_scrapy.rendering import Renderer, choose_language
from keywd_scrapy.resources import BUNDLED

TEMPLATES = BUNDLED / "templates"
GERMAN = {
    message: words
    for path in TEMPLATES.glob("*.de.toml")
    for message, words in tomllib.loads(path.read_text(encoding="utf-8")).items()
}


@pytest.fixture
def own_templates(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "res").mkdir()
    (tmp_path / "res/keywd.properties").touch()
    (tmp_path / "templates").mkdir()
    return tmp_path / "templates"


@pytest.mark.parametrize(
    ("setting", "corpus", "expected"),
    [("auto", "de", "de"), ("auto", "fr", "en"), (" DE ", "en", "de"), ("en", "de", "en")],
)
def test_the_language_is_the_settings_or_else_the_corpuss(setting, corpus, expected):
    assert choose_language(setting, corpus) == expected


def test_an_unknown_language_names_the_choices():
    with pytest.raises(UsageError, match="auto, de or en, not 'fr'"):
        choose_language("fr")


def test_numbers_and_plurals_follow_the_language():
    german, english = Renderer("de"), Renderer("en")
    assert [german.say("{n} page|{n} pages", n=n) for n in (1, 1234)] == ["1 Seite", "1.234 Seiten"]
    assert english.say("{n} page|{n} pages", n=0) == "0 pages"
    assert (german.number(1234.5, 1), english.percent(0.125, 1)) == ("1.234,5", "12.5%")


def test_every_message_and_reason_has_its_german():
    parser = jinja2.Environment()
    trees = [parser.parse(path.read_text(encoding="utf-8")) for path in TEMPLATES.glob("*.html")]
    calls = [call for tree in trees for call in tree.find_all(jinja2.nodes.Call)]
    texts = [call.args[0] for call in calls if getattr(call.node, "name", "") == "_"]
    messages = {text.value for text in texts if isinstance(text, jinja2.nodes.Const)}
    messages |= {value for name, value in vars(reasons).items() if name.isupper()}
    for check in WORDING.values():
        tasks = [task for task in check.values() if isinstance(task, dict)]
        messages |= {check["name"], *(words for task in tasks for words in task.values())}
    assert messages - GERMAN.keys() == set()


def test_the_german_has_the_same_blanks():
    for message, words in GERMAN.items():
        assert set(re.findall(r"{\w+}", words)) == set(re.findall(r"{\w+}", message)), message


def test_a_users_templates_and_words_come_first_however_they_were_saved(own_templates):
    (own_templates / "base.html").write_text('{{ _("Pages") }} {{ x }}', encoding="utf-8-sig")
    (own_templates / "a.de.toml").write_bytes('"Pages" = "Blätter"\r\n'.encode("utf-8-sig"))
    assert Renderer("de").render("base.html", x="<b>") == "Blätter &lt;b&gt;"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("base.html", b"\n\n{{ typo }}", r"base\.html, line 3: 'typo' is undefined"),
        ("base.html", "ä".encode("latin-1"), r"base\.html.*utf-8"),
        ("a.de.toml", b"Pages: Seiten", r"a\.de\.toml.*line 1"),
    ],
)
def test_a_broken_file_is_named(own_templates, name, content, message):
    (own_templates / name).write_bytes(content)
    with pytest.raises(UsageError, match=message):
        Renderer("de").render("base.html")


def test_a_template_that_no_longer_fits_is_named_though_a_bundled_one_fails(own_templates):
    (own_templates / "parts.html").write_text("{% macro old() %}{% endmacro %}", encoding="utf-8")
    renderer = Renderer("de")
    renderer.share(is_crawled=False, selection="")
    with pytest.raises(UsageError, match=r"your parts\.html in templates/.*init --template"):
        renderer.render("skipped.html", content=None)
