import json
import re

import pytest

from tests.support.corpora import parse_html

SITE_NAME = '<meta property="og:site_name" content="Der Bote">'


@pytest.mark.parametrize(
    "html",
    [
        "<title>Der Rat tagt</title>",
        "<title>Blatt: Der Rat tagt</title><h1><a href=x>Blatt</a></h1><h2><a href=y>Der Rat tagt",
        "<title>Der Rat tagt | Nachrichten aus Stadt, Land und Welt</title><h1>Der Rat tagt</h1>",
        "<title>Stadtblatt: Der Rat tagt</title><h1><a href=/x>Stadtblatt</a></h1><h2>Der Rat tagt",
        "<title>Der Rat tagt – Stadtblatt</title><h1>Stadtblatt</h1><h2>Der Rat tagt</h2>",
        f"<title>Der Rat tagt – Der Bote</title>{SITE_NAME}",
        "<title>bote.test - Der Rat tagt</title>",
        '<title>Der Rat tagt | Stadtblatt</title><a href="/">Stadtblatt</a>',
        f"<title>Der Bote</title>{SITE_NAME}<h1>Der Bote</h1><h1>Der Rat tagt</h1>",
        '<title>Detail</title><meta property="og:title" content="Der Rat tagt"><h1>Der Rat tagt',
        "<title>Der Rat tagt</title><h1>Willkommen</h1>",
        "<svg><title>Lupe</title></svg><h1>Der <em>Rat</em>\n tagt</h1>",
    ],
)
def test_the_title_is_the_headline_without_the_site(html):
    assert parse_html(html, "https://www.bote.test/rat").title == "Der Rat tagt"


@pytest.mark.parametrize("title", ["Bayern – Dortmund", '<b> & "mehr"', "bote.test", ""])
def test_a_title_is_otherwise_left_alone(title):
    assert parse_html(f"<title>{title}</title><p>Text", "https://bote.test/").title == title


@pytest.mark.parametrize("ending", ["--时政--某某网", "_国内新闻_某某网"])
def test_a_chinese_title_loses_its_section_and_site(ending):
    title = "市议会就预算问题展开激烈争论"
    assert parse_html(f"<title>{title}{ending}</title><p>正文").title == title


def test_a_word_with_an_umlaut_is_no_sentence_before_a_section():
    html = f"<title>Wärmepumpe - Kosten - Der Bote</title>{SITE_NAME}<p>Text"
    assert parse_html(html).title == "Wärmepumpe - Kosten"


def test_a_site_name_in_the_masthead_is_no_headline():
    html = "<title>Wetter – Stadtblatt</title><body><header><h1>Stadtblatt</h1></header>"
    assert parse_html(html, "https://bote.test/").title.startswith("Wetter")


HEADLINE = "Der Hafen bekommt eine neue Schleuse"


@pytest.mark.parametrize(
    "html",
    [
        '<title>Schifffahrt: {0}</title><h1><span class="kicker">Schifffahrt</span> {0}</h1>',
        '<title>{0}</title><h1><a href=a><b class="dachzeile">Schiffe</b><i>: </i>{0}</a></h1>',
        "<title>Schifffahrt: {0}</title><h1><small>Schifffahrt</small> {0}</h1>",
        "<title>Schifffahrt: {0}</title><h1><span>Schifffahrt</span><span>{0}</span></h1>",
        "<title>{0} | Bote</title><h1>\n<strong>Schifffahrt</strong>\n<span>{0}</span></h1>",
        "<title>Schifffahrt: {0}</title><h1><div>Schifffahrt</div><div>{0}</div></h1>",
        "<title>{0}</title><h1>Schifffahrt<br>{0}</h1>",
        "<title>{0}</title><h1>Der Hafen bekommt<br>eine neue Schleuse</h1>",
        "<title>{0} - Lokales - Abendblick.de</title>",
        "<title>{0} | Lokales | Der Bote</title>",
        '<title>Lokales: {0} – Nachrichten</title><meta property="og:title" content="{0}">',
        "<title>Hafen: Neue Schleuse kommt</title><h1>{0}</h1>",
    ],
)
def test_a_title_has_no_kicker_or_section(html):
    assert parse_html(html.format(HEADLINE), "https://bote.test/").title == HEADLINE


@pytest.mark.parametrize("heading", ["<b>Neu</b>bau am Hafen", "Über <em>Goethes Faust</em>"])
def test_emphasis_is_no_kicker(heading):
    assert parse_html(f"<h1>{heading}</h1>").title == re.sub("<.*?>", "", heading)


@pytest.mark.parametrize(
    ("headline", "shared", "title"),
    [
        ("Hafen: Schleuse kommt", "Hafen: Schleuse kommt", "Hafen: Schleuse kommt"),
        (
            "Die Schleuse kommt",
            "Der Hafen wächst weiter als gedacht",
            "Der Hafen wächst weiter als gedacht",
        ),
        ("Die Schleuse kommt", "Hafen wächst", "Die Schleuse kommt"),
    ],
)
def test_of_a_papers_wordings_the_repeated_or_fuller_one_is_the_title(headline, shared, title):
    data = json.dumps({"@type": "NewsArticle", "headline": headline})
    head = f'<meta property="og:title" content="{shared}">'
    head += f'<script type="application/ld+json">{data}</script>'
    assert (
        parse_html(f"<title>Die Schleuse kommt</title>{head}<h1>Die Schleuse kommt</h1>").title
        == title
    )


def test_an_article_may_be_called_comments():
    page = parse_html(f"<title>Kommentare</title><main><h1>Kommentare</h1><p>{HEADLINE}.</main>")
    assert (page.title, page.text) == ("Kommentare", f"{HEADLINE}.")


def test_a_heading_beats_a_title_that_is_the_pages_id():
    masthead = '<h1 class="logo"><a href="/?id=start">Talwiki</a></h1>'
    html = f"<title>bau:neu_2 [Talwiki]</title>{masthead}<h1>{HEADLINE}</h1>"
    assert parse_html(html, "https://a.test/?id=bau:neu_2").title == HEADLINE
