from pathlib import PurePosixPath, PureWindowsPath
from urllib.parse import urljoin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from w3lib.url import safe_url_string

from keywd_scrapy.read import urls
from keywd_scrapy.read.urls import MAX_URL_LENGTH, file_url, normalise, site_of

BASE = "https://bote.test/politik/rat.html?seite=2"
PIECES = [
    *"/.?&=#%;:@ \\|[]'\"<^{äa,\t\ud800",
    "..",
    "%2e",
    "%2F",
    "%c3",
    "utm_a=1",
    ";jsessionid=",
]


@pytest.mark.parametrize(
    ("link", "url"),
    [
        ("HTTP://Bote.TEST:80", "http://bote.test/"),
        ("https://bote.test:443/A#oben", "https://bote.test/A"),
        ("https://bote.test:80/", "https://bote.test:80/"),
        ("http://ich:geheim@bote.test/", "http://bote.test/"),
        ("http://[0:0::1]:8080/", "http://[::1]:8080/"),
        ("http://München.test/", "http://xn--mnchen-3ya.test/"),
        ("http://straße.test/", "http://xn--strae-oqa.test/"),
        ("//andere.test/a", "https://andere.test/a"),
        ("../../sport/./a/../", "https://bote.test/sport/"),
        ("/a/%2e%2E/b", "https://bote.test/b"),
        ("\\sport\\a", "https://bote.test/sport/a"),
        (" /gr\nüße du ", "https://bote.test/gr%C3%BC%C3%9Fe%20du"),
        (f"/a?sid={'4f' * 16}&force_sid=x&sid=7", "https://bote.test/a?sid=7"),
        ("/%7eich/%c3%bc%2f100%", "https://bote.test/~ich/%C3%BC%2F100%25"),
        ("/a?utm_source=x&id=1&fbclid=y", "https://bote.test/a?id=1"),
        ("/a;JSESSIONID=1F.n2?wt_mc=rss", "https://bote.test/a"),
        ("/a?pk_campaign=x&pk_id=1&_=1709632800123", "https://bote.test/a?pk_id=1"),
        ("/a?session_id=17&CFID=4711815&CFTOKEN=9a", "https://bote.test/a?session_id=17"),
        ("/a?sid=ratssitzung-2024-haushalt", "https://bote.test/a?sid=ratssitzung-2024-haushalt"),
        *(
            (f"/a{name}=k3j9x0q2m8v7c1z5b4n6l0p9", "https://bote.test/a")
            for name in ("?session_id", "?sessionid", "?CFID", "?zenid", ";sid", "?nonce")
        ),
        ("/a?sessionid=Qx-vTnKe_rLmWa-pZuYh", "https://bote.test/a"),
        ("?seite=3", "https://bote.test/politik/rat.html?seite=3"),
        ("#oben", BASE),
    ],
)
def test_a_link_gets_its_one_spelling(link, url):
    assert normalise(link, BASE) == url


@pytest.mark.parametrize(
    "path",
    [
        "/0,1518,77,00.html",
        "/index.html",
        "/a//b",
        "/%DCber?x=%DC",
        "/?b=2&a=1",
        "/?a&b=",
        "/?q=a+b",
    ],
)
def test_what_may_matter_to_the_server_stays(path):
    assert normalise(path, BASE) == "https://bote.test" + path


@pytest.mark.parametrize(
    "link",
    [
        "javascript:alert(1)",
        " Java\nScript:alert(1)",
        "mailto:a@bote.test",
        "file://bote.test/etc/passwd",
        "http://",
        "http://[kaputt/",
        "http://bote.test:99999/",
        "http://bo te.test/",
        "/" + "a" * MAX_URL_LENGTH,
        "/" + "ä" * (MAX_URL_LENGTH // 2),
    ],
)
def test_what_cannot_be_fetched_is_refused(link):
    assert normalise(link, BASE) is None


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_a_result_is_its_own_normal_form_and_scrapy_sends_it_as_it_is(link):
    if url := normalise(link, BASE):
        assert normalise(url) == url == safe_url_string(url)


@given(st.lists(st.sampled_from(["a", "b.html", ".", ".."]), min_size=1).map("/".join))
def test_relative_links_resolve_as_in_the_standard_library(link):
    assert normalise(link, BASE) == urljoin(BASE, link)


def test_a_link_between_files_is_spelled_as_the_file_is():
    page = PurePosixPath("/Meine Seiten/a/index.html").as_uri()
    target = PurePosixPath("/Meine Seiten/Grüße (1,2).html").as_uri()
    assert file_url("../Gr%c3%bcße (1,2).html?x=1#oben", page) == target
    assert file_url("//server/a.html", page) is None
    assert file_url("a.html", BASE) is None


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://WWW.Bote.test:443/a", "bote.test"),
        ("http://ich@127.0.0.1:8000/", "127.0.0.1:8000"),
        ("file:///a/b.html", ""),
        ("doc-17", ""),
        ("http://[kaputt", ""),
    ],
)
def test_site_of(url, site):
    assert site_of(url) == site


@pytest.mark.parametrize(
    ("folder", "link", "target"),
    [
        ("C:/Meine Bücher", "b.html", "C:/Meine Bücher/b.html"),
        ("C:/Meine Bücher", "..\\..\\b.html", "C:/b.html"),
        ("C:/Meine Bücher", "/b.html", "C:/b.html"),
        ("C:/Meine Bücher", "file:///D:/Grüße.html", "D:/Grüße.html"),
        ("C:/Meine Bücher", "D:\\b.html", "D:/b.html"),
        ("//server/share/a", "../b.html", "//server/share/b.html"),
    ],
)
def test_links_between_files_on_windows(folder, link, target):
    page = PureWindowsPath(folder, "a.html").as_uri()
    assert file_url(link, page) == PureWindowsPath(target).as_uri()


PIECES = ["/", "//", ".", "..", "a", "B", ":", "?", "&", "=", "%2F", "%41", "%", "'", ";", "_", "@"]
PIECES += ["utm_source=x", "https://a.test", "http://b.test/", "http:", "#", "mailto:"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=6).map("".join),
    st.sampled_from(["https://a.test/d/p?q=1", "http://127.0.0.1:8000", "file:///d/p", ""]),
)
def test_the_quick_ways_agree_with_taking_a_link_apart(link, base):
    slow = urls._respell(urls._join(urls._trim(link), base))
    assert normalise(link, base) == slow
    assert urls.normal_forms([link], base).get(link, slow) == slow
