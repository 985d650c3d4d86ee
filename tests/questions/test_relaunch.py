"""A relaunch with each kind of mistake, seen by the redirect map and by the audit."""

import csv

import pytest

from keywd_scrapy import Corpus, audit, redirects
from tests.support.audited import about, sound_page, with_home
from tests.support.command import keywd
from tests.support.corpora import make_corpus, prose
from tests.support.crawling import crawl
from tests.support.history import UNLINKED, address, moved, path_of, record_crawl
from tests.support.server import serve

NOINDEX = '<meta name="robots" content="noindex">'
NAMES = "fine", "temporary", "front", "forgotten", "cut", "hidden", "gone", "dropped"
MAP = {
    "/old/cut": ("/new/cut", "redirect", ("lost-text",)),
    "/old/fine": ("/new/fine", "redirect", ()),
    "/old/forgotten": ("/new/forgotten", "text", ("missing-redirect",)),
    "/old/front": (None, "", ("redirect-to-front",)),
    "/old/gone": ("/flood", "proposal", ("lost-page",)),
    "/old/hidden": ("/new/hidden", "redirect", ("noindex",)),
    "/old/temporary": ("/new/temporary", "redirect", ("temporary-redirect",)),
}


def page(name, **options):
    if name == "gone":
        return about("Hochwasser am Deich", name)
    more = [] if options.pop("is_cut", False) else [prose(name + "2", 3)]
    return sound_page(name, *more, without=["h1"] * (name == "fine"), **options)


def flood():
    return {"/flood": about("Hochwasser am Deich", "flood", "Der Pegel steigt")}


def before():
    return with_home({f"/old/{name}": page(name) for name in NAMES} | flood())


def new_pages():
    pages = {f"/new/{name}": page(name) for name in ("fine", "temporary", "forgotten")}
    pages |= {"/new/cut": page("cut", is_cut=True), "/new/hidden": page("hidden", head=NOINDEX)}
    return with_home(pages | flood())


def after():
    old = {f"/old/{name}": moved(f"/new/{name}") for name in ("fine", "cut", "hidden")}
    old |= {"/old/temporary": moved("/new/temporary", 302), "/old/front": moved("/")}
    return new_pages() | old | {"/old/forgotten": 404, "/old/gone": 410, "/old/dropped": UNLINKED}


def rows(found):
    return {
        path_of(row.source): (row.target and path_of(row.target), row.found_by, row.problems)
        for row in found.rows
    }


@pytest.fixture(scope="module")
def relaunched(tmp_path_factory):
    return record_crawl(record_crawl(tmp_path_factory.mktemp("relaunch"), before()), after())


def test_the_map_has_every_move_and_each_mistake(relaunched):
    with Corpus.open(relaunched) as corpus:
        assert rows(redirects(corpus)) == MAP
        assert list(rows(redirects(corpus.select("url:*/fine")))) == ["/old/fine"]
    done = keywd("redirects", "--csv", "--corpus", relaunched)
    table = csv.DictReader(done.stdout.splitlines())
    assert {path_of(row["from"]): path_of(row["to"]) or None for row in table} == {
        old: new for old, (new, _, _) in MAP.items()
    }


def test_the_audit_names_each_mistake_and_no_fault_is_new_for_having_moved(relaunched):
    with Corpus.open(relaunched) as corpus:
        found = audit(corpus)
    assert [(f.check, path_of(f.url), f.new) for f in found.findings] == [
        ("missing-redirect", "/old/forgotten", True),
        ("redirect-to-front", "/old/front", True),
        ("temporary-redirect", "/old/temporary", True),
        ("lost-text", "/new/cut", True),
        ("missing-h1", "/new/fine", False),
        ("orphan", "/old/dropped", True),
        ("lost-page", "/old/gone", True),
        ("noindex", "/new/hidden", True),
    ]
    assert len(found.tasks) == len(found.findings)


def test_the_map_outlasts_later_crawls_and_the_audit_tells_only_what_they_found(tmp_path):
    for answers in before(), after(), new_pages() | {"/old/temporary": moved("/new/temporary")}:
        record_crawl(tmp_path, answers)
    with Corpus.open(tmp_path) as corpus:
        mended = {"/old/temporary": ("/new/temporary", "redirect", ())}
        assert rows(redirects(corpus)) == MAP | mended
        assert [finding.check for finding in audit(corpus).findings] == ["missing-h1", "noindex"]


def test_a_text_that_is_halved_in_place_is_lost_and_one_that_is_trimmed_is_not(tmp_path):
    def site(halved, trimmed):
        texts = {"/a": prose("a", 16)[:halved], "/b": prose("b", 16)[:trimmed]}
        return with_home({path: sound_page(path, text=text) for path, text in texts.items()})

    length = len(prose("a", 16))
    record_crawl(tmp_path, site(None, None))
    with Corpus.open(record_crawl(tmp_path, site(length // 2, length * 3 // 4))) as corpus:
        assert [(f.check, path_of(f.url)) for f in audit(corpus).findings] == [("lost-text", "/a")]


def test_a_first_crawl_finds_the_mistakes_that_are_linked(tmp_path):
    links = {"/index.html": moved("/"), "/a-old": moved("/"), "/b-old": moved("/")}
    links["/c-old"] = moved("/c", 307)
    site = with_home({"/c": sound_page("c")}, *links) | links
    with Corpus.open(record_crawl(tmp_path, site)) as corpus:
        found = [f for f in audit(corpus).findings if f.check != "linked-redirect"]
    assert [(f.check, path_of(f.url)) for f in found] == [
        ("redirect-to-front", "/a-old"),
        ("redirect-to-front", "/b-old"),
        ("temporary-redirect", "/c-old"),
    ]


@pytest.mark.parametrize("head", ["", NOINDEX])
def test_a_staging_site_is_matched_by_path_and_text_even_if_it_is_all_noindex(tmp_path, head):
    live = {f"/{name}": page(name) for name in ("fine", "temporary", "cut", "front")}
    new = {"/fine": page("fine", head=head), "/news/1": page("temporary", head=head)}
    new["/cut"] = page("cut", head=head, is_cut=True)
    make_corpus(tmp_path / "live", {address(path): html for path, html in live.items()})
    make_corpus(tmp_path / "new", {f"https://new.test{path}": html for path, html in new.items()})
    with Corpus.open(tmp_path / "live") as corpus, Corpus.open(tmp_path / "new") as staging:
        assert rows(redirects(corpus, staging)) == {
            "/cut": ("https://new.test/cut", "address", ("lost-text",)),
            "/front": (None, "", ("lost-page",)),
            "/temporary": ("https://new.test/news/1", "text", ("missing-redirect",)),
        }
    said = keywd("redirects", "--corpus", tmp_path / "live", "--against", tmp_path / "new").stdout
    assert "1 × lost-page, 1 × lost-text, 1 × missing-redirect" in said


def test_a_page_that_the_staging_crawl_has_not_reached_is_not_called_gone(tmp_path):
    pages = {"/": '<a href="/fine">Dieser Artikel</a>' + page("start"), "/fine": page("fine")}
    make_corpus(tmp_path / "live", {address("/fine"): pages["/fine"]})
    command = "redirects", "--corpus", tmp_path / "live", "--against", tmp_path / "new"
    with serve(pages) as staging:
        crawl(tmp_path / "new", staging.url(), "--max-pages", "1", depth="all")
        assert "only a part" in keywd(*command, expect=1).stderr
        crawl(tmp_path / "new", staging.url(), "--max-pages", "9", depth="all")
    assert "No page has moved" in keywd(*command).stdout
