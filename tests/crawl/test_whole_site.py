"""A crawl for which no depth is named, and following sites by their feeds."""

import re

import pytest

from keywd_scrapy.crawl.order import MAX_MISSES, shape_of
from tests.crawl.test_listings import XML, feed, index, refresh, sitemap
from tests.support.command import keywd
from tests.support.corpora import html_page
from tests.support.crawling import documents, page, pages_of, reasons_in, scrapy_crawl
from tests.support.pdfs import make_pdf
from tests.support.server import Reply, redirect, serve

CHAIN = pages_of({"/": ["/1"], **{f"/{n}": [f"/{n + 1}"] for n in range(1, 6)}, "/6": []})


def crawl(folder, *more, expect=0):
    return keywd("crawl", *more, "--corpus", folder, "-sDOWNLOAD_DELAY=0", expect=expect).stderr


def test_the_whole_site_is_read_by_its_links_and_its_sitemaps(tmp_path):
    with serve(CHAIN | {"/unlinked": page("unlinked")}) as site, serve() as host:
        site.pages["/robots.txt"] = f"Sitemap: {host.url('/index')}"
        host.pages = {
            "/index": index(host.url("/map")),
            "/map": Reply(sitemap(site.url("/unlinked"), host.url("/other")), headers=XML),
        }
        said = crawl(tmp_path, site.url())
    assert documents(tmp_path, site) == {*CHAIN, "/unlinked"}
    assert (host.fetched, "not read" in said) == (["/index", "/map"], False)


@pytest.mark.report
def test_a_named_depth_is_exact_is_kept_and_is_said_to_leave_pages_unread(tmp_path):
    with serve(CHAIN) as site:
        for more in (["--depth", "2"], []):
            said = crawl(tmp_path, site.url(), *more)
            assert documents(tmp_path, site) == {"/", "/1", "/2"}
        told = "1 known address was not read: the depth was reached. Crawl with --depth all"
        assert told in said and told in keywd("about", "--corpus", tmp_path).stderr
        assert "--depth all" in (tmp_path / "index.html").read_text(encoding="utf-8")
        assert "not read" not in crawl(tmp_path, site.url(), "--depth", "all")
    assert (documents(tmp_path, site), reasons_in(tmp_path)) == (set(CHAIN), {})


def test_a_larger_site_gives_a_fair_part_with_articles_before_archives(tmp_path):
    articles = [f"/{section}/text-{n}" for section in ("auto", "welt", "zoo") for n in range(40)]
    archives = [f"/archiv/{n}/" for n in range(40)]
    pages = pages_of(dict.fromkeys(articles, ())) | {"/": page("/", *archives)}
    pages |= {path: html_page("Archiv", f"Beiträge vom Tag {path}.") for path in archives}
    with serve(pages) as site:
        site.pages["/sitemap.xml"] = sitemap(*map(site.url, articles))
        said = crawl(tmp_path, site.url(), "--max-pages", 40)
    folders = [path.split("/")[1] for path in documents(tmp_path, site)]
    assert folders.count("archiv") == 3 and min(map(folders.count, ("auto", "welt", "zoo"))) >= 4
    assert "121 known addresses were not read: the limit is 40 pages" in said


def test_an_endless_calendar_goes_last_and_is_left(tmp_path):
    def month(request):
        number = int(request.path.rpartition("=")[2])
        return html_page("Termine", f"Kein Termin im Monat {number}.", links=[f"?m={number + 1}"])

    with serve(CHAIN | {"/": page("/", "/1", "/termine?m=1"), "/termine": month}) as site:
        said = crawl(tmp_path, site.url())
    months = [path for path in site.fetched if "?" in path]
    assert site.fetched.index("/6") < site.fetched.index(months[3])
    assert len(months) < MAX_MISSES + 10 and "their like gave no pages" in said


@pytest.mark.parametrize(
    ("one", "other", "is_alike"),
    [
        ("/2005/10/31/herbst/", "/2011/01/02/winter-2/", True),
        ("/2005/10/31/herbst/", "/2005/10/31/", False),
        ("/index.php?title=Hafen", "/index.php?title=Dom", True),
        ("/index.php?title=Hafen", "/index.php?title=Hafen&action=edit", False),
        ("/wiki/Hafen", "/wiki/Spezial:Suche", False),
        ("/tag/hafen/", "/hafen/", False),
    ],
)
def test_urls_of_one_kind_have_one_shape(one, other, is_alike):
    assert (shape_of(f"http://a.test{one}") == shape_of(f"http://a.test{other}")) == is_alike


def test_a_sitemap_and_a_pdf_may_be_larger_than_a_page(tmp_path):
    padding = " " * 21_000_000
    paper = make_pdf("Der Bericht des Hafens liegt nun für alle Bürger vor.") + padding.encode()
    with serve({"/": page("/"), "/big": page("big") + padding}) as site:
        site.pages["/sitemap.xml"] = sitemap(site.url("/a.pdf"), site.url("/big")) + padding
        site.pages["/a.pdf"] = Reply(paper, headers={"Content-Type": "application/pdf"})
        crawl(tmp_path, site.url(), "--pdf")
    assert documents(tmp_path, site) == {"/", "/a.pdf"}
    assert reasons_in(tmp_path, site) == {"/big": "larger than DOWNLOAD_MAXSIZE"}


def test_a_feed_elsewhere_whose_links_redirect_to_the_site_gives_its_entries_alone(tmp_path):
    with serve(CHAIN) as site, serve({"/feed": feed("/r1", "/r3")}) as host:
        host.pages |= {f"/r{n}": redirect(site.url(f"/{n}"), 301) for n in (1, 3)}
        crawl(tmp_path, host.url("/feed"))
    assert documents(tmp_path, site) == set(site.fetched) == {"/1", "/3"}


def test_stored_pages_do_not_use_up_the_count_of_items(tmp_path):
    with serve(CHAIN) as site:
        arguments = f"-aseeds={site.url()}", f"-acorpus={tmp_path}", "-sDOWNLOAD_DELAY=0"
        sizes = []
        for _ in range(2):
            scrapy_crawl(*arguments, "-sCLOSESPIDER_ITEMCOUNT=2", "-O", tmp_path / "items.jsonl")
            sizes.append(len(documents(tmp_path)))
    assert sizes[1] >= sizes[0] + 2


def test_sites_are_followed_by_their_feeds_or_fronts_and_join_the_corpus(tmp_path):
    head = '<link rel="alternate" type="application/rss+xml" href="/feed">'
    first, link = feed("/1"), '<channel><atom:link rel="next" href="/feed?page=2"/>'
    first.body = re.sub("<channel>", link, first.body)
    fed = CHAIN | {"/": page("/", "/6", head=head), "/feed": first, "/feed?page=2": feed("/2")}
    with serve(fed) as one, serve(pages_of({"/": ["/a"], "/a": ["/b"], "/b": []})) as two:
        crawl(folder := tmp_path / "corpus", "--follow", one.url())
        (opml := tmp_path / "Meine Abos.opml").write_text(f'<outline xmlUrl="{two.url()}"/>')
        crawl(folder, opml)
        one.pages["/feed"], two.pages["/"] = feed("/3"), page("/", "/b")
        one.forget()
        refresh(folder)
    assert one.fetched == ["/", "/feed", "/3"]
    assert documents(folder) == {
        *map(one.url, ["/1", "/2", "/3"]),
        *map(two.url, ["/", "/a", "/b"]),
    }


def test_a_site_joins_a_crawled_one_when_it_is_added(tmp_path):
    with serve({"/": page("one")}) as one, serve({"/": page("two")}) as two:
        crawl(tmp_path, one.url())
        assert "--add" in crawl(tmp_path, two.url(), expect=2)
        crawl(tmp_path, two.url(), "--add")
        one.pages["/"] = page("one", "/new")
        refresh(tmp_path)
    assert "/new" in one.fetched and documents(tmp_path) == {one.url(), two.url()}


def test_pages_that_say_noindex_use_up_no_limit_and_are_soon_left(tmp_path):
    edits = [f"/?title={n}&action=edit" for n in range(90)]
    shy = {path: page(path, head='<meta name="robots" content="noindex">') for path in edits}
    with serve(CHAIN | shy | {"/": page("/", "/1", *edits)}) as site:
        said = crawl(tmp_path, site.url(), "--max-pages", 8)
    assert documents(tmp_path, site) == set(CHAIN)
    assert f"{90 - MAX_MISSES} known addresses were not read: their like gave no pages" in said


def test_the_pages_of_a_sitemap_that_is_missing_for_a_day_stay(tmp_path):
    with serve({"/": page("/"), "/a": page("a")}) as site:
        site.pages["/sitemap.xml"] = sitemap(site.url("/a"))
        crawl(tmp_path, site.url())
        del site.pages["/sitemap.xml"]
        refresh(tmp_path)
    assert documents(tmp_path, site) == {"/", "/a"}
