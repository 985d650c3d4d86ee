from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keywd_scrapy import Corpus
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.corpus.writer import write_corpus
from keywd_scrapy.questions.keyword_use import neighbours, quotes
from keywd_scrapy.questions.mentions import Mentions
from keywd_scrapy.read.page import Page

WORDS = ["Haus", "Häuser", "alte", "alten", "der", "Markt", "2024", "MP3", "MP3-Player", "A/B"]
GAPS = [" ", " ", " ", ". ", "\n", ", "]


def spans_on(mentions, page, key):
    _, starts, ends = mentions.all_spans(np.array([key]), np.array([page]))
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def corpus_of(folder, *texts, lang="de", title=""):
    with write_corpus(folder, dedupe="none") as writer:
        for number, text in enumerate(texts):
            page = Page(f"https://a.test/{number:03}", title=title)
            page.edit("text", text)
            page.edit("lang", lang)
            writer.add(Visit(page.url, Outcome.PAGE), page)
        writer.finish()
    return Corpus.open(folder)


def found(corpus, term, lang="de"):
    mentions = Mentions(corpus, [(term, lang)])
    key = mentions.number_of[term, lang]
    return [corpus[0].text[start:end] for start, end in spans_on(mentions, 0, key)]


@pytest.fixture(scope="module")
def shuffled(tmp_path_factory):
    rng = np.random.default_rng(1)
    texts = ("".join(rng.choice(WORDS) + rng.choice(GAPS) for _ in range(n)) for n in range(1, 60))
    with corpus_of(tmp_path_factory.mktemp("shuffled"), *texts, title="Der alte Markt") as corpus:
        yield corpus


@pytest.mark.parametrize(
    ("term", "text", "lang", "expected"),
    [
        ("alte Häuser", "Im alten Haus, ein Althaus.", "de", ["alten Haus"]),
        ("alte Häuser", "Die Alten. Häuser stehen leer, alte\nHäuser", "de", []),
        ("Markt", "Der Arbeitsmarkt und die Märkte", "de", ["Märkte"]),
        ("MP3", "Ein MP3 für den MP3-Player, kein MP4.", "de", ["MP3", "MP3"]),
        ("COVID-19", "COVID-19 und COVID-20", "de", ["COVID-19"]),
        ("St. Pauli", "In St. Pauli", "de", ["St. Pauli"]),
        ("chef d'État", "Les chefs d’État", "fr", ["chefs d’État"]),
        ("中央银行", "欧洲的中央银行降息，中央，银行", "zh", ["中央银行"]),
        ("…", "Kein Wort …", "de", []),
    ],
)
def test_a_keyword_is_found_in_any_form_but_not_across_a_break(
    tmp_path, term, text, lang, expected
):
    with corpus_of(tmp_path, text, lang=lang) as corpus:
        assert found(corpus, term, lang) == expected


def test_a_word_has_as_many_marks_as_its_tf(shuffled):
    words = ["Haus", "Markt", "MP3", "Player", "2024"]
    mentions = Mentions(shuffled, [(word, "de") for word in words])
    for word in words:
        key = mentions.number_of[word, "de"]
        assert mentions.df[key] == shuffled.df(word) > 0
        for page, document in enumerate(shuffled):
            assert len(spans_on(mentions, page, key)) == document.tf(word)


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join), max_size=6))
def test_the_table_has_what_the_matcher_finds_text_by_text(shuffled, terms):
    mentions = Mentions(shuffled, [(term, "de") for term in terms])
    texts = [shuffled.tokens(url).text for url in shuffled.urls]
    alone = [Positions.of([shuffled.tokens(url)]) for url in shuffled.urls]
    for term in terms:
        number = mentions.number_of[term, "de"]
        spans = [list(zip(*find(one, [term], typed=False).spans(), strict=True)) for one in alone]
        pages = np.arange(len(texts))
        assert [spans_on(mentions, page, number) for page in range(len(texts))] == spans
        assert mentions.pages(number) == {page: len(s) for page, s in enumerate(spans) if s}
        assert mentions.tf(np.full(len(pages), number), pages).tolist() == list(map(len, spans))
        spelled = ("".join(t)[a:b] for t, own in zip(texts, spans, strict=True) for a, b in own)
        assert mentions.forms(number) == Counter(spelled)


def test_titles_count_apart(shuffled):
    mentions = Mentions(shuffled, [("alter Markt", "de")])
    key = mentions.number_of["alter Markt", "de"]
    assert len(mentions.titled(key)) == len(shuffled) > mentions.df[key]


def test_an_alias_counts_what_it_stands_for_and_each_place_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "res").mkdir()
    (tmp_path / "res/keywd.properties").touch()
    (tmp_path / "res/aliases.txt").write_text("Anna Meier = Meier, Kanzlerin", encoding="utf-8")
    with corpus_of(tmp_path / "out", "Anna Meier kam. Meier ging, die Kanzlerin.") as corpus:
        assert found(corpus, "Anna Meier") == ["Anna Meier", "Meier", "Kanzlerin"]


def test_keywords_occur_with_those_that_share_their_paragraphs(tmp_path):
    texts = "Zur Regatta spielt die alte Oper.", "Die Oper schweigt.\nVon der Inflation kein Wort."
    terms = ["Oper", "Regatta", "Inflation", "alte Oper"]
    with corpus_of(tmp_path, *texts) as corpus:
        mentions = Mentions(corpus, [(term, "de") for term in terms])
    opera, regatta, inflation, _ = keys = [mentions.number_of[term, "de"] for term in terms]
    near = neighbours(mentions, keys)
    assert (near[opera], near[inflation]) == ([regatta], [])


def test_a_line_of_prose_is_quoted_before_a_heading_or_code():
    text = "Hafen\n$ ls /srv/Hafen/*.txt | wc -l > 1\nSeit dem Frühjahr wächst der Hafen wieder."
    spans = [(at, at + 5) for at in range(len(text)) if text.startswith("Hafen", at)]
    assert quotes(text, spans)[0] == ("Seit dem Frühjahr wächst der ", "Hafen", " wieder.")
