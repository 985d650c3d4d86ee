import pytest

from keywd_scrapy.corpus import reasons
from keywd_scrapy.crawl.walls import is_gate
from tests.support.corpora import html_page
from tests.support.crawling import column, crawl, documents, page, reasons_in, through
from tests.support.server import Reply, redirect, serve

CONSENT = html_page("Willkommen", "Bitte stimmen Sie der Verwendung von Cookies zu, um zu lesen.")
ARTICLES = ["/a", "/b", "/c"]


def needs_cookie(cookie, html, otherwise):
    return lambda request: html if cookie in request.headers.get("Cookie", "") else otherwise


def test_a_redirect_costs_no_depth_and_its_target_is_fetched_once(tmp_path):
    pages = {
        "/": page("/", "/r1", "/r2", "/r3", "/umlaut", "/ziel"),
        "/r1": redirect("/ziel", 301),
        "/r2": redirect("ziel?utm_source=x#oben", 307),
        "/r3": redirect("/ziel"),
        "/umlaut": redirect("/via"),
        "/via": redirect("/köln".encode().decode("latin-1"), 308),
        "/ziel": page("ziel"),
        "/k%C3%B6ln": page("köln", "/too-deep"),
    }
    with serve(pages) as site:
        crawl(tmp_path, site.url(), depth=1)
    assert sorted(site.fetched) == sorted(pages)
    assert column(tmp_path, "depth", site, "documents") == {"/": 0, "/ziel": 1, "/k%C3%B6ln": 1}
    assert not reasons_in(tmp_path)


def test_redirects_that_set_a_cookie_and_come_back_lose_no_page(tmp_path):
    pages = {
        "/": needs_cookie("a=1", page("/", "/b", "/c", "/d"), redirect("/start")),
        "/start": redirect("/", Set_Cookie="a=1"),
        "/b": needs_cookie("b=1", page("b"), redirect("/b", Set_Cookie="b=1")),
        "/c": needs_cookie("c=1", page("c"), redirect("/sso?next=/c")),
        "/sso": redirect("/c", Set_Cookie="c=1"),
        "/d": redirect("/d;jsessionid=7"),
        "/d;jsessionid=7": page("d"),
    }
    with serve(pages) as site:
        crawl(tmp_path, site.url(), depth=1)
        assert documents(tmp_path, site) == {"/", "/b", "/c", "/d"}
        assert "Nothing to fetch" in crawl(tmp_path, site.url(), depth=1)
        crawl(tmp_path, site.url(), "--refresh", depth=1)
        assert documents(tmp_path, site) == {"/", "/b", "/c", "/d"}


def test_cookies_cause_no_request_to_anyone_else(tmp_path):
    pages = {"http://a.example/": Reply(page("/"), headers={"Set-Cookie": "a=1"})}
    with serve(pages) as site:
        env = through(site) | {"TLDEXTRACT_CACHE": str(tmp_path / "cache")}
        crawl(tmp_path / "corpus", *pages, env=env)
    assert site.fetched == ["http://a.example/robots.txt", "http://a.example/"]


def test_redirects_that_lead_nowhere_are_recorded(tmp_path):
    pages = {
        "/": page("/", "/self", "/ping", "/endless?0", "/file", "/empty", "/broken"),
        "/self": redirect("/self"),
        "/ping": redirect("/pong"),
        "/pong": redirect("/ping"),
        "/endless": lambda request: redirect(f"/endless?{int(request.path[9:]) + 1}"),
        "/file": redirect(f"file://{tmp_path}/local.html"),
        "/empty": Reply("", 302),
        "/broken": redirect("http://[/"),
    }
    with serve(pages) as site:
        crawl(tmp_path, site.url())
        assert "Nothing to fetch" in crawl(tmp_path, site.url())
    assert reasons_in(tmp_path, site) == {
        **dict.fromkeys(["/self", "/pong", "/endless?21"], reasons.REDIRECT_LOOP),
        **dict.fromkeys(["/file", "/empty", "/broken"], reasons.BAD_REDIRECT),
    }


@pytest.mark.parametrize(("wall", "status"), [("/zustimmung?url={}", 302), ("/willkommen", 301)])
def test_a_wall_is_not_indexed_and_the_users_cookie_opens_it(tmp_path, wall, status):
    pages = {"/": page("/", *ARTICLES), "/zustimmung": CONSENT, "/willkommen": CONSENT}
    for path in ARTICLES:
        pages[path] = needs_cookie("ok=1", page(path), redirect(wall.format(path), status))
    with serve(pages) as site:
        said = crawl(tmp_path, site.url())
        assert "wants consent" in said and "KEYWD_HEADERS" in said
        assert documents(tmp_path, site) == {"/"}
        assert {reasons_in(tmp_path, site)[path] for path in ARTICLES} == {reasons.WALL}
        crawl(tmp_path, site.url(), KEYWD_HEADERS="Cookie: ok=1")
        assert documents(tmp_path, site) == {"/", *ARTICLES}
        assert not reasons_in(tmp_path)


def test_seeds_that_all_lead_to_one_wall_give_no_corpus(tmp_path):
    with serve(dict.fromkeys(ARTICLES, redirect("/willkommen")) | {"/willkommen": CONSENT}) as site:
        assert "wants consent" in crawl(tmp_path, *map(site.url, ARTICLES), expect=1)
    assert not documents(tmp_path)


def test_a_seed_does_not_make_another_hosts_login_page_its_site(tmp_path):
    with serve({"/login": CONSENT}) as other, serve({"/": redirect(other.url("/login"))}) as site:
        assert "wants consent" in crawl(tmp_path, site.url(), expect=1)
    assert not other.requests


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("https://a.example/consent-a-?targetUrl=https%3A%2F%2Fa.example%2Fartikel", True),
        ("https://a.example/sonstiges/zustimmung/auswahl.html", True),
        ("https://consent.b.example/collect", True),
        ("https://a.example/wp-login.php", True),
        ("https://a.example/politik/zustimmung-zum-haushalt", False),
        ("https://a.example/index.php?page=/artikel", False),
        ("https://a.example/author/", False),
    ],
)
def test_a_gate_is_known_by_its_name_or_its_way_back(target, expected):
    assert is_gate("https://a.example/artikel", target) == expected
