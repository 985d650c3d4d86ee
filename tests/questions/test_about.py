import csv
import io
import json

import pytest

from keywd_scrapy.corpus import ranking, tally
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.lang.stopwords import use_stop_lists
from keywd_scrapy.lang.tokens import segment
from keywd_scrapy.questions import profile
from keywd_scrapy.questions.about import about
from tests.support.command import exported, keywd
from tests.support.corpora import prose
from tests.support.topics import add_texts, articles, corpus_of, set_up_project

NAMES = {
    "http://example.org/sport/0": [("Angela Merkel", "person", 1), ("Berlin", "place", 2)],
    "http://example.org/sport/1": [
        ("Merkels", "person", 3),
        ("Hertha BSC Berlin", "organisation", 1),
    ],
    "http://example.org/space/0": [("Merkel", "person", 2), ("NASA", "organisation", 1)],
    "http://example.org/space/1": [("Weltraumbehörde", "organisation", 2)],
}


@pytest.fixture(autouse=True)
def bundled_lists_afterwards():
    yield
    use_stop_lists({})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Every page is about Zorblat, says "Jahr" as often, and has the same furniture."""
    texts = articles(extra=["Zorblat", "Zorblat", "Jahr", "Jahr"])
    furniture = (
        "Wirkungsweise\nAbbildung {n}\n{text}\nAbbildung 9\nSiehe auch das Stichwortverzeichnis."
    )
    texts = {
        url: (title, furniture.format(n=n, text=text))
        for n, (url, (title, text)) in enumerate(texts.items())
    }
    return add_texts(tmp_path_factory.mktemp("site"), texts, NAMES)


def terms(answer):
    return [keyword.term for keyword in answer.keywords]


def test_the_subject_leads_and_furniture_vanishes(site):
    with Corpus.open(site) as corpus:
        answer = about(corpus)
        assert answer.keywords[0] == profile.SiteKeyword("Zorblat", 1, corpus.df("Zorblat"))
    assert set(terms(answer)[:7]) > {"Fußball", "Rakete", "Kompost", "Aktie"}
    assert all(keyword.score < 0.5 for keyword in answer.keywords if keyword.term == "Jahr")
    assert not {"Wirkungsweise", "Abbildung", "Stichwortverzeichnis"} & set(terms(answer))
    scores = [keyword.score for keyword in answer.keywords]
    assert scores == sorted(scores, reverse=True)


def test_a_selection_has_its_own_keywords_and_counts(site):
    with Corpus.open(site) as corpus:
        answer = about(corpus.select("intitle:Rakete"))
    assert answer.pages == 8 and "Rakete" in terms(answer)[:2] and "Fußball" not in terms(answer)
    assert max(keyword.pages for keyword in answer.keywords) == 8
    assert [topic.pages for topic in answer.topics] == [8]
    assert (answer.names[0].name, answer.names[0].pages) == ("Angela Merkel", 1)
    assert answer.made_with["selection"] == "intitle:Rakete"


def test_a_selections_topic_is_labelled_by_its_own_pages(tmp_path):
    texts = articles()
    wreck = "Ein Frachter sinkt. Nach der Havarie treibt der Frachter ab. Die Havarie ist teuer."
    texts["http://example.org/wreck"] = "Havarie", f"{wreck} Fußball fällt aus. Der Trainer winkt."
    with corpus_of(tmp_path, texts) as corpus:
        (topic,) = about(corpus.select("Frachter")).topics
        assert corpus.annotations.topics[topic.id].label.startswith("Fußball")
    assert topic.label.startswith("Havarie") and "Frachter" in topic.keywords
    assert not {"Stadion", "Torwart"} & set(topic.keywords)


def test_an_empty_selection_has_empty_lists(site):
    with Corpus.open(site) as corpus:
        answer = about(corpus.select("Nilpferd"))
    assert (answer.pages, answer.keywords, answer.topics, answer.names) == (0, (), (), ())


def test_a_limit_bounds_each_list(site, monkeypatch):
    with Corpus.open(site) as corpus:
        short, full = about(corpus, 2), about(corpus, 0)
        with pytest.raises(KeywdError, match="limit"):
            about(corpus, -1)
        monkeypatch.setattr(ranking, "WEIGHED_CANDIDATES", 5)
        assert len(about(corpus, 0).keywords) == 5
    for name in ("keywords", "topics", "names"):
        assert getattr(short, name) == getattr(full, name)[:2]
    assert len(full.keywords) > 20


def test_a_phrase_is_counted_on_every_page_and_in_every_inflection(tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "SAMPLE", 6)
    texts = articles(["money"], 12, extra=["Europäische Zentralbank"] * 8)
    texts["http://example.org/a"] = "Zins", "Das ist die Sache der Europäischen Zentralbank."
    texts["http://example.org/b"] = "Zins", "Es ist keine europäische. Zentralbank heißt sie doch."
    with corpus_of(tmp_path, texts) as corpus:
        pages = {keyword.term: keyword.pages for keyword in about(corpus).keywords}
    assert pages["Europäische Zentralbank"] == 13 and "Zentralbank" not in pages


def test_words_that_differ_in_a_sharp_s_are_two_keywords(tmp_path):
    sentences = ("Die Maße der Tür stehen im Plan.", "Die Masse des Planeten ist noch unbekannt.")
    texts = {f"http://example.org/{n}": ("", f"{sentences[n % 2]} {prose(n, 1)}") for n in range(6)}
    with Corpus.open(add_texts(tmp_path, texts)) as corpus:
        pages = {keyword.term: keyword.pages for keyword in about(corpus, limit=0).keywords}
    assert (pages["Maße"], pages["Masse"]) == (3, 3)


def test_only_the_beginning_of_a_text_is_sampled(monkeypatch):
    monkeypatch.setattr(tally, "MAX_SAMPLED_TOKENS", 2)
    assert tally.Sampled.of(None, segment("Eins zwei drei", "de")).segments[1::2] == [
        "Eins",
        "zwei",
    ]


def test_forms_of_a_name_are_one_row_and_select_its_pages(site):
    with Corpus.open(site) as corpus:
        first = about(corpus).names[0]
        assert (first.name, first.type, first.pages) == ("Angela Merkel", "person", 3)
        assert first.urls[0] == "http://example.org/sport/1"
        assert corpus[first.urls[0]].names[0] == ("Angela Merkel", "person", 3)
        for value in ("Merkel", "merkels", '"angela merkel"'):
            assert set(corpus.select(f"name:{value}").urls) == set(first.urls)
        assert corpus.select("name:Berlin").urls == ["http://example.org/sport/0"]
        assert corpus.select("name:Hertha").urls == ["http://example.org/sport/1"]
        assert not corpus.select("name:Merk")


def test_aliases_reach_everything_and_travel_with_the_corpus(tmp_path, monkeypatch):
    folder = add_texts(tmp_path / "corpus", articles(), NAMES)
    set_up_project(tmp_path, aliases="Raumfahrt = raketen, Satellit\nNASA = Weltraumbehörde\n")
    monkeypatch.chdir(tmp_path)
    with Corpus.open(folder) as corpus:
        answer = about(corpus, 0)
        both = {*corpus.select("Rakete").urls, *corpus.select("Satellit").urls}
        assert len(corpus.select("name:Weltraumbehörde")) == 2
    assert (answer.keywords[0].term, answer.keywords[0].pages) == ("Raumfahrt", len(both))
    assert not {"Rakete", "Satellit"} & set(terms(answer))
    assert sum(topic.label.startswith("Raumfahrt") for topic in answer.topics) == 1
    assert ("NASA", 2) in [(name.name, name.pages) for name in answer.names]

    monkeypatch.chdir(folder)
    (page,) = (page for page in exported(folder) if page["url"].endswith("space/1"))
    assert page["names"] == [{"name": "NASA", "type": "organisation", "count": 2}]
    for keywords in page["keywords"].values():
        found = [keyword["term"] for keyword in keywords]
        assert found.count("Raumfahrt") == 1 and "Rakete" not in found


def test_the_stop_lists_remove_keywords_and_names(tmp_path, monkeypatch):
    set_up_project(tmp_path, stopwords="der, ein, kein, und, Rakete, Angela Merkel")
    monkeypatch.chdir(tmp_path)
    with corpus_of(tmp_path / "corpus", articles(["space"], 2), names=NAMES) as corpus:
        assert "Rakete" not in terms(about(corpus, 0))
    with corpus_of(tmp_path / "corpus", articles(["sport"], 2), names=NAMES) as corpus:
        assert not any("Merkel" in name.name for name in about(corpus).names)


def test_the_command_prints_the_same_answer_in_three_forms(site):
    with Corpus.open(site) as corpus:
        expected = about(corpus, 3).as_json()
    command = "about", "--corpus", site, "--limit", 3
    assert json.loads(keywd(*command, "--json").stdout) == expected
    assert list(expected) == ["pages", "keywords", "topics", "names", "made_with"]
    assert list(expected["topics"][0]) == ["id", "label", "keywords", "pages"]

    rows = list(csv.DictReader(io.StringIO(keywd(*command, "--csv").stdout)))
    assert [row["list"] for row in rows] == ["keywords"] * 3 + ["topics"] * 3 + ["names"] * 3
    assert [row["term"] for row in rows[::3]] == [
        "Zorblat",
        expected["topics"][0]["label"],
        "Angela Merkel",
    ]

    done = keywd(*command)
    assert done.stdout.startswith("32 pages\n") and not done.stderr
    assert all(row["term"] in done.stdout for row in rows)


def test_the_command_says_why_topics_and_names_are_missing(tmp_path):
    done = keywd("about", "--corpus", add_texts(tmp_path, articles(each=1)), "--json")
    small, names = done.stderr.splitlines()
    assert "too small" in small and "[names]" in names and "KEYWD_NAME_MODELS" in names
    assert json.loads(done.stdout)["topics"] == []


def test_a_faulty_list_of_aliases_is_refused_in_one_line(site, tmp_path):
    set_up_project(tmp_path, aliases="# mine\nRaumfahrt Rakete\n")
    (line,) = keywd("about", "--corpus", site, cwd=tmp_path, expect=2).stderr.splitlines()
    assert "res/aliases.txt, line 2" in line
    assert "Zorblat" in keywd("about", "--corpus", site).stdout
