"""Feeds and sitemaps as seeds, `--sitemaps` and `--keep`."""

import gzip

from keywd_scrapy.corpus import reasons
from keywd_scrapy.crawl import budget
from tests.support.command import exported, keywd
from tests.support.crawling import changes, column, crawl, documents, page, pages_of, reasons_in
from tests.support.server import Reply, redirect, serve

XML = {"Content-Type": "application/xml"}
NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'


def feed(*links, content_type="text/plain"):
    items = "".join(
        f"<item><link>{link}</link><author>Eva Brandt</author>"
        f"<pubDate>0{link[-1]} Mar 2024 10:00:00 GMT</pubDate></item>"
        for link in links
    )
    rss = f'<rss version="2.0"><channel><title>Neues</title>{items}</channel></rss>'
    return Reply(rss, headers={"Content-Type": content_type})


def sitemap(*urls):
    entries = "".join(f"<url><loc>{url}</loc><lastmod>2024-03-05</lastmod></url>" for url in urls)
    return f"<urlset {NAMESPACE}>{entries}</urlset>"


def index(*urls):
    entries = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls)
    return f"<sitemapindex {NAMESPACE}>{entries}</sitemapindex>"


def packed(xml):
    return Reply(gzip.compress(xml.encode()), headers={"Content-Type": "application/x-gzip"})


def refresh(folder, *more, **options):
    return keywd("crawl", "--refresh", "--corpus", folder, "-sDOWNLOAD_DELAY=0", *more, **options)


def test_a_feed_grows_an_archive_that_is_not_fetched_again(tmp_path):
    articles = pages_of({f"/{n}": ["/deeper"] for n in range(1, 9)})
    with serve(articles | {"/r/2": redirect("/2"), "/feed": feed("/1", "/r/2")}) as site:
        assert "2 documents, 0 duplicates, 0 left out" in crawl(
            tmp_path, site.url("/feed"), depth=0
        )
        for listed, new in [("34", "34"), ("456", "56"), ("", "")]:
            site.pages["/feed"] = feed(*(f"/{n}" for n in listed), content_type="text/html")
            site.forget()
            refresh(tmp_path)
            assert site.fetched == ["/feed", *(f"/{n}" for n in listed)]
            assert changes(tmp_path).get("new", []) == [site.url(f"/{n}") for n in new]
            assert not changes(tmp_path).keys() & {"gone", "unlinked", "unchecked"}
        site.pages["/feed"] = page("Wartung")
        assert reasons.NO_LISTING in refresh(tmp_path, expect=1).stderr
    found = [(d["url"], d["published"][:10], d["authors"]) for d in exported(tmp_path)]
    assert found == [(site.url(f"/{n}"), f"2024-03-0{n}", ["Eva Brandt"]) for n in range(1, 7)]


def test_a_feed_leads_off_its_site_only_if_that_has_none_of_its_entries(tmp_path):
    with serve(pages_of({"/1": [], "/2": []})) as paper, serve(pages_of({"/3": []})) as other:
        theirs = paper.url("/1"), paper.url("/2")
        other.pages |= {"/mixed": feed(*theirs, "/3"), "/theirs": feed(*theirs)}
        crawl(tmp_path / "mixed", other.url("/mixed"))
        assert not paper.requests
        crawl(tmp_path / "theirs", other.url("/theirs"))
    assert documents(tmp_path / "theirs") == set(theirs)


def test_a_gzipped_index_is_read_within_robots_txt_the_scope_and_the_delay(tmp_path):
    with serve(pages_of({"/": [], "/a": [], "/b": [], "/secret": []})) as site, serve() as other:
        url = site.url
        children = map(url, ["/one.xml.gz", "/two", "/secret.xml", "/away", "/html", "/index.gz"])
        site.pages |= {
            "/robots.txt": f"User-agent: *\nDisallow: /secret\nSitemap: {url('/index.gz')}",
            "/index.gz": packed(index(*children, other.url("/map.xml"))),
            "/one.xml.gz": packed(sitemap(url("/a"), url("/secret"), other.url("/c"))),
            "/two": Reply(sitemap(url("/b")), headers=XML),
            "/away": redirect(other.url("/map.xml")),
            "/html": page("Nicht gefunden"),
        }
        crawl(tmp_path, url(), "--sitemaps", depth=1, DOWNLOAD_DELAY=0.1)
        assert not other.requests and min(site.gaps) >= 0.1
        assert len(site.requests) == len({request.path for request in site.requests})
        assert reasons_in(tmp_path, site) == {
            **dict.fromkeys(["/secret", "/secret.xml"], reasons.FORBIDDEN),
            "/away": reasons.OFF_SITE,
            "/html": reasons.NO_LISTING,
        }
        modified = {d["url"]: d["modified"] for d in exported(tmp_path)}
        assert modified == {url(): None, url("/a"): "2024-03-05", url("/b"): "2024-03-05"}
        site.pages["/two"] = Reply(sitemap(), headers=XML)
        refresh(tmp_path)
    assert column(tmp_path, "outcome", site)["/b"] == "unlinked"
    assert documents(tmp_path, site) == {"/", "/a"}


def test_without_a_robots_txt_the_usual_sitemap_is_tried_and_dates_stored_pages(tmp_path):
    with serve(pages_of({"/": ["/a"], "/a": [], "/b": []}), etags=True) as site:
        site.pages["/sitemap.xml"] = sitemap(site.url("/a"), site.url("/b"))
        crawl(tmp_path, site.url())
        assert "/sitemap.xml" not in site.fetched
        crawl(tmp_path, site.url(), "--sitemaps")
    assert [d["modified"] for d in exported(tmp_path)] == [None, "2024-03-05", "2024-03-05"]


def test_sitemaps_are_read_only_until_they_list_enough_for_max_pages(tmp_path):
    with serve(pages_of({f"/p{n:03}": [] for n in range(400)})) as site:
        for n in range(10):
            urls = (site.url(f"/p{k:03}") for k in range(40 * n, 40 * n + 40))
            site.pages[f"/{n}.xml"] = sitemap(*urls)
        site.pages["/index"] = index(*(site.url(f"/{n}.xml") for n in range(10)))
        crawl(tmp_path, site.url("/index"), "--max-pages", 2)
    assert site.fetched == ["/index", "/0.xml", "/1.xml", "/p000", "/p001"]


def test_a_site_has_a_limit_on_its_sitemaps():
    limits = budget.Budget(100)
    for _ in range(budget.MAX_SITEMAPS):
        assert limits.allows("a.example", is_sitemap=True)
        limits.count_listing("a.example", 0)
    assert not limits.allows("a.example", is_sitemap=True)
    assert limits.allows("a.example", is_sitemap=False)


def test_keep_is_remembered_until_it_is_turned_off(tmp_path):
    with serve(pages_of({"/": ["/a", "/b"], "/a": [], "/b": [], "/c": []})) as site:
        crawl(tmp_path, site.url(), "--keep")
        site.pages["/"] = page("/", "/b", "/c")
        del site.pages["/b"]
        site.forget()
        refresh(tmp_path)
        assert site.fetched == ["/", "/b", "/c"]
        assert documents(tmp_path, site) == {"/", "/a", "/c"}
        assert not changes(tmp_path).keys() & {"unlinked", "unchecked"}
        refresh(tmp_path, "--no-keep")
    assert documents(tmp_path, site) == {"/", "/c"}


def test_a_sitemap_may_date_every_stored_page_and_bring_no_other(tmp_path):
    with serve({"/": page("/")}) as site:
        crawl(tmp_path, site.url())
        site.pages["/sitemap.xml"] = sitemap(site.url())
        assert "1 document," in crawl(tmp_path, site.url(), "--sitemaps")
