import pytest

from keywd_scrapy.read import readers
from keywd_scrapy.read.markup.links import MAX_ANCHOR_LENGTH
from keywd_scrapy.read.page import Link, Page, links_of
from tests.support.corpora import parse_html

SITE = "https://bote.test"


def read(html, url=f"{SITE}/politik/rat.html"):
    return parse_html(html, url)


def links(html, **options):
    return links_of(read(html, **options).links)


def targets(html, **options):
    return [link.url.removeprefix(SITE) for link in links(html, **options)]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            '<a href="a.html">a</a><a href="/wiki/Node.js">b</a>',
            ["/politik/a.html", "/wiki/Node.js"],
        ),
        (f'<a href="a">a</a><!--{"x" * 5000}--><base href="../sport/">', ["/sport/a"]),
        ('<html><body></body></html><a href="/spät">a</a>', ["/sp%C3%A4t"]),
        ('<map><area href="/a"></map><iframe src="/b"></iframe>', ["/a", "/b"]),
        ('<frameset><frame src="/a"></frameset>', ["/a"]),
        ("""<meta http-equiv="Refresh" content="0; URL='/neu'">""", ["/neu"]),
        ('<meta http-equiv="refresh" content="5;/neu">', ["/neu"]),
        ('<meta http-equiv="refresh" content="60">', []),
        ('<meta http-equiv="refresh" content="60; url=rat.html">', []),
        ('<noscript><meta http-equiv="refresh" content="0; url=/ohne"></noscript>', []),
        ('<a href="#oben">a</a><a href="">b</a><a href>c</a><a href="rat.html#x">d</a>', []),
        ('<a href="javascript:x()">a</a><a href="file://bote.test/etc/passwd">b</a>', []),
        ('<base href="file:///etc/"><a href="passwd">a</a>', ["/politik/passwd"]),
    ],
)
def test_which_links_a_page_has(html, expected):
    assert targets(html) == expected


def test_links_between_files():
    html = '<a href="../b c.html">a</a><a href="https://andere.test/">b</a>'
    assert targets(html, url="file:///x/a/i.html") == [
        "file:///x/b%20c.html",
        "https://andere.test/",
    ]


def test_a_target_stands_once_with_its_longest_anchor():
    html = """<a href="/a" rel="nofollow">mehr</a> <a href="/a#x">Der <b>Rat</b> tagt</a>
        <a href="/b" rel="ugc NoFollow"><img alt="Ein Bild"></a>
        <a href="/c"><style>a{}</style><h3>Titel</h3><p>Text</p></a>"""
    assert links(html) == (
        Link(f"{SITE}/a", "Der Rat tagt"),
        Link(f"{SITE}/b", "Ein Bild", follow=False),
        Link(f"{SITE}/c", "Titel Text"),
    )


@pytest.mark.parametrize(
    ("markup", "anchor"),
    [
        ("<span>Haushalt</span><span>Rat tagt</span>", "Haushalt Rat tagt"),
        ("<strong>Zurück</strong>9.8. Dienste", "Zurück 9.8. Dienste"),
        ("<b>W</b>ärme ohne CO<sub>2</sub>", "Wärme ohne CO2"),
    ],
)
def test_the_parts_of_an_anchor_are_set_apart_where_a_new_one_begins(markup, anchor):
    assert links(f'<a href="/a">{markup}</a>')[0].anchor == anchor


def test_anchors_are_cut():
    assert links(f'<a href="/a">{"x" * 9000}</a>')[0].anchor == "x" * MAX_ANCHOR_LENGTH


@pytest.mark.parametrize(
    ("name", "content", "noindex", "follow"),
    [
        ("robots", "noindex,follow", True, True),
        ("ROBOTS", "NoFollow", False, False),
        ("keywd", "none", True, False),
        ("robots", "index, max-image-preview: none", False, True),
        ("googlebot", "none", False, True),
    ],
)
def test_meta_robots(name, content, noindex, follow):
    page = read(f'<meta name="{name}" content="{content}"><a href="/a">a</a>')
    assert (page.noindex, links_of(page.links)[0].follow) == (noindex, follow)


def test_canonical():
    assert read('<link rel="Canonical" href="../a?utm_source=x">').canonical == f"{SITE}/a"
    assert read('<link rel="canonical" href="javascript:x()">').canonical is None
    assert read("<p>Text").canonical is None


@pytest.mark.parametrize(
    ("path", "believed"),
    [("/a/seite-2", False), ("/a?page=12", False), ("/a?page=1", True), ("/homepage-2", True)],
)
def test_a_later_page_is_no_copy_of_the_first(path, believed):
    page = read('<link rel="canonical" href="/a">', url=SITE + path)
    assert page.canonical == (f"{SITE}/a" if believed else None)


@pytest.mark.parametrize(
    ("encoding", "query", "sent"),
    [
        ("windows-1252", "Köln", "K%F6ln"),
        ("iso-8859-1", "&#20013;", "%26%2320013%3B"),
        ("gbk", "北京", "%B1%B1%BE%A9"),
        ("utf-16", "Köln", "K%C3%B6ln"),
    ],
)
def test_a_query_is_in_the_encoding_of_its_page(encoding, query, sent):
    body = f'<a href="/&uuml;?q={query}">a</a>'.encode(encoding)
    page = readers.read(Page.received(SITE, body, f"text/html; charset={encoding}"))
    assert page.links[0]["url"] == f"{SITE}/%C3%BC?q={sent}"


@pytest.mark.parametrize(
    ("rules", "noindex", "follow"),
    [
        ("max-image-preview: none", False, True),
        ("max-snippet:-1, max-image-preview:none, noindex", True, True),
        ("noindex; nofollow", True, False),
        ("unavailable_after: 25 Jun 2030 15:00:00 PST, nofollow", False, False),
        ("NONE", True, False),
    ],
)
def test_header_and_meta_tag_are_read_alike(rules, noindex, follow):
    link = '<a href="/a">a</a>'
    tagged = read(f'<meta name="robots" content="{rules}">{link}')
    for page in (tagged, parse_html(link, robots_tag=rules)):
        assert (page.noindex, links_of(page.links)[0].follow) == (noindex, follow)


@pytest.mark.parametrize(
    ("content", "target"),
    [
        ("0; url=/de/", f"{SITE}/de/"),
        ("0.5;/de/", f"{SITE}/de/"),
        ("30; url=/de/", None),
        ("0; rat.html", None),
    ],
)
def test_an_immediate_refresh_is_a_redirect(content, target):
    assert read(f'<meta http-equiv="refresh" content="{content}">').redirect == target


@pytest.mark.parametrize(
    ("html", "header", "canonical"),
    [
        ("<p>Text", '</s.css>; rel=preload, </a>; title="a, b"; REL="Canonical"', "/a"),
        ('<link rel="canonical" href="/b">', "</a>; rel=canonical", "/b"),
        ('<p>Text<link rel="canonical" href="/b">', "", None),
    ],
)
def test_a_canonical_link_counts_in_the_head_or_a_header(html, header, canonical):
    page = readers.read(Page.received(f"{SITE}/x", html.encode(), link=header))
    assert page.canonical == (canonical and SITE + canonical)


def test_language_versions_are_links_and_facts():
    html = "".join(f'<link rel="alternate" hreflang="{x}" href="/{x}">' for x in ("de", "de-AT"))
    header = '</fr>; rel="alternate"; hreflang="fr"'
    page = readers.read(Page.received(f"{SITE}/de", html.encode(), link=header))
    assert [link["url"] for link in page.links] == [f"{SITE}/de-AT", f"{SITE}/fr"]
    assert page.facts.alternates == [(x, f"{SITE}/{x}") for x in ("de", "de-AT", "fr")]


def test_a_mail_address_that_cloudflare_rewrote_is_no_link():
    page = read('<a href="/cdn-cgi/l/email-protection#4223">Post</a>')
    assert (page.links, page.facts.fragments) == ([], {})


def test_a_block_has_the_targets_of_its_links():
    text = "Es gilt die Ordnung, die der Rat im März beschlossen hat"
    page = read(
        f'<h1>Rat</h1><h2>Preise</h2><p>{text}: <a href="/a">hier</a><a href="#x">.</a><table>'
        '<tr><th>Art<th>Preis<tr><td><a href="/b">Hund</a><td>90 Euro</table>'
    )
    assert [(b.text, b.links, b.is_heading, b.is_row) for b in page.blocks] == [
        ("Preise", (), True, False),
        (f"{text}: hier.", (f"{SITE}/a",), False, False),
        ("Art | Preis", (), False, True),
        ("Hund | 90 Euro", (f"{SITE}/b",), False, True),
    ]
