import gzip
import json

import pytest

from keywd_scrapy.read.page import Entry, ListingKind, Page, UnreadablePage
from keywd_scrapy.read.readers import feeds, listings, sitemaps, subscriptions
from keywd_scrapy.read.readers.listings import read_listing

URL = "https://a.test/neu/liste"
WHEN = "2024-03-05T10:00:00+01:00"
ENTRY = Entry(
    "https://a.test/a",
    "Öl & Gas",
    WHEN,
    None,
    ("Eva Roth",),
    "Politik",
    "Es wird teuer.",
    ("Politik",),
)
RSS = """<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Bote</title>
<item><title>Öl &amp; Gas</title><link>https://a.test/a?utm_source=rss</link>
<pubDate>Tue, 05 Mar 2024 10:00:00 +0100</pubDate><dc:creator>Von Eva Roth</dc:creator>
<category>Politik</category>
<description><![CDATA[<p>Es wird <b>teuer</b>.</p>]]></description></item>
<item><title>Ohne Adresse</title><guid isPermaLink="false">17</guid></item></channel></rss>"""
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><author><name>Eva Roth</name></author>
<entry><title>Öl &amp; Gas</title><link rel="enclosure" href="/a.mp3"/><link href="../a"/>
<id>tag:a.test,2024:1</id><published>{WHEN}</published><category term="Politik"/>
<summary>Es wird teuer.</summary></entry></feed>"""
ITEM = {"url": "/a", "title": "Öl & Gas", "date_published": WHEN, "summary": "Es wird teuer."}
JSON = json.dumps(
    {
        "version": "https://jsonfeed.org/version/1.1",
        "items": [ITEM | {"authors": [{"name": "Eva Roth"}], "tags": ["Politik"]}, 7, {"url": 7}],
    }
)


def urlset(*entries):
    head = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    return head + "".join(f"<url>{entry}</url>" for entry in entries) + "</urlset>"


def urls(text):
    return [entry.url for entry in read_listing(URL, text.encode()).entries]


@pytest.mark.parametrize(
    "body",
    [
        RSS.encode(),
        RSS.replace("&amp;", "&").encode(),
        RSS.replace("Öl", "&Ouml;l").encode(),
        RSS.replace(
            "dc:creator>Von Eva Roth</dc:creator", "author>e@a.test (Eva Roth)</author"
        ).encode(),
        RSS.replace("link>", "guid>").encode(),
        f'\n <?xml version="1.0"?>\n<!-- neu --><?xml-stylesheet href="a"?>{RSS}'.encode(
            "utf-8-sig"
        ),
        f'<?xml version="1.0" encoding="ISO-8859-1"?>{RSS}'.encode("latin-1"),
        RSS.encode("utf-16"),
        ATOM.encode(),
        JSON.encode(),
        gzip.compress(JSON.encode("utf-8-sig")),
    ],
    ids=range(11),
)
def test_a_feed_is_known_by_its_content(body):
    assert read_listing(URL, body, "text/html") == (ListingKind.FEED, (ENTRY,))


@pytest.mark.parametrize(
    ("author", "names"),
    [
        ("eva@bote.berlin (Eva Roth)", ("Eva Roth",)),
        ("Eva Roth &lt;eva@bote.example&gt;", ("Eva Roth",)),
        ("eva@bote.online", ()),
    ],
)
def test_no_part_of_an_address_stays_in_an_authors_name(author, names):
    body = RSS.replace("dc:creator>Von Eva Roth</dc:creator", f"author>{author}</author")
    assert read_listing(URL, body.encode()).entries[0].authors == names


def test_the_start_of_unix_time_is_no_date():
    feed = RSS.replace("Tue, 05 Mar 2024", "Thu, 01 Jan 1970")
    for body in (feed, urlset("<loc>/a</loc><lastmod>1970-01-01</lastmod>")):
        entry = read_listing(URL, body.encode()).entries[0]
        assert (entry.published, entry.modified) == (None, None)


def test_rss_1():
    feed = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel/>
    <item><link>https://a.test/a</link><dc:date>2024-03-05</dc:date></item></rdf:RDF>"""
    assert read_listing(URL, feed.encode()).entries[0][:3] == ("https://a.test/a", "", "2024-03-05")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<!doctype html><p><rss>",
        "<svg/>",
        '{"items": []}',
        "https://a.test/ ist neu",
        "<feedback>",
    ],
)
def test_anything_else_is_no_listing(text):
    assert read_listing(URL, text.encode()) is None


def test_a_news_sitemap():
    news = f"""<loc> https://a.test/a?b=1&c=2 </loc><lastmod>2024-04</lastmod>
    <image:image><image:loc>https://a.test/a.jpg</image:loc><image:title>Bild</image:title></image:image>
    <n:news><n:publication_date>{WHEN}</n:publication_date><n:title>Öl</n:title></n:news>"""
    body = gzip.compress((urlset(news, "<loc>mailto:a@a.test</loc>", "") + "0.2 s").encode())
    entry = Entry("https://a.test/a?b=1&c=2", "Öl", WHEN, "2024-04")
    assert read_listing(URL, body) == (ListingKind.SITEMAP, (entry,))


def test_a_sitemap_index():
    index = b"<sitemapindex><sitemap><loc>/1.xml.gz</loc></sitemap></sitemapindex>"
    assert read_listing(URL, index) == (
        ListingKind.SITEMAP_INDEX,
        (Entry("https://a.test/1.xml.gz"),),
    )


def test_a_sitemap_in_plain_text():
    text = "\ufeff\r\nhttps://a.test/a \r\n\r\n https://a.test/b\r\nhttps://a.test/a"
    assert urls(text) == ["https://a.test/a", "https://a.test/b"]


def test_no_entity_is_loaded_or_expanded(tmp_path):
    (tmp_path / "file").write_text("inhalt")
    dtd = f'<!DOCTYPE x [<!ENTITY a "inhalt"><!ENTITY b SYSTEM "{(tmp_path / "file").as_uri()}">]>'
    assert urls(dtd + urlset("<loc>/&a;</loc>", "<loc>/&b;</loc>", "<loc>/c</loc>")) == [
        "https://a.test/c"
    ]
    feed = read_listing(URL, (dtd + RSS.replace("Öl", "&a;&b;")).encode())
    assert feed.entries[0].title == "&a;&b; & Gas"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (urlset("<loc>/a</loc>")[:-5].encode(), "broken sitemap"),
        (urlset("<a>" * 30).encode(), "nested deeper"),
        (gzip.compress(urlset().encode())[:-12], "broken gzip"),
        (RSS[:-20].encode(), "broken feed"),
        (JSON[:-5].encode(), "broken feed"),
    ],
    ids=range(5),
)
def test_a_part_never_passes_for_the_whole(body, reason):
    with pytest.raises(UnreadablePage, match=reason):
        read_listing(URL, body)


@pytest.mark.parametrize(
    ("module", "limit", "text"),
    [
        (listings, "MAX_BYTES", urlset()),
        (listings, "MAX_FEED_CHARACTERS", RSS),
        (feeds, "MAX_ENTRIES", RSS),
        (feeds, "MAX_ENTRIES", JSON),
        (feeds, "MAX_TAGS", RSS),
        (sitemaps, "MAX_ENTRIES", urlset("", "")),
        (sitemaps, "MAX_ENTRIES", "https://a.test/a\nhttps://a.test/b"),
    ],
    ids=range(7),
)
def test_limits(monkeypatch, module, limit, text):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(UnreadablePage, match="more than"):
        read_listing(URL, gzip.compress(text.encode()))


def test_an_entry_fills_in_what_the_page_lacks():
    page = Page(ENTRY.url, title="Eigener Titel", published="2024-03-05")
    page.edit("section", None)
    page.fill_in(ENTRY)
    assert (page.title, page.published, page.authors) == ("Eigener Titel", WHEN, ["Eva Roth"])
    assert page.section is None
    page.fill_in(ENTRY._replace(published="2025-01-01"))
    assert page.published == WHEN


def rss(item, before=""):
    xml = f'<?xml version="1.0"?><rss version="2.0"><channel><item>{item}</item></channel></rss>'
    return read_listing(URL, (before + xml).encode(), "text/html").entries


@pytest.mark.parametrize(
    "warning",
    ["<br />\n<b>Warning</b>: No x in <b>a.php</b><br />\n", "\nDeprecated: f() in a.php\n"],
)
def test_a_feed_may_follow_a_warning(warning):
    assert [entry.url for entry in rss("<link>/a</link>", warning)] == ["https://a.test/a"]


def test_a_page_that_shows_a_feed_is_none():
    assert read_listing(URL, b'<p><html><pre><rss version="2.0"></rss>', "text/html") is None


def test_a_category_that_says_nothing_is_no_section_or_tag():
    categories = "".join(f"<category>{x}</category>" for x in ("Allgemein", "Bau", "Hafen"))
    (entry,) = rss(f"<link>/a</link>{categories}")
    assert (entry.section, entry.tags) == ("Bau", ("Bau", "Hafen"))


def test_a_summary_has_no_markup():
    summary = '<style>p{}</style><section class="a"><blockquote>Es <mark>wird</mark></blockquote>'
    summary += f'teuer. <!-- more --><video src="{"x" * 20_000}">'
    (entry,) = rss(f"<link>/a</link><description><![CDATA[{summary}]]></description>")
    assert entry.description == "Es wird teuer."


@pytest.mark.parametrize("guid", ["<guid>4711</guid>", '<guid isPermaLink="true">4711</guid>'])
def test_a_guid_that_is_no_address_is_no_link(guid):
    assert rss(guid) == ()
    assert [entry.url for entry in rss(f"{guid}<link>/a</link>")] == ["https://a.test/a"]


@pytest.mark.parametrize(
    ("item", "urls"),
    [
        ("<link></link><guid>https://a.test/g</guid>", ["https://a.test/g"]),
        ('<guid isPermaLink="false">https://a.test/g</guid>', ["https://a.test/g"]),
        ("<guid>https://a.test/?p=1</guid><link>/l</link>", ["https://a.test/l"]),
        ('<guid>123</guid><enclosure url="https://a.test/a.mp3"/>', []),
    ],
)
def test_an_entry_without_a_link_has_its_id_if_that_is_an_address(item, urls):
    feed = f'<rss version="2.0"><channel><item>{item}</item></channel></rss>'
    assert [entry.url for entry in feeds.xml_entries(feed, URL)] == urls


def test_a_feed_readers_own_lists_are_no_subscriptions(caplog):
    opml = "".join(f'<outline xmlUrl="{url}"/>' for url in ("vfolder", URL, "query:Neu:unread"))
    assert subscriptions.opml_feeds(opml) == [URL]
    assert "vfolder, query:Neu:unread" in caplog.text
