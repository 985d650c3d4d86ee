import pytest
from protego import Protego

from keywd_scrapy.corpus import reasons
from keywd_scrapy.crawl.robots import rules_for, sitemaps_in
from tests.support.crawling import crawl, documents, page, pages_of, reasons_in
from tests.support.server import Reply, redirect, serve

RULES = """\ufeffUser-agent: *
Disallow: /

User-agent: KEYWD
Disallow: /privat
Allow: /privat/offen
Disallow: /*.php$
Disallow: /köln
"""


def test_nothing_forbidden_is_fetched_wherever_the_rules_are_kept(tmp_path):
    forbidden = ["/privat/a", "/b.php", "/k%C3%B6ln"]
    pages = pages_of({"/": [*forbidden, "/privat/offen", "/via"], "/privat/offen": []})
    with serve({"/rules": RULES}) as other, serve(pages) as site:
        site.pages |= {"/robots.txt": redirect(other.url("/rules")), "/via": redirect("/privat/c")}
        crawl(tmp_path, site.url(), KEYWD_HEADERS="Authorization: Bearer secret")
        assert site.fetched == ["/", "/privat/offen", "/via"]
        assert reasons_in(tmp_path, site) == dict.fromkeys(
            [*forbidden, "/privat/c"], reasons.FORBIDDEN
        )
        for request in site.requests + other.requests:
            assert request.headers["User-Agent"].startswith("keywd/")
            assert "Accept-Language" not in request.headers
            assert ("Authorization" in request.headers) == (request in site.requests)
        crawl(tmp_path, site.url(), ROBOTSTXT_OBEY=False)
        assert set(forbidden) < set(site.fetched)


@pytest.mark.parametrize("answer", [Reply("", 500), Reply("", 429), Reply(status=0)])
def test_a_site_whose_rules_cannot_be_read_is_left_alone(tmp_path, answer):
    with serve({"/": page("/"), "/robots.txt": answer}) as site:
        assert "robots.txt unreachable" in crawl(tmp_path, site.url(), expect=1, RETRY_TIMES=1)
    assert not site.fetched


@pytest.mark.parametrize("answer", [Reply(RULES + "Disallow: /", 403), redirect("/robots.txt")])
def test_a_site_without_rules_may_be_crawled(tmp_path, answer):
    with serve({"/": page("/"), "/robots.txt": answer}) as site:
        crawl(tmp_path, site.url())
    assert documents(tmp_path, site) == {"/"}


@pytest.mark.parametrize(
    ("lines", "allowed", "delay"),
    [
        ("User-agent: keywd/1.0|Disallow: /a", False, None),
        ("User-agent: key|Disallow: /a", True, None),
        ("User-agent: keywd|Crawl-delay: 2|User-agent: other|Disallow: /a", False, 2),
        ("User-agent: *|Disallow: /a|User-agent: keywd|Disallow:", True, None),
    ],
)
def test_which_groups_are_ours(lines, allowed, delay):
    rules = Protego.parse(rules_for("keywd", lines.replace("|", "\r\n").encode()).decode())
    assert rules.can_fetch("http://a.example/a", "keywd") is allowed
    assert rules.crawl_delay("keywd") == delay


def test_sitemaps_are_named_in_any_case_and_anywhere():
    lines = b"SITEMAP : http://a.example/a.xml # news\rUser-agent: other\nsitemap:/b.xml\nSitemap:"
    assert sitemaps_in(lines) == ["http://a.example/a.xml", "/b.xml"]
