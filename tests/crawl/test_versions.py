"""No text is lost: what stands in for a page is held back, and the page is asked for again."""

import json
import random
import shutil
from signal import SIGKILL

import pytest

from keywd_scrapy import Corpus, history
from keywd_scrapy.corpus import reasons
from tests.support.command import exported, keywd
from tests.support.corpora import html_page, prose
from tests.support.crawling import changes, crawl, documents, rows, start_crawl, stop_at
from tests.support.server import Reply, redirect, serve

BUSY = "<title>Server busy</title><p>Our servers are busy. Please try again in a few minutes.</p>"
CONSENT = html_page("Cookies", "Wir brauchen Ihre Einwilligung, bevor Sie weiterlesen können.")


def paragraphs(name, edition=0):
    return [prose(f"{name} 1", 2), prose(f"{name} 2", 4), prose(f"{name} {edition} 3", 2)]


def article(name, edition=0):
    return html_page(f"Neues zu {prose(name).split()[1]}", *paragraphs(name, edition), links=["/"])


def stub(name):
    offer = "Mit einem Zugang geht der Text an dieser Stelle weiter."
    return html_page(f"Neues zu {prose(name).split()[1]}", paragraphs(name)[0], offer, links=["/"])


def challenge(name):
    ray = random.Random(name).randbytes(8).hex()
    return html_page(
        "Einen Moment bitte", f"Wir prüfen Ihren Browser, das dauert nicht lange. {ray}"
    )


def feed(paths):
    items = "".join(f"<item><link>{path}</link></item>" for path in paths)
    return Reply(f'<rss version="2.0"><channel><title>Blatt</title>{items}</channel></rss>')


def numbered(start, stop):
    return {f"/{number}": article(f"/{number}") for number in range(start, stop)}


def refresh(folder, *more, expect=0):
    command = "crawl", "--refresh", "--corpus", folder, "-sDOWNLOAD_DELAY=0", "-sRETRY_TIMES=0"
    return keywd(*command, *more, expect=expect).stderr


def texts(folder, site):
    with Corpus.open(folder) as corpus:
        return {document.url.removeprefix(site.url("")): document.text for document in corpus}


def whole(paths):
    return {path: "\n".join(paragraphs(path)) for path in paths}


@pytest.fixture(scope="module")
def first_crawl(tmp_path_factory):
    with serve(numbered(0, 10) | {"/feed": feed(numbered(0, 10))}) as site:
        crawl(folder := tmp_path_factory.mktemp("first"), site.url("/feed"), depth=1)
        yield site, folder


@pytest.fixture
def site(first_crawl):
    first_crawl[0].pages = numbered(0, 16) | {"/feed": feed(numbered(0, 10))}
    first_crawl[0].forget()
    return first_crawl[0]


@pytest.fixture
def folder(first_crawl, tmp_path):
    return shutil.copytree(first_crawl[1], tmp_path / "corpus")


def test_history_has_every_text_and_shows_the_newest_that_is_the_page(site, folder):
    for answer in (article("/1", 1), BUSY):
        site.pages["/1"] = answer
        said = refresh(folder)
    assert f"1  {reasons.NOTICE}" in said and changes(folder) == {"unchecked": 1}
    found = json.loads(keywd("history", site.url("/1"), "--json", "--corpus", folder).stdout)
    first, second, notice = found["versions"]
    assert [version["shown"] for version in found["versions"]] == [False, True, False]
    assert (first["text"], second["text"]) == tuple("\n".join(paragraphs("/1", n)) for n in (0, 1))
    assert (notice["title"], texts(folder, site)["/1"]) == ("Server busy", second["text"])
    assert first["first_seen"] <= first["last_seen"] <= second["first_seen"]
    refresh(folder, "--accept-losses")
    assert "busy" in texts(folder, site)["/1"]


def test_full_texts_stay_when_the_cookie_is_gone(site, folder):
    site.pages |= {path: stub(path) for path in numbered(0, 10)}
    (line,) = (line for line in refresh(folder).splitlines() if reasons.STUB in line)
    assert "KEYWD_HEADERS" in line
    assert texts(folder, site) == whole(numbered(0, 10))


@pytest.mark.parametrize(
    ("answer", "exit_code"),
    [
        (challenge, 1),
        (lambda path: Reply("", 403), 0),
        (lambda path: Reply("", 404), 1),
        (lambda path: redirect(f"/consent?return={path}"), 0),
        (lambda path: redirect("/gate", 301), 0),
    ],
    ids=["notice", "403", "404", "wall", "wall for good"],
)
def test_the_entries_of_a_bad_day_are_fetched_after_they_left_the_feed(
    site, folder, answer, exit_code
):
    site.pages |= {path: answer(path) for path in numbered(0, 15)}
    site.pages |= {"/feed": feed(numbered(0, 15)), "/consent": CONSENT, "/gate": CONSENT}
    assert "exclude" not in refresh(folder, expect=exit_code)
    assert texts(folder, site) == whole(numbered(0, 10))
    site.pages = numbered(0, 16) | {"/feed": feed(["/15"])}
    refresh(folder)
    assert texts(folder, site) == whole(numbered(0, 16))
    site.forget()
    refresh(folder)
    assert site.fetched == ["/feed", "/15"]


def test_a_notice_among_new_entries_alone_gives_way_to_the_article(site, folder):
    site.pages |= {"/feed": feed(["/10"]), "/10": challenge("/10")}
    refresh(folder)
    site.pages |= numbered(10, 12) | {"/feed": feed(["/11"])}
    refresh(folder)
    assert texts(folder, site) == whole(numbered(0, 12))


def test_with_keep_pages_that_were_gone_for_a_day_return_without_links(tmp_path):
    pages = numbered(0, 20)
    with serve(pages | {"/": html_page("Start", prose("/"), links=pages)}) as site:
        crawl(tmp_path, site.url(), "--keep")
        site.pages |= dict.fromkeys(numbered(0, 8), Reply("", 404))
        refresh(tmp_path)
        assert len(documents(tmp_path)) == 13
        site.pages = pages | {"/": html_page("Start", prose("/"), links=numbered(8, 20))}
        refresh(tmp_path)
    assert documents(tmp_path, site) == {"/", *pages}


def test_an_unchanged_refresh_adds_no_row(site, folder):
    site.pages["/feed"] = feed(["/10"])
    sizes = []
    for _ in range(3):
        refresh(folder)
        tables = "history", "versions", "contents", "retries"
        sizes.append([rows(folder, f"SELECT count(*) FROM {table}")[0][0] for table in tables])
    assert sizes[1] == sizes[2] == [11, 11, 13, 0]


def test_an_article_with_a_new_headline_and_address_has_moved(site, folder):
    renamed = html_page("Ganz andere Worte", *paragraphs("/1"), links=["/"])
    site.pages |= {"/1": redirect("/neu", 301), "/neu": renamed, "/feed": feed(["/neu", "/2"])}
    refresh(folder)
    move = {"from": site.url("/1"), "to": site.url("/neu"), "status": 301}
    assert changes(folder) == {"moved": [move], "changed": [site.url("/neu")]}
    with Corpus.open(folder) as corpus:
        assert [v.shown for v in history(corpus, site.url("/1")).versions] == [False, True]
        assert corpus[site.url("/1")].title == "Ganz andere Worte"


def test_changes_since_a_moment_span_several_refreshes(site, folder):
    for path in ("/10", "/11"):
        site.pages["/feed"] = feed([path, "/1"])
        refresh(folder)
        site.pages["/1"] = Reply("", 410)

    def since(*options):
        found = json.loads(keywd("changes", "--json", "--corpus", folder, *options).stdout)
        return [url.removeprefix(site.url("")) for url in found["new"] + found["gone"]]

    assert (since(), since("--since", "24h")) == (["/11", "/1"], ["/10", "/11", "/1"])
    words = (prose(name).split()[1] for name in ("/10", "/1"))
    assert since("--since", "2020", "--where", " OR ".join(words)) == ["/10", "/1"]
    assert since("--since", "2999") == []
    assert "a date is" in keywd("changes", "--since", "gestern", expect=2).stderr


def test_a_refresh_goes_past_the_http_cache_which_keeps_no_cut_body(tmp_path):
    cache = {"HTTPCACHE_ENABLED": 1, "HTTPCACHE_DIR": tmp_path / "cache"}
    pages = numbered(1, 2) | {"/": html_page("Start", prose("/"), links=["/1"])}
    with serve(pages) as site:
        crawl(tmp_path / "one", site.url(), "--check-links", depth=0, **cache)
        site.forget()
        crawl(tmp_path / "two", site.url(), **cache)
        assert (site.fetched, texts(tmp_path / "two", site)["/1"]) == (["/1"], whole(["/1"])["/1"])
        site.pages["/1"] = article("/1", 1)
        crawl(tmp_path / "two", site.url(), "--refresh", **cache)
    assert changes(tmp_path / "two") == {"changed": [site.url("/1")]}


class Paper:
    """A site that publishes, edits, moves and deletes, and lists its six newest articles."""

    def __init__(self, chance):
        self.chance, self.articles, self.moved, self.count = chance, {}, {}, 0
        self.publish(6)

    def publish(self, count):
        for self.count in range(self.count + 1, self.count + 1 + count):  # noqa: B020
            self.articles[f"/{self.count}"] = f"/{self.count}", 0

    def next_day(self, day, was_down):
        self.publish(2)
        edited, moved, deleted = self.chance.sample([*self.articles][-6:], 3)
        self.articles[edited] = self.articles[edited][0], day
        if day % 2:
            self.moved[moved] = f"{moved}-neu"
            self.articles = {self.moved.get(path, path): a for path, a in self.articles.items()}
        elif not was_down:  # or a text might be gone before it was ever served
            del self.articles[deleted]

    def pages(self, outage=None):
        listed = [*self.articles][-6:]
        pages = {path: article(*edition) for path, edition in self.articles.items()}
        pages |= {path: outage(self.articles[path][0]) for path in pages if outage}
        pages |= {old: redirect(new, 301) for old, new in self.moved.items()}
        return pages | {"/feed": feed(listed), "/": html_page("Start", prose("/"), links=listed)}


OUTAGES = [stub, challenge, lambda _: Reply("", 403), lambda _: Reply("", 404), lambda _: BUSY]


@pytest.mark.parametrize("seed", [("/feed",), ("/", "--keep")], ids=["feed", "front"])
def test_a_followed_site_ends_as_if_it_had_had_no_bad_day(seed, tmp_path):
    paper, served = Paper(chance := random.Random(seed[0])), set()
    lucky, unlucky = tmp_path / "lucky", tmp_path / "unlucky"
    days = [*chance.sample([*OUTAGES, None, "kill"], 7), None]
    with serve(paper.pages(), etags=True) as site:
        crawl(lucky, site.url(seed[0]), *seed[1:], depth=1)
        shutil.copytree(lucky, unlucky)
        for day, outage in enumerate(days, 1):
            paper.next_day(day, was_down=callable(days[day - 2]))
            site.pages = paper.pages()
            refresh(lucky)
            site.pages = paper.pages(outage if callable(outage) else None)
            site.forget()
            if outage == "kill":
                stop_at(site, 4, start_crawl(unlucky, "--refresh", depth=1), SIGKILL)
            start_crawl(unlucky, "--refresh", depth=1, RETRY_TIMES=0).communicate()
            sent = {
                path for path, status in site.statuses if status == 200 and not callable(outage)
            }
            served |= {(path, paper.articles[path]) for path in sent & paper.articles.keys()}
    with Corpus.open(unlucky) as corpus:
        for path, edition in served:
            versions = history(corpus, site.url(path)).versions
            assert "\n".join(paragraphs(*edition)) in [version.text for version in versions]
    ours, theirs = (
        {d["url"]: (d["title"], d["text"]) for d in exported(f)} for f in (unlucky, lucky)
    )
    assert ours == theirs
