"""kwic, collocates, freq, compare and series, held against naive counts on made-up texts."""

import re
from collections import Counter
from fnmatch import fnmatchcase
from math import log2

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keywd_scrapy.questions.collocation import collocates
from keywd_scrapy.questions.compare import compare
from keywd_scrapy.questions.concordance import kwic
from keywd_scrapy.questions.frequency import freq
from keywd_scrapy.questions.measures import g2
from keywd_scrapy.questions.trends import series
from tests.support.articles import corpus_of

NOUNS = {"Haus": "Haus Häuser", "Brücke": "Brücke Brücken", "E-Mail": "E-Mail", "Zug": "Zug Züge"}
WORDS = ["die", "Die", "und", "würde", "wurde", "1999", *" ".join(NOUNS.values()).split()]
GAPS = [" "] * 6 + [", ", ". ", "? ", ".\n", " – "]

text = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)), min_size=1, max_size=30)
texts = st.lists(text.map(lambda ps: "".join(map("".join, ps)).strip()), min_size=2, max_size=6)
examples = settings(max_examples=12, derandomize=True, deadline=None)


def words(text):
    return re.findall(r"\w[\w-]*", text.lower())


def sentences(text):
    return [words(sentence) for sentence in re.split(r"[.?]", text)]


def grams(text, n):
    return [" ".join(s[i : i + n]) for s in sentences(text) for i in range(len(s) - n + 1)]


@examples
@given(texts)
def test_freq(texts):
    with corpus_of(texts) as corpus:
        for n in range(1, 5):
            counts = Counter(gram for text in texts for gram in grams(text, n))
            pages = Counter(gram for text in texts for gram in set(grams(text, n)))
            found = freq(corpus, n)
            assert found.words == sum(len(words(text)) for text in texts)
            assert [(row.term.lower(), row.count, row.pages) for row in found.rows] == [
                (gram, counts[gram], pages[gram])
                for gram in sorted(counts, key=lambda gram: (-counts[gram], gram.split()))
            ]
            for row in found.rows:
                assert row.per_million == pytest.approx(row.count * 1e6 / found.words)
            assert freq(corpus, n, limit=3).rows == found.rows[:3]
            own = freq(corpus, n, by_document=True).rows
            assert {(row.url, row.term.lower()): row.count for row in own} == Counter(
                (document.url, gram) for document in corpus for gram in grams(document.text, n)
            )
            assert freq(corpus, n, by_document=True, limit=7).rows == own[:7]
        exact = Counter(re.findall(r"\w[\w-]*", " ".join(texts)))
        assert {row.term: row.count for row in freq(corpus, case=True).rows} == exact


@examples
@given(texts, st.integers(0, 25))
def test_kwic(texts, width):
    with corpus_of(texts) as corpus:
        for query in ("würde", "die", "w*rde", "br*", "*", "e-mail", "mail", "die haus", "die * *"):
            found = kwic(corpus, query, width=width)
            size = len(query.split())
            expected = [[g for g in grams(d.text, size) if fnmatchcase(g, query)] for d in corpus]
            assert [" ".join(words(row.match)) for row in found.rows] == sum(expected, [])  # noqa: RUF017
            assert (found.total, found.pages) == (len(found.rows), sum(map(bool, expected)))
            for row in found.rows:
                whole, at = corpus[row.url].text.replace("\n", " "), row.position
                assert whole[at - len(row.left) :].startswith(row.left + row.match + row.right)
                assert len(row.left) <= width >= len(row.right)
        inflected = sum(word in ("haus", "häuser") for text in texts for word in words(text))
        assert kwic(corpus, "Haus", any_form=True).total == inflected
        assert kwic(corpus, "Die", case=True).total == " ".join(texts).count("Die")


@examples
@given(texts, st.integers(0, 4), st.integers(1, 4))
def test_collocates(texts, before, after):
    totals, near = Counter(words(" ".join(texts))), Counter()
    for sentence in (sentence for text in texts for sentence in sentences(text)):
        for at in (at for at, word in enumerate(sentence) if word == "die"):
            near.update(sentence[max(0, at - before) : at] + sentence[at + 1 : at + 1 + after])
    with corpus_of(texts) as corpus:
        rows = collocates(corpus, "die", window=(before, after), min_count=1).rows
    assert {row.term.lower(): row.count for row in rows} == near
    assert [row.log_dice for row in rows] == sorted((row.log_dice for row in rows), reverse=True)
    for row in rows:
        assert (row.total, row.count) == (totals[row.term.lower()], row.left + row.right)
        dice = 2 * row.count / (totals["die"] + row.total)
        assert row.log_dice == pytest.approx(14 + log2(dice), abs=1e-4)
        chance = near.total() * row.total / totals.total()
        assert row.mi == pytest.approx(log2(row.count / chance), abs=1e-4)


def pages_with(noun, texts):
    return sum(not set(NOUNS[noun].lower().split()).isdisjoint(words(text)) for text in texts)


@examples
@given(texts)
def test_compare_and_series(texts):
    sides = texts[::2], texts[1::2]
    records = [{"text": text, "published": f"202{n % 2}"} for n, text in enumerate(texts)]
    with corpus_of(records) as corpus:
        forms = compare(corpus.select("before:2021"), unit="forms", limit=0)
        phrases = compare(corpus.select("before:2021"), limit=0)
        courses = series(corpus, NOUNS, by="year").series
    a, b = (Counter(words(" ".join(side))) for side in sides)
    assert (forms.a.pages, forms.a.words, forms.b.words) == (len(sides[0]), a.total(), b.total())
    assert (phrases.a, phrases.b) == (forms.a, forms.b)
    assert {row.term.lower(): (row.a, row.b) for row in forms.terms} == {
        word: (a[word], b[word]) for word in a + b
    }
    for row in forms.terms:
        assert row.g2 == pytest.approx(g2(row.a, row.b, a.total(), b.total()), abs=1e-4)
        ratio = ((row.a or 0.5) / a.total()) / ((row.b or 0.5) / b.total())
        assert row.log_ratio == pytest.approx(log2(ratio), abs=1e-4)
    for noun, spellings in NOUNS.items():
        expected = [pages_with(noun, side) for side in sides]
        rows = [[row.a, row.b] for row in phrases.terms if row.term in spellings.split()]
        assert rows in ([], [expected])
        assert [(point.pages, point.of) for point in courses[noun]] == list(
            zip(expected, map(len, sides), strict=True)
        )
