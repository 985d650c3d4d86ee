import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keywd_scrapy.read.authors import MAX_AUTHORS, author_names
from keywd_scrapy.read.markup.statements import MAX_NODES
from keywd_scrapy.read.page import Entry
from tests.support.corpora import parse_html, prose

DAY = "2024-03-05"
WHEN = f"{DAY}T10:00:00+01:00"
TEXT = "".join(f"<p>{prose(seed, 3)}</p>" for seed in range(3))
TEASERS = "".join(
    f'<div><h3><a href="/{n}">Eine ganz andere Meldung</a></h3><p class="author">Von Udo Fremd'
    '<p><time datetime="2020-01-01">1.1.2020</time></div>'
    for n in range(3)
)
# Every page has the dates and names that must never be taken.
PAGE = """<html lang="{lang}"><title>Der Rat tagt</title>{head}<body>
<header><a href="/">Bote</a><a href="/politik/">Politik</a>
<span class="date">Dienstag, 29.12.2026</span></header>
<main><article><h1>Der Rat tagt</h1>{top}{text}{end}</article><div>{teasers}</div>
<div id="comments"><p class="comment-author">Von Uwe Leser
<p><time datetime="2025-01-01">1.1.2025</time></div>
</main><footer>© 2026 Bote. Stand: 1.12.2026</footer>"""


def read(top="", head="", end="", url="https://bote.test/rat", lang="de"):
    return parse_html(PAGE.format(text=TEXT, teasers=TEASERS, **locals()), url)


@pytest.mark.parametrize(
    "top",
    [
        "<div>{day}</div><nav>{menu}</nav>",
        "<div><span>{day}</span> {menu}</div>",
        '<div><span class="date">{day}</span></div><ul><li>{menu}</ul>',
    ],
)
def test_the_days_date_above_an_unmarked_menu_is_not_the_articles(top):
    menu = " ".join(f'<a href="/{name}">{name}</a>' for name in ("Start", "Politik", "Sport"))
    head = top.format(day="Dienstag, 29. Dezember 2026", menu=menu)
    assert parse_html(f"{head}<div><h1>Der Rat tagt</h1>{TEXT}</div>").published is None
    assert parse_html(f"{head}<div><p>5.3.2024<h1>Der Rat tagt</h1>{TEXT}</div>").published == DAY


@pytest.mark.parametrize("box", ["aside", "div", "section"])
def test_a_single_teaser_beside_the_article_gives_no_date_or_author(box):
    teaser = '<h3><a href="/b">Der Hafen wächst weiter</a></h3><p>Von Udo Fremd'
    teaser += '<p><time datetime="2020-01-01">1.1.2020</time>'
    html = f"<main><article><h1>Der Rat tagt</h1>{TEXT}</article><{box}>{teaser}</{box}></main>"
    page = parse_html(html, "https://bote.test/rat")
    assert (page.published, list(page.authors)) == (None, [])


SPORT = '<a href="/categories/sport/">Sport</a>'
TAG_LINKS = "".join(f'<a href="/tags/{t}/">{t}</a> ' for t in ("Handball", "Oberliga", "Derby"))


def test_a_category_may_stand_in_a_long_line_above_the_text():
    facts = "Veröffentlicht am 5. März 2024, aktualisiert am 6. März 2024, Eva Roth"
    line = f'<div class="meta">{facts} {SPORT} 2 Minuten Lesezeit (etwa 280 Wörter)</div>'
    assert read(line).section == "Sport"


def test_a_box_of_a_category_and_tags_is_no_teaser():
    other = '<div><p><a href="/b">Der Hafen wächst weiter</a><p><a href="/b">Weiter</a></div>'
    page = read(end=f'<div class="meta"><p>{SPORT}<p>{TAG_LINKS}</div>{other}')
    assert (page.section, len(page.tags)) == ("Sport", 3)


def test_the_link_to_all_categories_is_none():
    count = '<div class="categories"><a href="/categories"><b>6</b> Kategorien</a></div>'
    assert read(count).section is None


def test_breadcrumbs_may_lead_to_the_start_page_twice():
    trail = f'<div id="breadcrumb"><a href="/">Start</a> <a href="/">Blog</a> {SPORT}</div>'
    assert parse_html(f"{trail}<p>{'Menü<p>' * 6}<h1>Der Rat tagt</h1>{TEXT}").section == "Sport"


def test_tags_may_stand_in_a_row_of_the_articles_footer():
    page = read(end=f'<footer><div class="footer-tags"><b>Tags:</b> {TAG_LINKS}</div></footer>')
    assert list(page.tags) == ["Handball", "Oberliga", "Derby"]


def test_a_chinese_byline_may_follow_the_day_and_names_no_editor():
    page = read("<p>发布时间：2024年03月05日 记者 李四 王五 责任编辑：赵六</p>", lang="zh")
    assert (page.published, list(page.authors)) == (DAY, ["李四", "王五"])


def data(*nodes, **article):
    graph = [*nodes, {"@type": "NewsArticle", **article}]
    return f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


@pytest.mark.parametrize(
    "top",
    [
        "",
        "<p>Am 5. März 2024 hat der Rat über den Haushalt beraten.</p>",
        "<p>Anmeldung bis 5.3.2024</p>",
        "<p>Nächste Sitzung: 5. März 2024</p>",
        "<p>Date limite : 5 mars 2024</p><p>截止日期：2024年3月5日</p>",
        "<h2>Konzert am 5. März 2024</h2>",
        '<ul><li><a href="/b">Der Hafen wächst</a> <time datetime="2024-03-05">5.3.</time></ul>',
        "<p>Von Symbolleisten</p><h2>Autor</h2><p>Fügt Vornamen, Titel oder beides als Feld ein.",
        '<p>Das Fest findet diesmal am <time datetime="2024-03-05">5. März</time> statt.</p>',
        "<p>Von Berlin nach Paris</p><p>Von Anfang an war alles anders.</p>",
        '<figure><figcaption><span class="author">Ute Bild</span> 5.3.2024</figcaption></figure>',
        meta("article:published_time", "1970-01-01T00:00:00Z") + meta("author", "admin"),
    ],
)
def test_unknown_is_null(top):
    page = read(top)
    assert (page.published, page.modified, page.authors) == (None, None, [])
    assert (page.section, page.description, page.media_type) == (None, None, "text/html")


@pytest.mark.parametrize(
    "frame",
    [
        '<div class="topbar">Dienstag, 29. Dezember 2026</div><div>{}</div>',
        '<div><span class="date">29.12.2026</span></div><main>{}</main>',
        '<div id="inhalt">{}</div><div>Letzte Änderung: 29.12.2026</div>',
    ],
)
def test_the_date_in_the_frame_of_a_site_is_not_the_pages(frame):
    assert parse_html(frame.format(f"<h1>Der Rat tagt</h1>{TEXT}")).published is None


@pytest.mark.parametrize(
    "frame",
    [
        "<header>{time}</header><main>{article}</main>",
        '<main>{article}<div id="comments">{time}</div></main>',
        '<main>{article}<p>{time} <a href="/b">Der Hafen wächst weiter</a></p></main>',
    ],
)
def test_the_only_time_of_a_page_may_be_anothers(frame):
    time = '<time datetime="2020-01-01">1.1.2020</time>'
    html = frame.format(time=time, article=f"<h1>Der Rat tagt</h1>{TEXT}")
    assert parse_html(html, "https://bote.test/rat").published is None


def test_the_headline_is_no_part_of_the_time_below_it():
    time = f'<time datetime="{DAY}">gestern</time>'
    assert parse_html(f"<article><h1>Rat tagt bis Mitternacht</h1>{time}{TEXT}").published == DAY


def test_a_front_has_not_the_date_of_a_teaser():
    page = parse_html(f"<title>Politik</title><main><h1>Politik</h1>{TEASERS}</main>")
    assert (page.kind, page.published, page.authors) == ("front", None, [])


@pytest.mark.parametrize(
    ("markup", "published"),
    [
        (data(datePublished=WHEN), WHEN),
        (data(datePublished=WHEN).replace('"}', '",}').replace(">{", ">//<![CDATA[\n{"), WHEN),
        (f'<meta property="article:published_time" content="{WHEN}">', WHEN),
        (meta("DCTERMS.issued", "5.3.2024"), DAY),
        (meta("date", DAY), DAY),
        (f'<meta itemprop="datePublished" content="{WHEN}">', WHEN),
        (f'<p>5.3.2024 <time datetime="{WHEN}">am Morgen</time>', WHEN),
        ('<span class="post-date">5 mars 2024</span>', DAY),
        ("<p>Veröffentlicht am 5. März 2024 um 10:00 Uhr", f"{DAY}T10:00"),
        ("<p>Pressemitteilung vom 05.03.2024", DAY),
        ("<p>Erlenfurt, den 5. März 2024", DAY),
        (f"<p>Erlenfurt, 5. März 2024 – {prose(7, 4)}", DAY),
        ("<p>Erschienen: 5.3.24", DAY),
        ("<p>Release date: 5 March 2024", DAY),
        ("<table><tr><th>Von<td>Eva Roth<tr><th>Veröffentlicht<td>5.3.2024</table>", DAY),
        ("<p>Publié le 05/03/24", DAY),
        ("<p>Published March 5, 2024", DAY),
        ("<p>Publié le 5 mars 2024 à 10h00", f"{DAY}T10:00"),
        ("<p>发布时间：2024年3月5日 来源：本站", DAY),
        ("<dl><dt>Datum<dd>5.3.2024</dl>", DAY),
        (meta("pubdate", "2024-03-04T23:30:00Z") + "<p>5.3.2024", DAY),
    ],
)
def test_published(markup, published):
    page = read(markup)
    assert (page.published, page.modified) == (published, None)


def test_microdata_of_the_head_is_the_pages_and_that_of_a_video_is_not():
    video = '<div itemscope itemtype="https://schema.org/VideoObject">{}</div>'
    tag = '<meta itemprop="datePublished" content="{}">'
    assert read(video.format(tag.format("2020-01-01")), tag.format(WHEN)).published == WHEN


@pytest.mark.parametrize(("lang", "day"), [("en-US", DAY), ("en-GB", "2024-05-03")])
def test_the_language_orders_day_and_month(lang, day):
    assert read("<p>03/05/2024", lang=lang).published == day


@pytest.mark.parametrize(
    ("path", "published"),
    [
        ("2024/03/05/rat", DAY),
        ("rat-20240305.html", DAY),
        ("2024/3/5/rat", DAY),
        ("2024/mar/05/rat", DAY),
        ("n1/2024/0305/c1001.html", DAY),
        ("2024/03/rat", "2024-03"),
        ("artikel/120240305", None),
        ("2024/13/45/rat", None),
    ],
)
def test_a_date_in_the_url(path, published):
    assert read(url=f"https://bote.test/{path}").published == published


@pytest.mark.parametrize(
    "markup",
    [
        data(datePublished=DAY, dateModified="2024-04-01"),
        "<p>5.3.2024, aktualisiert am 1.4.2024",
        f'<p>Updated <time datetime="2024-04-01">today</time><p><time datetime="{DAY}">then</time>',
        data(datePublished=DAY) + "<p>Mis à jour le 1er avril 2024",
    ],
)
def test_modified(markup):
    page = read(markup)
    assert (page.published, page.modified) == (DAY, "2024-04-01")


def test_a_change_stands_for_the_publication_only_where_readers_see_it():
    assert read(end="<p>Stand: 5.3.2024").published == DAY
    assert read(head=meta("article:modified_time", DAY)).published is None


@pytest.mark.parametrize(
    "markup",
    [
        data(author=[{"@type": "Person", "name": "Eva Roth"}, "Jan Beck"]),
        data({"@id": "#e", "name": "Eva Roth & Jan Beck"}, author={"@id": "#e"}),
        meta("author", "Eva Roth, Jan Beck") + meta("article:author", "https://a.test/eva"),
        meta("author", "Bote Verlag GmbH") + "<p>Von Eva Roth und Jan Beck, Berlin",
        '<p><a rel="author" href="/e">Eva Roth</a> <a rel="author" href="/j">Jan Beck</a>',
        '<div class="byline">By Eva Roth and Jan Beck, Staff Writers</div>',
        "<p>Dienstag, 5. März 2024 | Eva Roth und Jan Beck",
        "<p>Eva Roth, Jan Beck, 5.3.2024",
        "<p>By Eva Roth in London and Jan Beck in Paris",
        "<p>Article rédigé par Eva Roth et Jan Beck",
        "<p>Par Eva Roth et Jan Beck, le 5 mars 2024",
        "<p>5.3.2024 | Text: Dr. Eva Roth, Jan Beck | Fotos: Ute Bild",
        "<p>Veröffentlicht am 5. März 2024 von Eva Roth und Jan Beck",
    ],
)
def test_authors(markup):
    assert read(markup).authors == ["Eva Roth", "Jan Beck"]


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("Von unserer Korrespondentin Eva Roth", ["Eva Roth"]),
        ("Ein Kommentar von Eva von der Roth (dpa)", ["Eva von der Roth"]),
        ("Eva Roth, Leitende Redakteurin", ["Eva Roth"]),
        ("Eva Roth <eva@a.test>", ["Eva Roth"]),
        ("Roth, Eva", ["Eva Roth"]),
        ("Roth, Eva; Beck, Jan", ["Eva Roth", "Jan Beck"]),
        ("By Eva Roth March 5, 2024", ["Eva Roth"]),
        ("Eva Roth, Bad Homburg", ["Eva Roth"]),
        ("Eva Roth, Associated Press", ["Eva Roth"]),
        ("Erstellt: 5.3.2024", []),
        ("Posted on", []),
        ("Von Klaus Freitag, 5. März 2024", ["Klaus Freitag"]),
        ("新华社记者 王小明 通讯员 李华 点击：55", ["王小明", "李华"]),
        ("Vonda Byrne", ["Vonda Byrne"]),
        ("dpa/AFP", ["dpa", "AFP"]),
        ("作者：王小明 李华 来源：本站", ["王小明", "李华"]),
        ("https://a.test/eva", []),
    ],
)
def test_an_author_is_a_bare_name(byline, names):
    assert author_names([byline]) == names


@pytest.mark.parametrize("line", ["<b>2024-03-05</b><b>作者：王小明</b>", "（记者 王小明）"])
def test_a_chinese_byline_needs_no_space_before_it(line):
    assert read(f"<p>{line}</p>", lang="zh").authors == ["王小明"]


def test_a_place_beside_the_date_is_no_author():
    assert read("<p>Bad Homburg, 5.3.2024").authors == []


def test_a_chinese_date_line():
    page = read("<p>2024-03-05 10:00 来源：本站 作者：王小明", lang="zh")
    assert (page.published, page.authors) == (f"{DAY}T10:00", ["王小明"])


@pytest.mark.parametrize(
    "parts",
    [
        {"head": data(articleSection=["Politik", "Rathaus"])},
        {"head": meta("article:section", "politik")},
        {"top": '<nav class="breadcrumb"><a href="/">Start</a> <a href="/p">Politik</a></nav>'},
        {"top": '<a rel="category tag" href="/p">Politik</a>'},
        {"url": "https://bote.test/politik/rat"},
    ],
)
def test_section(parts):
    assert read(**parts).section == "Politik"


def test_values_are_clean_and_bounded():
    page = read(head=meta("og:description", "Öl &amp;amp;\n Gas" + " x" * 5000))
    assert (page.description[:10], len(page.description)) == ("Öl & Gas x", 1000)
    assert len(author_names(f"Eva {'a' * n}" for n in range(1, 50))) == MAX_AUTHORS
    assert read(head=data(*[{}] * MAX_NODES, datePublished=DAY)).published is None


KEYS = st.sampled_from("@id @type @graph name author item itemListElement headline".split())  # noqa: SIM905
LEAVES = st.sampled_from([None, 1, "", "Article", "BreadcrumbList", "\xad", "<p>", DAY])
VALUES = st.recursive(
    LEAVES, lambda v: st.lists(v, max_size=3) | st.dictionaries(KEYS, v), max_leaves=8
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(VALUES)
def test_any_json_ld_is_read(value):
    names = ("author", "headline", "datePublished", "articleSection", "description", "publisher")
    page = read(head=data(value, **dict.fromkeys(names, value)))
    assert page.published in (None, DAY)
    assert all(page.authors)
    assert "" not in (page.title, page.section, page.description)


@pytest.mark.parametrize(
    ("stated", "names"),
    [
        ("Bundesministerium für Wirtschaft und Klimaschutz", None),
        ("Deutsches Zentrum für Luft- und Raumfahrt", None),
        ("France 24", None),
        ("Roth, Eva Maria", ["Eva Maria Roth"]),
        ("Von Eva Roth", ["Eva Roth"]),
        ("Eva Roth, Berlin", ["Eva Roth"]),
        ("Eva Roth und Jan Beck", ["Eva Roth", "Jan Beck"]),
    ],
)
def test_a_stated_author_is_not_cut_up_like_a_byline(stated, names):
    for head in (meta("author", stated), data(author={"name": stated})):
        assert read(head=head).authors == (names or [stated])


@pytest.mark.parametrize(
    "node",
    [
        {"@type": "VideoObject", "name": "Ein Film", "uploadDate": DAY, "description": "Film"},
        {"@type": "Review", "name": "Gut", "datePublished": DAY, "author": "Uwe Leser"},
        {"@type": "NewsArticle", "headline": "Der Hafen", "url": "/b", "datePublished": DAY},
    ],
)
def test_json_ld_about_something_on_the_page_is_not_the_pages(node):
    script = '<script type="application/ld+json">{}</script>'
    page = read(head=script.format(json.dumps(node)))
    assert (page.title, page.published, page.authors) == ("Der Rat tagt", None, [])
    assert page.description is None
    own = node | {"headline": "Der Rat tagt"}
    assert read(head=script.format(json.dumps(own))).published == DAY


def test_an_id_may_name_a_nested_object():
    owner = {"@type": "WebSite", "creator": [{"@id": "#e", "name": "Eva Roth"}]}
    assert read(head=data(owner, author={"@id": "#e"})).authors == ["Eva Roth"]


@pytest.mark.parametrize("home", [[], [("Bote", "https://bote.test/")], [("Home", None)]])
def test_breadcrumbs_may_begin_with_the_section(home):
    steps = [*home, ("Kultur", "https://bote.test/kultur/"), ("Bühne", "https://bote.test/b/")]
    items = [{"name": name, "item": url} for name, url in steps]
    assert (
        read(head=data({"@type": "BreadcrumbList", "itemListElement": items})).section == "Kultur"
    )
    links = "".join(f'<a href="{url}">{name}</a>' for name, url in steps)
    assert read(f'<nav><ol class="breadcrumb">{links}</ol></nav>').section == "Kultur"


def test_a_link_behind_the_trails_end_gives_no_section():
    trail = (
        '<ul class="breadcrumbs"><li><a href="/">Start</a><li>{}<li><a href="/q">Quelltext</a></ul>'
    )
    assert read(trail.format(read().title)).section is None
    assert read(trail.format('<a href="/k">Kultur</a> ' + read().title)).section == "Kultur"


def test_tags_that_are_filed_under_categories_give_no_section():
    links = "".join(f'<a href="/categories/{n}/">{n}</a> ' for n in ("Verkehr", "Geld"))
    stated = "".join(f'<meta property="article:tag" content="{n}">' for n in ("Geld", "Verkehr"))
    assert read(end=f"<p>{links}</p>").section == "Verkehr"
    assert read(end=f"<p>{links}</p>", head=stated).section is None


def test_a_feeds_first_category_is_no_section_if_the_page_has_it_as_a_tag():
    pages = read(), read(head='<meta property="article:tag" content="Geld">')
    for page in pages:
        page.fill_in(Entry(page.url, section="Geld"))
    assert [page.section for page in pages] == ["Geld", None]


def test_a_trail_of_visited_pages_gives_no_section():
    links = '<a href="/a">Start</a> <a href="/b">Hafen</a>'
    assert read(f'<div class="breadcrumbs">Zuletzt angesehen: {links}</div>').section is None


def test_an_articles_day_beats_its_journals_month():
    month = meta("citation_publication_date", "2024/12")
    assert read(head=month + meta("citation_online_date", "2024/03/05")).published == DAY
    assert read("<p>Veröffentlicht: 5.3.2024", month).published == DAY
    assert read(head=month).published == "2024-12"


def test_a_footer_may_say_when_this_page_was_changed():
    footer = (
        '<footer><p>Diese Seite wurde zuletzt am 5. März 2024 bearbeitet.<p><a href="/i">Info</a>'
    )
    assert parse_html(f"<main><h1>Rat</h1>{TEXT}</main>{footer}").modified == DAY


@pytest.mark.parametrize(
    "parts",
    [
        {"head": data(keywords=["Hafen", "Neue Schleuse"])},
        {"head": data(keywords="Hafen, Neue Schleuse, hafen")},
        {"head": meta("article:tag", "Hafen") + meta("article:tag", "Neue Schleuse")},
        {"head": meta("keywords", "Hafen; Neue Schleuse")},
        {"end": '<p><a rel="tag" href="/h">Hafen</a>, <a rel="tag" href="/s">Neue Schleuse</a>'},
        {"end": '<ul><li><a href="/tag/h">#Hafen</a><li><a href="/tag/s">Neue Schleuse</a></ul>'},
        {"end": '<p>Schlagworte: <a href="/h">Hafen</a>, <a href="/s">Neue Schleuse</a>'},
        {"end": '<div class="tags"><span>Hafen</span> <span>Neue Schleuse</span></div>'},
    ],
)
def test_tags(parts):
    page = read(**parts)
    assert (page.tags, "Schleuse" in page.text) == (["Hafen", "Neue Schleuse"], False)


@pytest.mark.parametrize(
    "parts",
    [
        {"end": '<div class="tagcloud"><a rel="tag" href="/tag/h">Hafen</a></div>'},
        {"end": '<div class="widget"><h3>Themen</h3><a href="/tag/h">Hafen</a></div>'},
        {"end": f'<p>{prose(5, 2)} <a href="/tag/h">Hafen</a> {prose(6, 1)}'},
        {"head": meta("keywords", "politik,rat"), "url": "https://bote.test/?id=politik:rat"},
    ],
)
def test_what_is_no_tag(parts):
    assert read(**parts).tags == []


@pytest.mark.parametrize("address", ["/category/{}/", "/wiki/Kategorie:{}"])
def test_the_first_category_is_the_section_and_the_others_are_tags(address):
    links = (f'<a rel="tag" href="{address.format(x)}">{x}</a> ' for x in ("Kultur", "Oper"))
    page = read(end=f"<div>{''.join(links)}</div>")
    assert (page.section, page.tags) == ("Kultur", ["Oper"])


@pytest.mark.parametrize("date", ["", f'<time datetime="{DAY}">5.3.</time>'])
def test_a_side_column_may_name_the_category(date):
    link = '<a href="/category/kultur/">Kultur</a>'
    html = f'<main><div class="sidebar"><nav>{date}<p>{{}}</p></nav></div><h1>Rat</h1>{TEXT}</main>'
    assert parse_html(html.format(f"in {link}")).section == "Kultur"
    assert parse_html(html.format(link)).section is None
