import pytest

from keywd_scrapy import KeywdError
from keywd_scrapy.questions import words as word_lists
from keywd_scrapy.questions.collocation import collocates
from keywd_scrapy.questions.concordance import kwic
from keywd_scrapy.questions.frequency import freq
from keywd_scrapy.questions.measures import g2
from tests.support.articles import corpus_of

PAGES = [
    {
        "title": "Rat",
        "text": "Zuerst tagt der Rat öfter. Ärger hat der Rat am 5. Mai mit Dr. Lang. Rat zahlt.",
        "published": "2024-03-05",
    },
    {"title": "Maße", "text": "Die Maße der Masse kennt der Stadt-Rat, wie der Rat behauptet."},
    {"text": "L’installation d'un paquet, aujourd’hui.", "lang": "fr"},
    {"text": "我们使用数据库管理系统。数据库很大。", "lang": "zh"},
]


@pytest.fixture(scope="module")
def corpus():
    with corpus_of(PAGES) as opened:
        yield opened


def test_a_row_carries_its_page_and_position(corpus):
    (row,) = kwic(corpus, "tagt", width=10).rows
    assert vars(row) == {
        "url": "https://a.test/000",
        "left": "Zuerst ",
        "match": "tagt",
        "right": " der Rat",
        "title": "Rat",
        "date": "2024-03-05",
        "position": 7,
        "in_title": False,
        "section": None,
        "authors": (),
        "meta": {},
    }


@pytest.mark.parametrize(
    ("words", "matches"),
    [
        ("masse", ["Masse"]),
        ("*-rat", ["Stadt-Rat"]),
        ("5. Mai", ["5. Mai"]),
        ("öfter Ärger", []),
        ("l'installation", ["L’installation"]),
        ("aujourd'hui", ["aujourd’hui"]),
        ("数据库", ["数据库", "数据库"]),
        ("使用数据库管理系统", ["使用数据库管理系统"]),
        ("管理*", ["管理系统"]),
        ("*a" * 40 + "*q", []),
    ],
)
def test_what_matches(corpus, words, matches):
    assert [row.match for row in kwic(corpus, words).rows] == matches


def test_sorting_goes_outward_from_the_match_with_umlauts_in_their_place(corpus):
    right = [row.right.split()[0] for row in kwic(corpus, "Rat", sort="right").rows]
    assert right == ["am", "behauptet.", "öfter.", "zahlt."]
    left = [" ".join(row.left.split()[-2:]) for row in kwic(corpus, "Rat", sort="left").rows]
    assert left == ["hat der", "tagt der", "wie der", "Dr. Lang."]


def test_a_sample_is_the_same_for_one_seed(corpus):
    everything = kwic(corpus, "*")
    one, again, other = (kwic(corpus, "*", sample=5, seed=seed) for seed in (1, 1, 2))
    assert one == again and one.rows != other.rows
    assert len(one.rows) == 5 and one.total == everything.total
    assert one.rows == [row for row in everything.rows if row in one.rows]


def test_the_stop_of_an_ordinal_or_an_abbreviation_ends_no_sentence(corpus):
    rows = collocates(corpus, "Mai", window=(2, 9), min_count=1).rows
    assert {row.term for row in rows} == {"am", "5", "mit", "Dr", "Lang"}


def test_g2_holds_the_window_against_the_rest_of_the_text(corpus):
    found = collocates(corpus, "Rat", window=(1, 0))
    (row,) = found.rows
    assert (row.term, row.count, row.total, found.matches) == ("der", 3, 5, 4)
    assert row.g2 == pytest.approx(g2(3, 2, 3, found.words - 3), abs=1e-4)


def test_stop_words_can_be_left_out(corpus):
    assert not collocates(corpus, "Rat", window=(1, 0), stop_words=False).rows
    assert [row.term for row in freq(corpus, limit=2).rows] == ["der", "Rat"]
    assert freq(corpus, stop_words=False).rows[0].term == "Rat"
    assert "Maße der Masse" in [row.term for row in freq(corpus, 3, stop_words=False).rows]


def test_chinese_and_elided_n_grams_have_no_spaces(corpus):
    assert "d'un" in [row.term for row in freq(corpus.select("lang:fr"), 2).rows]
    assert "使用数据库" in [row.term for row in freq(corpus.select("lang:zh"), 2).rows]


@pytest.mark.parametrize("most", [1000, 1_000_000])
def test_n_grams_stay_exact_where_their_codes_would_overflow(corpus, monkeypatch, most):
    expected = freq(corpus, 4)
    monkeypatch.setattr(word_lists, "_MAX_CODE", most)
    assert freq(corpus, 4) == expected


def test_an_empty_selection_counts_nothing(corpus):
    nothing = corpus.select("xyzzy")
    assert not (kwic(nothing, "Rat", sort="left").rows or collocates(nothing, "Rat").rows)
    assert not (freq(nothing, 2).rows or freq(nothing, by_document=True).rows)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda corpus: kwic(corpus, " ?! "), "no word to look for"),
        (lambda corpus: kwic(corpus, "der " * 31), "at most 30 words"),
        (lambda corpus: kwic(corpus, "数" * 31), "at most 30 words"),
        (lambda corpus: kwic(corpus, "der", width=1001), "width is a number from 0 to 1,000"),
        (lambda corpus: kwic(corpus, "der", sample=-1), "sample is a number from 1"),
        (lambda corpus: freq(corpus, limit=-1), "limit is a number from 0"),
        (lambda corpus: collocates(corpus, "der", window=21), "up to 20"),
        (lambda corpus: collocates(corpus, "der", window=0), "at least 1"),
        (lambda corpus: freq(corpus, 5), "from 1 to 4"),
    ],
)
def test_limits(corpus, ask, message):
    with pytest.raises(KeywdError, match=message):
        ask(corpus)


@pytest.mark.parametrize(
    "words", ['[pos="ADJA"] Krise', "R?t", "Rat.*", "(Rat|Masse)", "R[ao]t", "[] Rat"]
)
def test_the_syntax_of_another_tool_is_refused(corpus, words):
    with pytest.raises(KeywdError, match=r"there are only \* for any letters"):
        kwic(corpus, words)
