"""With spaCy's German model, whose name or folder `KEYWD_TEST_NAME_MODEL` gives."""

import os
from importlib.util import find_spec

import pytest

from keywd_scrapy.cli import main
from keywd_scrapy.corpus import annotations
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.errors import UsageError
from keywd_scrapy.lang.names import find_names, models, tagging, usable_models
from keywd_scrapy.questions.about import about
from tests.support.topics import add_texts, corpus_of

TEXTS = {
    "http://example.org/1": ("Besuch", "Angela Merkel ist nach Paris gereist. Dort sprach Merkel."),
    "http://example.org/2": ("Kritik", "Die SPD hat Merkels Rede in Paris scharf kritisiert."),
}


@pytest.fixture(scope="module")
def model():
    name = os.environ.get("KEYWD_TEST_NAME_MODEL", "de_core_news_md")
    try:
        return usable_models({"de": name})["de"]
    except (UsageError, TypeError):
        if os.environ.get("CI"):
            raise
        pytest.skip("needs the extra `names` and spaCy's de_core_news_md")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TEXTS["http://example.org/1"][1], {"Angela Merkel": "person", "Paris": "place"}),
        ("Die Partei will, dass der Sohn in der Stadt bleibt.", {}),
        ("Er lebt seit Jahren in den USA.", {"USA": "place"}),
        ("Das sagte Dr. Bernd Krause am Montag.", {"Bernd Krause": "person"}),
        ("Sie spricht heute im Deutschen Bundestag.", {"Deutscher Bundestag": "organisation"}),
        ("Das gilt in der Europäischen Union.", {"Europäische Union": "organisation"}),
        ("Er klagt vor dem Bundesgerichtshof.", {"Bundesgerichtshof": "organisation"}),
        ("Die Wirtschaft Russlands wächst.", {"Russland": "place"}),
        ("Berlin\nHamburg\n", {"Berlin": "place", "Hamburg": "place"}),
    ],
)
def test_names_are_whole_and_in_their_citation_form(model, text, expected):
    assert {name.name: name.type for name in find_names("", text, model)} == expected


def recogniser(folder, lang, *patterns):
    """A model that knows only these names, with no tagger."""
    spacy = pytest.importorskip("spacy")
    pipeline = spacy.blank(lang)
    if patterns:
        entries = [{"label": label, "pattern": pattern} for label, pattern in patterns]
        pipeline.add_pipe("entity_ruler").add_patterns(entries)
    pipeline.to_disk(folder)
    return str(folder)


def test_a_possessive_is_no_part_of_a_name(tmp_path):
    model = recogniser(tmp_path, "en", ("PERSON", "Merkel's"), ("ORG", "McDonald's"))
    names = find_names("", "Merkel's aide ate at McDonald's today.", model)
    assert [name.name for name in names] == ["McDonald's", "Merkel"]


def test_a_name_needs_no_capital_in_a_script_without_any():
    spacy = pytest.importorskip("spacy")
    doc = spacy.tokens.Doc(spacy.blank("zh").vocab, ["国务院"], pos=["NOUN"])
    assert tagging._identity(doc[:], "organisation") == ("国务院", "organisation")


def test_a_model_without_a_recogniser_is_refused(tmp_path):
    with pytest.raises(UsageError, match="recognises no persons"):
        usable_models({"de": recogniser(tmp_path, "de")})


def test_the_hint_at_names_is_given_once(tmp_path, capsys):
    command = ["about", "--corpus", str(add_texts(tmp_path, TEXTS))]
    for hints in 1, 0:
        assert main(command) == 0
        assert capsys.readouterr().err.count("For names") == hints


def test_a_title_that_the_text_repeats_counts_once(model):
    title = "Angela Merkel ist gereist"
    assert find_names(title, f"{title}\nEs regnete.", model) == [("Angela Merkel", "person", 1)]
    assert find_names(title, "Es regnete.", model) == [("Angela Merkel", "person", 1)]


def test_names_are_looked_for_up_to_the_limits(model, monkeypatch):
    text = "Er lebt in Hamburg. Sie lebt in Baden-Württemberg. Beide mögen Frankreich."
    monkeypatch.setattr(tagging, "MAX_TAGGED_LENGTH", text.index("Beide"))
    monkeypatch.setattr(tagging, "MAX_NAME_LENGTH", 10)
    assert [name.name for name in find_names("", text, model)] == ["Hamburg"]


def test_each_text_is_tagged_once_and_the_corpus_remembers_the_model(model, tmp_path, monkeypatch):
    tagged = []
    monkeypatch.setattr(annotations, "find_names", lambda *a: tagged.append(a[0]) or find_names(*a))
    first, second = TEXTS.items()
    add_texts(tmp_path, dict([first]), name_models={"de": model})
    with corpus_of(tmp_path, dict([second])) as corpus:
        rows = [(name.name, name.type, name.pages) for name in about(corpus).names]
    assert rows == [
        ("Angela Merkel", "person", 2),
        ("Paris", "place", 2),
        ("SPD", "organisation", 1),
    ]
    assert tagged == ["Besuch", "Kritik"]


def test_about_finds_names_in_a_corpus_built_without_and_drops_them_again(model, tmp_path, capsys):
    command = ["about", "--corpus", str(add_texts(tmp_path, TEXTS)), "--csv", "-s"]
    assert main([*command, f'KEYWD_NAME_MODELS={{"DE-de": "{model}"}}']) == 0
    assert "names,Angela Merkel,2" in capsys.readouterr().out
    assert main([*command, "KEYWD_NAME_MODELS={}"]) == 0
    assert "names," not in capsys.readouterr().out


def test_a_corpus_keeps_its_names_on_a_machine_without_spacy(model, tmp_path, monkeypatch, caplog):
    first, second = TEXTS.items()
    add_texts(tmp_path, dict([first]), name_models={"de": model})
    monkeypatch.setattr(models, "find_spec", lambda name: None)
    monkeypatch.setattr(tagging, "load_model", models.load_model.__wrapped__)
    monkeypatch.setattr(annotations.logger, "handlers", [caplog.handler])
    with Corpus.open(add_texts(tmp_path, dict([second]))) as corpus:
        assert [len(document.names) for document in corpus] == [2, 0]
    assert "Texts left without names: 1" in caplog.text


def test_without_spacy_the_setting_costs_one_line(monkeypatch, caplog):
    monkeypatch.setattr(models, "find_spec", lambda name: None)
    monkeypatch.setattr(models.logger, "handlers", [caplog.handler])
    assert usable_models('{"de": "de_core_news_md"}') is None
    assert "[names]" in caplog.text


@pytest.mark.parametrize("setting", ["de", "[1]", '{"de": null}', '{"Deutsch": "x"}', "[" * 9999])
def test_a_malformed_setting_is_refused(setting):
    with pytest.raises(UsageError, match="KEYWD_NAME_MODELS must look like"):
        usable_models(setting)


@pytest.mark.skipif(not find_spec("spacy"), reason="needs the extra `names`")
def test_a_missing_model_is_refused_with_the_remedy(tmp_path):
    with pytest.raises(UsageError, match="python -m spacy download xx_no_such_model"):
        usable_models({"de": "xx_no_such_model"})
    with pytest.raises(UsageError, match="cannot load the name model"):
        usable_models({"de": str(tmp_path)})
