"""Which site gets which of `KEYWD_HEADERS`."""

import pytest

from keywd_scrapy.crawl.headers import OwnHeaders
from keywd_scrapy.read.urls import site_of
from tests.support.crawling import crawl, page
from tests.support.server import serve


def test_one_sites_cookie_reaches_no_other_seed(tmp_path):
    with serve({"/": page("mine")}) as mine, serve({"/": page("rival")}) as rival:
        seeds = mine.url(), rival.url()
        said = crawl(tmp_path / "c", *seeds, expect=2, KEYWD_HEADERS="Cookie: session=secret")
        assert "say which one" in said and "secret" not in said
        assert not mine.requests and not rival.requests and not (tmp_path / "c").exists()

        own = f"{site_of(mine.url())} Cookie: session=secret\nAccept-Language: de"
        crawl(tmp_path / "c", *seeds, KEYWD_HEADERS=own)
        assert {request.headers["Cookie"] for request in mine.requests} == {"session=secret"}
        assert not any("Cookie" in request.headers for request in rival.requests)
        assert {request.headers["Accept-Language"] for request in rival.requests} == {"de"}

        crawl(tmp_path / "c", "--refresh", expect=2, KEYWD_HEADERS="Authorization: Bearer x")


@pytest.mark.parametrize(
    ("line", "origins"),
    [
        ("Cookie: a=b c: d", {"https a.example", "https b.example", "http b.example"}),
        ("* Cookie: a=b c: d", {"https a.example", "https b.example", "http b.example"}),
        ("https://www.A.example/ cookie: a=b c: d", {"https a.example"}),
        ("shop.a.example Cookie:a=b c: d", {"https shop.a.example"}),
    ],
)
def test_only_a_seed_that_is_http_gets_a_header_over_http(line, origins):
    found = OwnHeaders.parse(line).by_origin(("https://www.a.example/", "http://b.example/"))
    assert found == {tuple(origin.split()): {"Cookie": "a=b c: d"} for origin in origins}
