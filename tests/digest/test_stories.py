"""Stories, watched words and formats, on corpora that were never crawled."""

import json
import random
from datetime import UTC, datetime
from itertools import combinations
from statistics import fmean

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from keywd_scrapy import Corpus, KeywdError
from keywd_scrapy.cli import main
from keywd_scrapy.questions.changes.passages import ChangedPassage
from keywd_scrapy.questions.digest import digest, news
from keywd_scrapy.questions.digest.linkage import Linkage
from keywd_scrapy.questions.digest.outline import _edit
from keywd_scrapy.questions.digest.watch import read_watch_list
from tests.support.articles import corpus_of, write_articles
from tests.support.corpora import prose

FLOOD = (
    "Das Hochwasser der Elbe bedroht den Deich in Torgau. Landrätin Birgit Sommerfeld ruft den "
    "Katastrophenalarm aus. Der Pegel steigt.",
    "In Torgau gilt Katastrophenalarm. Der Elbpegel steigt weiter, sagte Birgit Sommerfeld, und "
    "am Deich füllen Helfer wegen des Hochwassers Sandsäcke.",
    "Torgau kämpft gegen das Elbhochwasser. Laut Landrätin Sommerfeld halten die Deiche. Der "
    "Katastrophenalarm bleibt, Sandsäcke liegen bereit.",
)
STRIKE = (
    "Die Lokführer streiken ab Mittwoch. Gewerkschaftschef Holger Brandtner lehnt das Angebot der "
    "Bahn im Tarifstreit ab.",
    "Im Tarifstreit mit der Bahn ruft Holger Brandtner die Lokführer zum Streik auf. Das Angebot "
    "reiche der Gewerkschaft nicht.",
)
HOSTILE = '<script>alert(1)</script> [x](javascript:y) *fett* "&amp;" \x1b[31m'


def article(url, published, text="", title=None):
    return {
        "url": f"https://{url}",
        "title": title or f"Meldung {url}",
        "published": published,
        "text": f"{text} {prose(url, 1 if text else 4)}".strip(),
    }


def day():
    agency = article("b.test/agentur", "2024-03-05T07:00:00Z", title="Zinsen steigen")
    return [
        article("a.test/flut", "2024-03-04T06:00:00Z", FLOOD[0], "Hochwasser in Torgau"),
        article("b.test/flut", "2024-03-05T09:00:00Z", FLOOD[1], "Katastrophenalarm in Torgau"),
        article("c.test/flut", "2024-03-05T10:00:00Z", FLOOD[2], "Torgau: Die Deiche halten"),
        article("c.test/streik", "2024-03-05T08:00:00Z", STRIKE[0], "Lokführer streiken"),
        article("b.test/streik", "2024-03-05T11:00:00Z", STRIKE[1], "Streik bei der Bahn"),
        article("c.test/allein", "2024-03-05T12:00:00Z", title=HOSTILE),
        article("a.test/vorjahr", "2023-03-05T12:00:00Z", STRIKE[0], "Lokführer streiken"),
        agency,
        agency | {"url": "https://a.test/dpa/agentur", "published": "2024-03-05T07:30:00Z"},
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_articles(tmp_path_factory.mktemp("day"), day(), dedupe="exact")


@pytest.fixture(scope="module")
def corpus(folder):
    with Corpus.open(folder) as opened:
        yield opened


@pytest.fixture
def printed(folder, capsys):
    def run(*arguments, expect=0, corpus=folder):
        assert main(["digest", "--corpus", str(corpus), *map(str, arguments)]) == expect
        return capsys.readouterr()[bool(expect)]

    return run


def paths(urls):
    return sorted(url.removeprefix("https://") for url in urls)


def story_of(found, url):
    return next(story for story in found.stories if f"https://{url}" in story.pages)


def test_articles_on_one_event_are_one_story(corpus):
    found = digest(corpus)
    assert sorted(paths(story.pages) for story in found.stories) == [
        ["b.test/agentur"],
        ["b.test/flut", "c.test/flut"],
        ["b.test/streik", "c.test/streik"],
        ["c.test/allein"],
    ]
    assert [len(story.sites) for story in found.stories] == [2, 2, 2, 1]
    assert "Torgau" in story_of(found, "b.test/flut").keywords
    assert all(story.title == corpus[story.pages[0]].title for story in found.stories)


def test_a_large_story_stays_one_though_each_side_has_its_own_names():
    event = "Nach der Rede der Kanzlerin im Parlament streiten Regierung und Opposition."
    sides = [
        article(f"{n}.test/rede", "2024-03-05", f"{event} {prose(n, 5)}", "Rede der Kanzlerin")
        for n in range(20)
    ]
    others = [article(f"{n}.test/sonst", "2024-03-05") for n in range(60)]
    with corpus_of([*sides, *others]) as own:
        assert sorted(digest(own).stories[0].pages) == sorted(side["url"] for side in sides)


def test_a_story_tells_who_had_it_first_and_whether_it_goes_on(corpus):
    found = digest(corpus, "2024-03-05")
    flood, strike = story_of(found, "b.test/flut"), story_of(found, "b.test/streik")
    assert (flood.first, paths(one.url for one in flood.earlier)) == ("a.test", ["a.test/flut"])
    assert (strike.first, strike.earlier) == ("c.test", [])  # last year's strike is another
    assert story_of(found, "b.test/agentur").first == "b.test"


def test_dates_without_a_time_do_not_tell_who_was_first():
    records = [article(f"{n}.test/x", "2024-03-05", STRIKE[n]) for n in range(2)]
    with corpus_of(records) as own:
        [story] = digest(own, "2024-03-05T15:00").stories
    assert (len(story.pages), story.first) == (2, None)


def test_a_copy_or_an_earlier_article_of_ones_own_means_it_is_not_missed(corpus):
    found = digest(corpus, mine="site:a.test")
    missed = paths(url for story in found.stories if story.missed for url in story.pages)
    assert missed == ["b.test/streik", "c.test/allein", "c.test/streik"]
    assert not any(story.missed for story in digest(corpus).stories)


def test_a_selection_is_held_against_all_of_ones_own_articles(corpus):
    found = digest(corpus.select("site:b.test"), mine="site:c.test")
    assert {paths(story.pages)[0]: story.missed for story in found.stories} == {
        "b.test/flut": False,
        "b.test/streik": False,
        "b.test/agentur": True,
    }


def test_a_watched_match_comes_with_its_sentence(corpus):
    watch = {"Deich": "Deich -site:b.test", "Nichts": "Zirkus", "Von c": "site:c.test Lokführer"}
    found = digest(corpus, watch=watch | {"Alles": "url:*streik*"}).watched
    sentences = {one.name: [(m.before, m.words, m.after) for m in one.matches] for one in found}
    assert sentences == {
        "Deich": [("Laut Landrätin Sommerfeld halten die ", "Deiche", ".")],
        "Von c": [("Die ", "Lokführer", " streiken ab Mittwoch.")],
        "Alles": [("", "", text.split(". ")[0] + ".") for text in STRIKE[::-1]],
    }


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("Ja. „Der Deich hält“, sagt Dr. Lutz. Nein.", "„Der Deich hält“, sagt Dr. Lutz."),
        ("Absatz\nDeich am 3. Mai\nNoch einer", "Deich am 3. Mai"),
        ("Er fragt: „Hält der Deich?“ Ja.", "Er fragt: „Hält der Deich?“"),
    ],
)
def test_the_sentence_is_whole(text, sentence):
    with corpus_of([{"title": "Ein Deich", "text": text}]) as own:
        [match] = digest(own, watch={"x": "Deich"}).watched[0].matches
    assert match.before + match.words + match.after == sentence


def test_what_rose_is_held_against_the_days_before():
    before = [article(f"a.test/{n}", "2024-03-03") for n in range(20)]
    today = [article(f"{n}.test/x", "2024-03-05", FLOOD[n], "Alarm in Torgau") for n in range(3)]
    with corpus_of([*before, *today]) as own:
        [rise] = digest(own).rising
    assert (len(rise.pages), rise.before) == (3, 0)
    assert rise.term in f"{FLOOD[0]} Alarm in Torgau"


def test_the_watch_list_is_read_as_users_save_it(tmp_path):
    lines = "\ufeff# Ort = x", "", " Ort=Torgau ", "Deich", "Ort = url:*?a=b"
    (path := tmp_path / "watch.txt").write_bytes("\r\n".join(lines).encode())
    assert read_watch_list(path) == {"Ort": "(Torgau) OR (url:*?a=b)", "Deich": "Deich"}


@pytest.mark.parametrize(
    "line",
    [
        "Deich, Holger Brandtner",
        "Ort = Zirkus;Deich;Lokführer;",
        "Ort = Deich oder Holger Brandtner",
        "Ort = Deich or Lokführer  # für Anna, Zinsen",
        '"Zinsen, steigen = gut", (Deich, Lokführer) -Zirkus',
        "url:*a=b,zinsen*, url:*flut, url:*streik",
    ],
)
def test_a_watched_list_is_alternatives(corpus, line, tmp_path):
    (path := tmp_path / "watch.txt").write_text(line, encoding="utf-8")
    [found] = digest(corpus, watch=read_watch_list(path)).watched
    assert paths(found.pages) == ["b.test/flut", "b.test/streik", "c.test/flut", "c.test/streik"]


@pytest.mark.parametrize("mine", ["a.test", "https://a.test/"])
def test_an_address_as_ones_own_is_its_site(corpus, mine):
    assert digest(corpus, mine=mine).stories == digest(corpus, mine="site:a.test").stories


def test_a_date_that_is_still_to_come_is_not_shown(printed, tmp_path):
    corpus = write_articles(tmp_path, [article("a.test/termin", "2099-03-05T10:00:00Z")])
    assert "a.test/termin" in (text := printed(corpus=corpus)) and "2099" not in text


def test_a_correction_in_a_long_sentence_has_only_the_words_around_it():
    quote = _edit(
        ChangedPassage("a b c d e f g h i j k l ", "drei ", "vier ", "m n o p q r s t u v w x.")
    )
    assert quote == ("… e f g h i j k l ", "vier ", "m n o p q r s t …", "drei ")


@pytest.mark.parametrize("line", ["Ort =", "= Torgau", "Ort = sitte:a.test", "Ort = (a OR"])
def test_a_faulty_line_is_named(line, tmp_path):
    (path := tmp_path / "watch.txt").write_text(f"Gut = Deich\n{line}", encoding="utf-8")
    with pytest.raises(KeywdError, match=r"watch\.txt, line 2: "):
        read_watch_list(path)


def test_the_text_has_the_most_important_first(printed, tmp_path, monkeypatch):
    (tmp_path / "res").mkdir()
    (tmp_path / "res/watch.txt").write_text("Bahn = Lokführer", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    text = printed("--mine", "site:a.test", "-sKEYWD_REPORT_LANGUAGE=en")
    lines = text.splitlines()
    headings = [lines[at - 1] for at, line in enumerate(lines) if line.startswith("==")]
    assert headings == ["Watched: Bahn", "Stories", "Only the others have these"]
    assert "  > Die Lokführer streiken ab Mittwoch." in lines
    assert "b.test (also at a.test)" in text
    assert "\x1b" not in text
    assert "… und 3 mehr" in printed("--limit=1")


def test_json_has_the_fields_for_machines(printed):
    found = json.loads(printed("--format=json", "--since=2024-03-05T09:30Z", "--limit=1"))
    assert found["since"] == "2024-03-05T09:30:00Z"
    assert (found["watched"], found["changed"], len(found["stories"])) == ([], [], 3)
    assert {"title", "keywords", "pages", "missed"} <= found["stories"][0].keys()


def test_a_headline_stays_text_in_every_format(printed):
    html = printed("--format=html")
    markdown = MarkdownIt().enable("strikethrough").render(printed("--format=markdown"))
    for markup in (html, markdown):
        assert "&lt;script&gt;alert(1)&lt;/script&gt; [x](javascript:y) *fett*" in markup
        assert '<a href="https://c.test/allein"' in markup
    assert not any(tag in html for tag in ("<script", "<link", "<img", "url("))
    feed = feedparser.parse(printed("--format=atom").encode())
    assert (feed.bozo, feed.version, len(feed.entries)) == (False, "atom10", 4)
    assert feed.entries[-1].title == HOSTILE.replace("\x1b", " ")


def test_an_entry_of_the_feed_keeps_its_id_when_its_story_grows(printed, tmp_path):
    def ids(records):
        write_articles(tmp_path, records)
        feed = feedparser.parse(printed("--format=atom", corpus=tmp_path).encode())
        return [entry.id for entry in feed.entries]

    assert ids(day()[:1]) == ids(day()[:3])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--since=gestern"], "cannot read gestern: a date is"),
        (["--mine=site:d.test"], "no page of the corpus is among your own"),
        (["--watch=nowhere.txt"], "cannot read nowhere.txt"),
        (["--new", "--limit=3"], "not allowed with"),
    ],
)
def test_wrong_usage_is_one_line(printed, arguments, cause):
    [line] = printed(*arguments, expect=2).splitlines()
    assert cause in line


def test_an_empty_period_says_so(printed):
    assert "Keine neuen Artikel" in printed("--since=2025", "--where=Zirkus")


def test_an_archive_is_passed_over_once_and_later_additions_are_told(tmp_path, monkeypatch):
    def tell(records):
        with Corpus.open(write_articles(tmp_path, records)) as own:
            (found := digest(own, new=True)).mark_told()
        return paths(url for story in found.stories for url in story.pages), found.passed_over

    monkeypatch.setattr(news, "MAX_BACKLOG", 2)
    old = [article(f"a.test/{n}", f"2020-01-0{n}") for n in range(1, 7)]
    assert tell([*old[:3], article("a.test/neu", "2024-03-05")]) == (["a.test/neu"], 3)
    assert tell(old) == (["a.test/4", "a.test/5", "a.test/6"], 0)
    assert tell([]) == ([], 0)


def test_an_undated_page_of_a_dated_site_is_not_the_days_news():
    with corpus_of([article("a.test/flut", "2024-03-05"), article("a.test/kontakt", None)]) as own:
        assert [paths(story.pages) for story in digest(own).stories] == [["a.test/flut"]]


def test_since_takes_a_moment(corpus):
    [story] = digest(corpus, datetime(2024, 3, 5, 11, 30, tzinfo=UTC)).stories
    assert paths(story.pages) == ["c.test/allein"]


@given(st.integers(0, 12), st.integers())
def test_the_linkage_is_average_link(size, seed):
    chance, links = random.Random(seed), {page: {} for page in range(size)}
    for one, other in combinations(range(size), 2):
        if chance.random() < 0.6:
            links[one][other] = links[other][one] = chance.random()

    def average(pair):
        return fmean(links[one].get(other, 0) for one in pair[0] for other in pair[1])

    groups = {frozenset([page]) for page in range(size)}
    while len(groups) > 1 and average(best := max(combinations(groups, 2), key=average)) >= 0.3:
        groups = groups - {*best} | {best[0] | best[1]}
    assert set(map(frozenset, Linkage(0.3).groups(links, size))) == groups


def test_two_close_groups_stay_apart_though_they_are_related():
    links = {
        a: {b: 0.8 if a // 2 == b // 2 else 0.35 for b in range(4) if a != b} for a in range(4)
    }
    assert len(Linkage(0.3).groups(links, 4)) == 1
    assert sorted(map(sorted, Linkage(0.3, cohesion=0.65).groups(links, 4))) == [[0, 1], [2, 3]]
