"""`--check-links`, and the guard on private addresses."""

from ipaddress import ip_address
from itertools import repeat

import pytest

from keywd_scrapy.corpus import reasons
from keywd_scrapy.middlewares.private import may_lead
from tests.support.crawling import column, crawl, documents, page, through
from tests.support.server import Reply, redirect, serve


def checks(folder, name, table="checks"):
    return column(folder, name, table=table)


def test_images_and_targets_outside_the_walk_are_asked_for_once_and_not_read(tmp_path):
    theirs = {
        "/robots.txt": "User-agent: *\nDisallow: /secret",
        "/fine": Reply(repeat(b"<a href='/never'>endless</a>")),
        "/moved": redirect("/missing"),
    }
    with serve(theirs) as other, serve({"/deep": page("deep", "/deeper")}) as site:
        links = "/deep", "/logout", *map(other.url, ["/fine", "/moved", "/secret"])
        site.pages["/"] = page("/", *links).replace("</p>", '<img src="/gone.png"></p>')
        options = site.url(), "--check-links", "--exclude", "logout"
        for _ in range(2):
            crawl(tmp_path, *options, depth=0, DOWNLOAD_DELAY=0.1, KEYWD_HEADERS="Cookie: a=b")
        assert sorted(site.fetched) == ["/", "/deep", "/gone.png"]
        assert sorted(other.fetched) == ["/fine", "/missing", "/moved"]
        assert min(other.gaps) >= 0.1 and not any("Cookie" in r.headers for r in other.requests)
        first = checks(tmp_path, "status")
        assert first == {
            **dict.fromkeys([site.url("/deep"), other.url("/fine")], 200),
            **dict.fromkeys([site.url("/gone.png"), other.url("/missing")], 404),
            other.url("/moved"): 302,
            other.url("/secret"): None,
        }
        site.pages["/"] = page("/", "/deep")
        crawl(tmp_path, site.url(), "--refresh", depth=0)
    assert documents(tmp_path, site) == {"/"}
    assert checks(tmp_path, "status") == {site.url("/deep"): 200}
    assert checks(tmp_path, "status", "earlier_checks") == first


def test_another_site_that_answers_429_twice_is_left_alone(tmp_path):
    with serve(dict.fromkeys(["/a", "/c"], Reply("", 429))) as other, serve() as site:
        site.pages["/"] = page("/", *map(other.url, ["/a", "/b", "/c", "/d", "/e"]))
        crawl(tmp_path, site.url(), "--check-links")
    assert other.fetched == ["/a", "/b", "/c"]
    found = sorted(checks(tmp_path, "reason").values())
    assert found == ["HTTP 404", "HTTP 429", "HTTP 429", *[reasons.LONG_WAIT] * 2]


def test_a_public_site_leads_to_no_private_address_by_link_or_redirect(tmp_path):
    with serve({"/": page("inside")}) as inside, serve() as proxy:
        by_name = f"http://localhost:{inside.port}/"
        proxy.pages = {
            "http://public.example/": page("/", inside.url(), by_name, "/deeper"),
            "http://public.example/deeper": redirect(inside.url("/admin")),
        }
        crawl(tmp_path, "http://public.example/", "--check-links", depth=0, env=through(proxy))
    assert not inside.requests and all("public.example" in r.path for r in proxy.requests)
    refused = {url for url, reason in checks(tmp_path, "reason").items() if reason}
    assert refused == {inside.url(), by_name, inside.url("/admin")}
    assert set(checks(tmp_path, "reason").values()) == {"", reasons.PRIVATE}


@pytest.mark.parametrize(
    ("source", "target", "allowed"),
    [
        ("1.2.3.4", "5.6.7.8", True),
        ("1.2.3.4", None, True),
        ("1.2.3.4", "10.0.0.1", False),
        ("1.2.3.4", "100.64.0.1", False),
        (None, "::1", False),
        (None, "::ffff:192.168.0.1", False),
        ("10.0.0.1", "10.0.0.2", True),
        ("127.0.0.1", "169.254.1.1", False),
    ],
)
def test_which_address_may_lead_to_which(source, target, allowed):
    assert may_lead(source and ip_address(source), target and ip_address(target)) is allowed
