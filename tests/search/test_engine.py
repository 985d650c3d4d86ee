import math
from collections import Counter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from keywd_scrapy.corpus.query import QueryError
from keywd_scrapy.errors import UsageError
from keywd_scrapy.search.answer import MAX_QUERY_LENGTH, RANKS
from keywd_scrapy.search.engine import Engine
from keywd_scrapy.search.local.store import open_index
from tests.support.searching import ingest


def found(engine, query, rank="bm25"):
    answer = engine.search(query, rank)
    assert answer.total == len(answer.results)
    return [result.url.removeprefix("https://") for result in answer.results]


@pytest.mark.parametrize(
    ("query", "pages"),
    [
        ("Markt", ["a.test/markt", "a.test/arbeit"]),
        ("Häuser", ["a.test/blog/haus"]),
        ("STRASSE", ["a.test/blog/haus"]),
        ("Rad", ["b.test:8080/kind"]),
        ("Zellbreiten", ["shop.a.test/zelle"]),
        ("Zellbreite", ["shop.a.test/zelle"]),
        ("Württemberg", ["b.test:8080/land"]),
        ("covid-19", ["b.test:8080/land"]),
        ('"tab.test"', ["shop.a.test/zelle"]),
        ("c++", ["b.test:8080/kind"]),
        ("Immobilien", ["a.test/blog/haus"]),
        ("Kinder", ["b.test:8080/kind"]),
        ("city runs", ["c.test/kind"]),
        ("securite", ["c.test/eleve"]),
        ("etat", ["c.test/eleve"]),
        ("数据库", ["c.test/data"]),
        ("据库", ["c.test/data"]),
        ("管理", ["c.test/data"]),
        ("das Obst", ["a.test/markt"]),
        ("auf", ["a.test/markt"]),
        ('"rotes Haus"', ["a.test/blog/haus"]),
        ("„auf dem Markt“", ["a.test/markt"]),
        ('"Haus rote"', []),
        ('"Obst rote"', []),
        ('"rote Haus', ["a.test/blog/haus", "a.test/markt"]),
        ("rote -Obst", ["a.test/blog/haus"]),
        ('rote -"rote Haus"', ["a.test/markt"]),
        ("rote - Haus", ["a.test/blog/haus", "a.test/markt"]),
        ("-Obst", []),
        ("Muenchen lang:de", ["a.test/arbeit"]),
        ("Muenchen LANG:en-GB", ["c.test/kind"]),
        ("Muenchen -site:a.test", ["c.test/kind"]),
        ("Zelle site:https://www.A.test/", ["shop.a.test/zelle"]),
        ("rote site:a.test/blog/", ["a.test/blog/haus"]),
        ("site:shop.a.test", ["shop.a.test/zelle"]),
        ("site:b.test", ["b.test:8080/kind", "b.test:8080/land"]),
        ("Obst site:b.test:8080 site:a.test", ["a.test/markt"]),
        ("Markise", []),
        ("xqzmarkv", []),
        ("?!", []),
        ("", []),
    ],
)
def test_a_query_finds_its_real_matches_and_no_others(engine, query, pages):
    assert found(engine, query) == pages


def test_pagerank_puts_the_best_linked_first(engine):
    assert found(engine, "rot", "pagerank") == ["a.test/blog/haus", "a.test/markt"]
    assert found(engine, "rote Äpfel", "pagerank") == ["a.test/blog/haus", "a.test/markt"]
    assert found(engine, "rote AND Äpfel", "pagerank") == ["a.test/markt"]


def test_cosine_equals_the_vector_space_model(tmp_path):
    texts = ["wolf wolf fuchs dachs", "fuchs luchs luchs luchs", "dachs wolf", "biber", "wolf"]
    records = [{"id": str(n), "lang": "de", "text": text} for n, text in enumerate(texts)]
    query = "wolf luchs wolf einhorn"
    df = Counter(word for text in texts for word in set(text.split()))

    def unit(text):
        counts = Counter(text.split())
        vector = [counts[word] * math.log(len(texts) / df[word]) for word in df]
        return [weight / math.hypot(*vector) for weight in vector]

    def cosine(a, b):
        return sum(x * y for x, y in zip(unit(a), unit(b), strict=True))

    results = Engine(open_index(ingest(tmp_path, records))).search(query, "cosine").results
    expected = {str(n): cosine(query, texts[n]) for n in (0, 1, 2, 4)}
    assert {result.url: result.score for result in results} == pytest.approx(expected, abs=1e-11)
    assert [result.url for result in results] == sorted(expected, key=expected.get, reverse=True)
    for result in results:
        assert result.similar
        for other in result.similar:
            assert other.cosine == pytest.approx(
                cosine(texts[int(result.url)], texts[int(other.url)])
            )


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ("Arbeitsmrakt", "Arbeitsmarkt"),
        ("Münhcen -Obst site:a.test", "München -Obst site:a.test"),
        ("Arbeizmarkt", "Arbeitsmarkt"),
        ('"rote Hauss"', '"rote Haus"'),
        ("Häuser", None),
        ("xqzvwk", None),
    ],
)
def test_a_typo_gets_a_correction_and_a_word_with_hits_none(engine, query, meant):
    assert engine.search(query).did_you_mean == meant


def test_suggestions_complete_the_last_word(engine):
    assert engine.suggest("Obst muen") == ["Obst München"]
    assert "Arbeitsmarkt" in engine.suggest("arb")
    assert engine.suggest("") == []


def test_pages_of_equal_hits_neither_overlap_nor_leave_gaps(tmp_path):
    records = [{"id": f"{n:02}", "lang": "de", "text": "Apfel"} for n in range(25)]
    engine = Engine(open_index(ingest(tmp_path, records[::-1])))
    urls = [url for page in (1, 2, 3, 4) for url in engine.urls("Apfel", page=page)]
    assert urls == [record["id"] for record in records]


@pytest.mark.parametrize("text", ["?!", "der", "7"])
def test_a_corpus_with_hardly_a_word_can_be_searched(tmp_path, text):
    engine = Engine(open_index(ingest(tmp_path, [{"id": "a", "lang": "de", "text": text}])))
    assert [engine.search("der 7 Apfl", rank).total for rank in RANKS] == [text == "7"] * 4
    assert engine.urls("lang:de") == ["a"] and engine.suggest("Ap") == []


def test_duplicates_appear_once(tmp_path):
    records = [{"url": f"https://a.test/{n}", "text": "Der Apfel fällt vom Baum."} for n in "ab"]
    assert Engine(open_index(ingest(tmp_path, records, "--no-report"))).search("Apfel").total == 1


PIECES = ['"', "-", " ", "site:", "lang:", "[", ":", "/", "\\", "Markt", "数", "İ", "ß", "'s", "\0"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join), st.sampled_from(RANKS))
@example("\ud800 \u0301 's -'s site:[ lang:", "bm25")
@example("a-" * 250, "bm25")
def test_any_text_but_a_bad_filter_is_answered(engine, text, rank):
    text = text[:MAX_QUERY_LENGTH]
    engine.suggest(text)
    try:
        results = engine.search(text, rank).results
    except QueryError:
        assert ":" in text
        results = []
    for result in results:
        assert result.title_marks or result.snippet_marks or ":" in text
        assert math.isfinite(result.score)
        assert all(0 <= start < end <= len(result.snippet) for start, end in result.snippet_marks)


def test_an_overlong_query_is_refused(engine):
    with pytest.raises(UsageError, match="longer than 500"):
        engine.search("a" * 501)
