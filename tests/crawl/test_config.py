import subprocess
import sys

import pytest

from keywd_scrapy.crawl.config import Config, parse_value, read_config
from keywd_scrapy.crawl.seeds import DEMO
from keywd_scrapy.errors import UsageError

CLEAN = "seeds = https://a.example/, https://köln.example/\ndepth = 3\ndedupe = exact\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "k.properties").write_bytes(text.encode(encoding))
        return read_config(tmp_path / "k.properties")

    return read


def test_the_shipped_file_names_the_demo_and_makes_no_choices():
    assert read_config() == Config(seeds=(DEMO,))
    assert read_config().choices() == {}


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(" = ", ":").replace("depth", "\n\n  DEPTH").replace("exact", "Exact  "),
        CLEAN.replace(", ", ", \\\n    "),
        CLEAN.replace(", ", " \\  \r\n"),
        CLEAN.replace(", ", ", \\\n    # https://old.example/, \\\n    "),
        CLEAN.replace(", ", ",\n    "),
        CLEAN.replace("://", "\\://").replace("ö", "\\u00f6"),
        CLEAN.replace("3", "3  # enough") + "keywords =\ndepth = 3\n",
        CLEAN.replace("3", '"3"').replace(" = ", "\xa0=\xa0"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, text):
    assert read(text) == read(CLEAN)


def test_choices_are_the_options_that_the_file_sets(read):
    config = read("keywords = 5\ndedupe_threshold = 0,8\nmax-pages = 7")
    assert config.choices() == {"keywords": 5, "dedupe_threshold": 0.8}
    assert config.max_pages == 7


def test_switches_are_yes_or_no(read):
    config = read("Sitemaps = Yes\ncheck-links = 1\npdf = nein")
    assert (config.sitemaps, config.check_links, config.pdf, config.keep) == (
        True,
        True,
        False,
        None,
    )


def test_patterns_keep_their_backslashes_and_commas(read):
    config = read(r"exclude = \?page=\d{1,3}, /suche/;\.pdf$ [,;]x")
    assert [p.pattern for p in config.exclude] == [r"\?page=\d{1,3}", "/suche/", r"\.pdf$", "[,;]x"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("detph = 2", "unknown key 'detph'; did you mean depth?"),
        ("xyzzy = 2", "known are seeds, depth"),
        ("render = vielleicht", "neither yes nor no"),
        ("depth = -1", "depth: '-1' is not a whole number"),
        ("depth = 1\ndepth = 2", "depth is set twice"),
        ("keywords = 51", "from 1 to 50"),
        ("include = (", "not a regular expression"),
        ("dedupe = minhsh", "did you mean minhash"),
        ("dedupe_threshold = 70", "up to 1"),
        ("seeds = ftp://a.example/", "not an http or https address"),
        ("seeds = a.example\nhttps://b.example/", "indent"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(read, text, message):
    with pytest.raises(UsageError, match=r"k\.properties") as error:
        read(text)
    assert message in str(error.value)


def test_other_commands_can_read_the_configuration_without_scrapy():
    code = "import sys, keywd_scrapy.crawl.config, keywd_scrapy.settings"
    code += "; exit('scrapy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_seed_typed_in_the_c_locale_keeps_its_umlauts():
    typed = "http://a.example/köln/".encode().decode("ascii", "surrogateescape")
    assert parse_value("seeds", typed) == ("http://a.example/k%C3%B6ln/",)
