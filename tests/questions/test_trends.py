from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keywd_scrapy import KeywdError
from keywd_scrapy.corpus.dates import read_date
from keywd_scrapy.questions.periods import period_label, period_number, period_start
from keywd_scrapy.questions.rising import Story, one_row_a_story
from keywd_scrapy.questions.series import SeriesPoint, series
from keywd_scrapy.questions.trends import trends
from tests.support.articles import FETCHED, corpus_of, news
from tests.support.corpora import prose

DAY = 86_400


@pytest.fixture(scope="module")
def corpus():
    with corpus_of(news()) as opened:
        yield opened


def test_one_story_gives_one_row_and_one_page_gives_none(corpus):
    found = trends(corpus)
    assert (found.period, found.by, found.dated_by) == ("2024-W09", "week", "published")
    assert (found.pages, found.baseline_pages, found.thin, found.unfinished) == (
        6,
        48,
        False,
        False,
    )
    (story,) = found.rising
    assert {story.term, *story.related} == {"Hochwasser", "Elbe", "Deich"}
    assert sorted(story.pages) == [f"https://a.test/{n:03}" for n in (48, 49, 50)]
    assert [(story.term, len(story.pages), story.other) for story in found.falling] == [
        ("Streik", 24, 0)
    ]


@pytest.mark.parametrize(
    ("options", "period", "pages", "before"),
    [
        ({"at": "7.2.2024"}, "2024-W06", 6, 30),
        ({"at": "2024-02"}, "2024-02", 24, 30),
        ({"at": date(2024, 1, 8), "by": "day"}, "2024-01-08", 6, 6),
        ({"at": "2030"}, "2030", 0, 54),
    ],
)
def test_the_period_is_that_of_the_date(corpus, options, period, pages, before):
    found = trends(corpus, **options)
    assert (found.period, found.pages, found.baseline_pages) == (period, pages, before)


def test_a_steady_week_has_no_trend(corpus):
    found = trends(corpus, at="2024-W08")
    assert (found.rising, found.falling, found.thin) == ([], [], False)


def test_a_thin_period_says_so(corpus):
    assert trends(corpus.select("section:Politik")).thin
    first = trends(corpus, at="2024-W01")
    assert first.thin and not first.rising


def test_the_name_of_the_month_is_no_news():
    pages = [{"text": "Im Mai tagt der Rat.", "published": "2024-05"}] * 6
    pages += [{"text": "Im April tagt der Rat.", "published": "2024-04"}] * 6
    with corpus_of(pages) as corpus:
        found = trends(corpus, by="month")
    assert (found.rising, found.falling) == ([], [])


def test_a_story_rises_and_a_word_that_unrelated_pages_share_does_not():
    story = "Der Zyklon verwüstet Myanmar. Das Militär behindert die Hilfe für Myanmar."
    probe = "Die Sonde Dawn fliegt zum Asteroiden Vesta. Die Rakete startet in Florida bei Nebel."
    pages = [{"title": "Rückruf bei Mars", "text": "Mars ruft Riegel zurück. " + prose(50, 3)}]
    pages += [{"title": "Sonde Dawn", "text": f"{probe} {probe} {probe} Sie passiert den Mars."}]
    pages += [{"text": f"{story} {prose(n, 2)}"} for n in (51, 52)]
    pages = [page | {"published": "2024-05"} for page in pages]
    pages += [{"text": prose(n, 3), "published": "2024-04"} for n in range(40)]
    with corpus_of(pages) as corpus:
        found = trends(corpus)
    assert found.by == "month"  # as no date names a day
    (risen,) = found.rising
    assert {"Myanmar", "Zyklon"} <= {risen.term, *risen.related}


def test_without_dates_pages_count_when_they_were_first_seen():
    pages = [{"text": "Der Rat tagt.", "seen": FETCHED - 7 * DAY}] * 5
    with corpus_of(pages + ["Der Deich bricht."] * 5) as corpus:
        found = trends(corpus)
    assert (found.period, found.dated_by, found.unfinished) == ("2027-W02", "first_seen", True)
    assert [story.term for story in found.rising] == ["Deich"]


def test_among_dated_pages_an_undated_one_counts_only_if_it_is_new():
    pages = [{"text": "Der Rat tagt.", "published": "2027-01-05", "seen": FETCHED - 7 * DAY}] * 3
    pages += [{"text": "Das Impressum.", "seen": FETCHED - 7 * DAY}, "Der Deich bricht."]
    with corpus_of(pages) as corpus:
        found = trends(corpus, by="week")
        assert (found.dated_by, found.undated, found.pages, found.baseline_pages) == (
            "both",
            1,
            1,
            3,
        )
        with pytest.raises(KeywdError, match="none of these pages has a date"):
            trends(corpus.select("Impressum"))


def test_a_series_has_every_period_and_any_inflection(corpus):
    found = series(corpus, ["deiche", "Hochwasser der Elbe", "Streik"], by="day").series
    assert len(found["Streik"]) == 57
    assert found["Streik"][:2] == [SeriesPoint("2024-01-01", 3, 6), SeriesPoint("2024-01-02", 0, 0)]
    assert (
        found["deiche"][-1] == found["Hochwasser der Elbe"][-1] == SeriesPoint("2024-02-26", 3, 6)
    )
    last = series(corpus, "Streik", at="2024-W05", limit=2).series["Streik"]
    assert [point.period for point in last] == ["2024-W04", "2024-W05"]


def test_a_series_of_too_many_periods_is_refused():
    with corpus_of([{"text": "Rat", "published": year} for year in ("1900", "2024")]) as corpus:
        with pytest.raises(KeywdError, match="more than 20,000 periods"):
            series(corpus, "Rat", by="day")
        assert len(series(corpus, "Rat").series["Rat"]) > 100


def test_a_date_that_cannot_be_read_is_named(corpus):
    with pytest.raises(KeywdError, match="cannot read gestern"):
        trends(corpus, at="gestern")


def test_stories_that_share_one_page_stay_apart():
    ranked = {"Flut": "abcd", "Elbe": "abc", "Wahl": "de"}
    stories = one_row_a_story(Story(term, 5, [*pages], 5, 0) for term, pages in ranked.items())
    assert [(story.term, story.related) for story in stories] == [("Flut", ["Elbe"]), ("Wahl", [])]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.dates(date(1000, 1, 8), date(9998, 1, 1)), st.sampled_from(["day", "week", "month", "year"])
)
def test_a_period_holds_its_day_and_its_label_reads_back(day, by):
    number = period_number(day, by)
    assert period_start(number, by) <= day < period_start(number + 1, by)
    assert read_date(period_label(number, by)) == period_start(number, by)
