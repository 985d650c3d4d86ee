"""What a linguist asks: lemmas, patterns, punctuation, spread and breakdowns."""

import random
from statistics import fmean

import pytest

import keywd_scrapy
from keywd_scrapy import KeywdError, collocates, compare, freq, kwic
from tests.support.articles import corpus_of

PAGES = [
    {
        "text": "Er habe gesagt, dass die Mauer fällt. Die Mauer fiel. Sie stand am Stand.",
        "published": "2005-03-01",
        "section": "Politik",
        "authors": ("Anna Berg", "Jan Tal"),
        "meta": {"Genre": "Glosse", "print": {"page": 3}},
    },
    {
        "text": "Es sei so dass Regierungen fallen. Wir haben eine Regierung und die Zeitung.",
        "published": "2006-07-01",
        "section": "Politik",
        "authors": ("Anna Berg",),
    },
    {
        "title": "Mauer",
        "text": "Der Rat ist da und hat Zeit. Die Lehrer*innen stehen, Lehrerinnen nicht.",
    },
]


@pytest.fixture(scope="module")
def corpus():
    with corpus_of(PAGES) as opened:
        yield opened


def matches(corpus, words, **options):
    return sorted(row.match for row in kwic(corpus, words, **options).rows)


@pytest.mark.parametrize(
    ("lemma", "forms"),
    [
        ("haben", "habe haben hat"),
        ("sein", "ist sei"),
        ("der", "Der Die Die die die"),
        ("fallen", "fallen fiel fällt"),
        ("Regierung", "Regierung Regierungen"),
        ("stehen", "stand stehen"),
    ],
)
def test_any_form_is_every_inflection_and_a_lemma_has_as_many(corpus, lemma, forms):
    assert matches(corpus, lemma, any_form=True) == forms.split()
    assert matches(corpus, lemma, unit="lemmas") == forms.split()
    listed = {row.term: row.count for row in freq(corpus, unit="lemmas").rows}
    assert listed[lemma] == len(forms.split()) and listed["Stand"] == 1


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (", dass", ["dass"]),
        ("dass", ["dass", "dass"]),
        ("gesagt dass", ["gesagt, dass"]),
        ("so, dass", []),
        ("fiel. Sie", ["fiel. Sie"]),
        ("Regierung*.", []),
        ("*ung.", ["Zeitung"]),
        ("die|eine Mauer|Regierung", ["Die Mauer", "die Mauer", "eine Regierung"]),
        ("der Rat | Zeit | Rat", ["Der Rat", "Zeit"]),
        ("Lehrer*innen", ["Lehrer*innen"]),
    ],
)
def test_punctuation_and_alternatives(corpus, words, expected):
    assert matches(corpus, words) == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"pattern": "*ung"}, {"Regierung": 1, "Zeitung": 1}),
        ({"pattern": "*ung", "unit": "lemmas"}, {"Regierung": 2, "Zeitung": 1}),
        ({"pattern": "die M*|Z*"}, {"die Mauer": 2, "die Zeitung": 1}),
        ({"pattern": "Rat", "n": 2}, {"Der Rat": 1, "Rat ist": 1}),
        ({"pattern": "Mauer *", "unit": "lemmas"}, {"Mauer fallen": 2}),
    ],
)
def test_a_word_list_by_pattern(corpus, options, expected):
    assert {row.term: row.count for row in freq(corpus, **options).rows} == expected


def test_collocates_by_lemma(corpus):
    (row,) = collocates(corpus, "Mauer", window=(0, 1), unit="lemmas").rows
    assert (row.term, row.count, row.total) == ("fallen", 2, 3)


def test_spread_is_griess_dp(corpus):
    sizes = [size / sum(corpus.word_counts()) for size in corpus.word_counts()]
    own = {(row.url, row.term): row.count for row in freq(corpus, by_document=True).rows}
    for row in freq(corpus).rows:
        shares = [own.get((url, row.term), 0) / row.count for url in corpus.urls]
        expected = sum(abs(one - size) for one, size in zip(shares, sizes, strict=True)) / 2
        assert (row.dp, row.pages) == (pytest.approx(expected, abs=1e-4), sum(map(bool, shares)))
    dated = corpus.select("section:Politik")
    rows = {row.term: row for row in compare(dated, unit="forms", limit=0).terms}
    for row in freq(dated).rows:
        if row.term in rows:
            assert (rows[row.term].dp_a, rows[row.term].pages_a) == (row.dp, row.pages)
    assert (rows["Rat"].dp_a, rows["Rat"].pages_a, rows["Rat"].dp_b) == (None, 0, 0)


def test_a_comparison_of_n_grams_with_a_least_count(corpus):
    found = compare(corpus.select("date:2005"), n=2, min_count=2)
    assert (found.unit, found.total) == ("forms", 1)
    assert [(row.term, row.a, row.b) for row in found.terms] == [("die Mauer", 2, 0)]


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("year", [("2005", 2, 14), ("2006", 1, 13), (None, 1, 12)]),
        ("section", [("Politik", 3, 27), (None, 1, 12)]),
        ("author", [("Anna Berg", 3, 27), ("Jan Tal", 2, 14), (None, 1, 12)]),
        ("genre", [("Glosse", 2, 14), (None, 2, 25)]),
        ("meta.print.page", [("3", 2, 14), (None, 2, 25)]),
    ],
)
def test_matches_by_a_field(corpus, by, expected):
    groups = kwic(corpus, "die", by=by, limit=1).groups
    assert [(group.value, group.matches, group.words) for group in groups] == expected
    assert groups[0].per_million == pytest.approx(1e6 * expected[0][1] / expected[0][2])


def test_an_unknown_field_names_the_known_ones(corpus):
    with pytest.raises(KeywdError, match=r"year, .*author, .*meta\.Genre"):
        kwic(corpus, "die", by="jahr")


def test_a_line_carries_its_pages_fields_also_as_csv(corpus):
    columns, (row,) = kwic(corpus, "gesagt").table()
    assert columns[-4:] == ["section", "authors", "meta.Genre", "meta.print.page"]
    assert [row[name] for name in columns[-4:]] == [
        "Politik",
        ("Anna Berg", "Jan Tal"),
        "Glosse",
        3,
    ]


def test_a_title_has_lines_only_if_asked(corpus):
    assert kwic(corpus, "Mauer").total == 2
    (row,) = (row for row in kwic(corpus, "Mauer", titles=True).rows if row.in_title)
    assert (row.left, row.match, row.right, row.position) == ("", "Mauer", "", 0)


def test_mi_is_near_0_on_random_text():
    rng, words = random.Random(0), ["Haus", "Zug", "Rat", "Tor", "Weg", "Hof", "Amt", "Bau"]
    texts = [". ".join(" ".join(rng.choices(words, k=12)) for _ in range(60)) for _ in range(8)]
    with corpus_of(texts) as corpus:
        for window in (1, 5, (0, 9)):
            scores = [row.mi for row in collocates(corpus, "Haus", window=window).rows]
            assert abs(fmean(scores)) < 0.05 and max(map(abs, scores)) < 0.5


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("kwic", {"words": "*", "sample": 4, "seed": 7, "width": 9, "sort": "left", "by": "year"}),
        ("collocates", {"word": "die", "window": (1, 2), "min_count": 1, "unit": "lemmas"}),
        ("freq", {"n": 2, "pattern": "d*", "case": True, "limit": 2}),
        ("series", {"terms": ["Mauer"], "by": "year"}),
        ("trends", {}),
        ("about", {"limit": 1}),
    ],
)
def test_made_with_makes_the_answer_again(corpus, name, options):
    ask = getattr(keywd_scrapy, name)
    answer = ask(corpus.select("date:2005 date:2006").select("date:2005"), **options)
    told = ("version", "revision", "selection", "undated_left_out", "fronts_left_out", "question")
    asked = {key: value for key, value in answer.made_with.items() if key not in told}
    again = ask(corpus.select(answer.made_with["selection"]), **asked)
    assert options.items() <= asked.items()
    assert list(again.table()[1]) == list(answer.table()[1])
