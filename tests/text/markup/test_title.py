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


def test_a_site_name_in_the_masthead_is_no_headline():
    html = "<title>Wetter – Stadtblatt</title><body><header><h1>Stadtblatt</h1></header>"
    assert parse_html(html, "https://bote.test/").title.startswith("Wetter")
