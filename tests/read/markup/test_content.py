import pytest

from keywd_scrapy.read.page import Block, Kind
from keywd_scrapy.read.template import main_text
from tests.support.corpora import parse_html, prose

PARAGRAPHS = [prose(seed, 2) for seed in range(3)]
BODY = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
TEXT = "\n".join(PARAGRAPHS)
OTHER = prose("other", 2)
MENU = "".join(f'<li><a href="/{n}">Ressort {n}</a></li>' for n in range(12))
CARDS = "".join(
    f'<div><h3><a href="/a{n}">Eine andere Meldung, Nummer {n}</a></h3><p>{prose(n + 9, 1)}</div>'
    for n in range(5)
)


def read(body, fast=False):
    return parse_html(f"<title>Der Rat tagt</title><body>{body}", "https://bote.test/r", fast=fast)


def article(inside="", outside="", text=BODY):
    return f"<ul>{MENU}</ul><div><h1>Der Rat tagt</h1>{text}{inside}</div>{outside}"


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize("place", ["inside", "outside"])
@pytest.mark.parametrize(
    "clutter",
    [
        f'<div id="comments">{f"<p>{OTHER}</p>" * 20}</div>',
        f"<div><h2>20 Kommentare</h2>{f'<p>{OTHER}</p>' * 20}</div>",
        f'<div class="CookieBar">{OTHER}</div>',
        f'<div role="dialog">{OTHER}</div>',
        f'<div class="abo-box"><p>{OTHER}</p></div>',
        f"<div>{CARDS}</div>",
        f"<h2>Mehr zum Thema</h2>{CARDS}",
        f"<aside><p>{OTHER}</p></aside><footer><p>{OTHER}</p></footer>",
        f"<figure><figcaption>{OTHER}</figcaption></figure>",
        f'<div hidden>{OTHER}</div><p style="display: none">{OTHER}</p>',
        f"<script>{OTHER}</script><style>{OTHER}</style><template>{OTHER}</template>",
    ],
)
def test_what_is_not_the_article_stays_out(clutter, place, fast):
    page = read(article(**{place: clutter}), fast)
    assert (page.title, main_text(page.blocks), page.kind) == ("Der Rat tagt", TEXT, Kind.ARTICLE)


@pytest.mark.parametrize(
    "lines",
    [
        '<p>Lesen Sie auch: <a href="/a">Etwas ganz anderes</a></p>',
        "<p>Wir verwenden Cookies, um Ihnen das beste Erlebnis zu bieten.</p>",
        "<p>Abonnieren Sie unseren täglichen Newsletter, er kostet nichts.</p>",
        "<p>Von Erika Beispiel</p><p>12. März 2026, 14:32 Uhr</p><p>Foto: Bote/Archiv</p>",
        "<p>Zuletzt aktualisiert am 3.4.2026 um 12:00 Uhr.</p><p>Stand: 2026-04-03</p>",
        "<p>Heute, 10:03 · 12 Kommentare</p><p>Veröffentlicht vor einer Stunde</p>",
        "<p>Lesedauer: 3 Min. | 3 Kommentare</p><p>1.234 mal gelesen</p>",
    ],
)
def test_stock_phrases_stay_out(lines):
    assert main_text(read(article(lines)).blocks) == TEXT


def test_the_questions_of_an_accordion_are_text_and_other_buttons_are_not():
    faq = "<h3><button>Was kostet das?</button></h3><p>Nichts.<button>Danke</button></p>"
    assert main_text(read(article(faq)).blocks) == f"{TEXT}\nWas kostet das?\nNichts."


def test_comments_end_at_the_next_heading_of_their_rank():
    page = read(article(f"<h2>Kommentare</h2><h3>Gast</h3><p>{OTHER}<h2>Anhang</h2><p>Ein Satz."))
    assert main_text(page.blocks) == f"{TEXT}\nAnhang\nEin Satz."


@pytest.mark.parametrize(
    "line",
    [
        "Am 12. März 2026 tagt der Rat.",
        "Termin: 12.03.2026, 19 Uhr",
        "Mo-Fr 08:00-18:00 Uhr",
        "9:00 - 18:00 Uhr",
        "Am 24.12.2026 geschlossen",
        "Vor einem Jahr",
        "Von Berlin nach Hamburg",
        "Viele Websites setzen Cookies, ohne zu fragen.",
        'Mehr steht in der <a href="/s">Satzung der Stadt</a>.',
        '<a href="https://stadt.test/">https://stadt.test/</a>',
    ],
)
def test_lines_that_only_resemble_clutter_stay(line):
    assert len(read(article(f"<p>{line}</p>")).blocks) == len(PARAGRAPHS) + 1


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize(
    "wrapper", ["form", 'div class="sidebar-left"', 'div class="post tag-cookies has-comments"']
)
def test_an_article_survives_a_misleading_wrapper(wrapper, fast):
    assert main_text(read(f"<{wrapper}>{article()}", fast).blocks) == TEXT


def test_the_lead_belongs_to_the_article():
    body = f'<div><h1>Der Rat tagt</h1><p class="teaser">{OTHER}</div><ul>{MENU}</ul><div>{BODY}'
    assert main_text(read(body).blocks) == f"{OTHER}\n{TEXT}"


def test_a_manual_keeps_its_notes_lists_tables_and_code():
    body = f"""<div id="banner"><a href="/buch">Das Buch laden</a></div><ul class="docnav">
        <li>Das Handbuch</li>{MENU}</ul><div class="section"><h2>Der Rat tagt</h2>
        <div class="para">{PARAGRAPHS[0]}</div><div class="sidebar"><div>{OTHER}</div></div>
        <section id="cookies"><h3><a href="#cookies">Cookies</a></h3><ul><li>eins<li>zwei</ul>
        <table><tr><td>drei<td>vier</table><pre>ls -l</pre></section></div>"""
    expected = [PARAGRAPHS[0], OTHER, "Cookies", "eins", "zwei", "drei | vier", "ls -l"]
    assert main_text(read(body).blocks).splitlines() == expected


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("Hallo Welt.", "Hallo Welt."),
        ("<h1>Der Rat tagt</h1>", "Der Rat tagt"),
        (f"<header>Der Bote</header><p>Kurz.</p><footer>{OTHER}</footer>", "Kurz."),
        (f'<p>Kurz.</p><p>{OTHER}</p><div class="sidebar">{TEXT[:99]}</div>', f"Kurz.\n{OTHER}"),
        ("<div>Eins<br>zwei<br>drei<br>vier<br>fünf</div>", "Eins\nzwei\ndrei\nvier\nfünf"),
        ("<p><b>W</b>ort<wbr>teil und <i>mehr</i></p>", "Wortteil und mehr"),
        ("<p>Drücke <span><span hidden>Cmd</span><span hidden>Strg</span></span>", "Drücke Strg"),
        ('<meta name="keywords" content="Geheim"><img alt="Bild">', ""),
    ],
)
def test_short_pages(body, text):
    assert main_text(read(body).blocks) == text


def test_a_page_of_one_paragraph_has_a_second_choice():
    body = f"<div><p>{OTHER}<p>{TEXT[:150]}</div><ul>{MENU}</ul><p>Heute bleibt das Rathaus zu.</p>"
    assert read(body).blocks[2:] == (Block("Heute bleibt das Rathaus zu.", main=False),)


@pytest.mark.parametrize("cards", [CARDS, f"<div>{CARDS}</div>", CARDS.replace("div", "article")])
def test_a_front_has_its_teasers_for_text(cards):
    page = read(f"<nav>{MENU}</nav><main><h1>Der Rat tagt</h1>{cards}</main>")
    assert page.kind is Kind.FRONT
    assert [block.text for block in page.blocks[:2]] == [
        "Eine andere Meldung, Nummer 0",
        prose(9, 1),
    ]
    assert len(page.blocks) == 10


@pytest.mark.parametrize(
    "barrier",
    [
        '<script type="application/ld+json">{"isAccessibleForFree": "False"}</script>',
        '<div class="c-paywall">Vier Wochen für einen Euro testen</div>',
        "<p>Diesen Artikel gibt es nur für Abonnenten.</p>",
    ],
)
def test_a_paywall_makes_a_stub_of_a_short_text_only(barrier):
    stub = read(article(barrier, text=f"<p>{OTHER}</p>"))
    assert (stub.kind, main_text(stub.blocks)) == (Kind.PAYWALL, OTHER)
    assert read(article(barrier, text=BODY * 3)).kind is Kind.ARTICLE


ENTRY = '<div><a href="/2024/hafen">Der Hafen wächst im dritten Jahr in Folge</a></div>'


@pytest.mark.parametrize(
    ("path", "own", "kind"),
    [
        ("/2024/03/", "<div>1 Beitrag</div><div>2024</div>", Kind.FRONT),
        ("/tags/hafen/page/2/", "<p>Hier steht alles, was wir dazu haben.</p>", Kind.FRONT),
        ("/wiki/Kategorie:Hafen", "<p>Hier steht alles, was wir dazu haben.</p>", Kind.FRONT),
        ("/rathaus", "<p>Heute bleibt es zu.</p>", Kind.ARTICLE),
        ("/rathaus", "<p>Der Hausmeister sagt: „Heute bleibt es zu“</p>", Kind.ARTICLE),
        ("/thema/rat/sitzung", "<p>Heute fällt sie aus.</p>", Kind.ARTICLE),
        ("/thema/hafen", BODY, Kind.ARTICLE),
    ],
)
def test_a_list_of_one_entry_is_a_front(path, own, kind):
    assert parse_html(f"<h1>Hafen</h1>{own}{ENTRY}", f"https://bote.test{path}").kind is kind


def test_a_box_around_the_main_content_is_no_menu_whatever_its_name():
    page = read(f'<div id="skip-target"><main><h1>Der Rat tagt</h1>{ENTRY}</main></div>')
    assert (page.kind, page.text) == (Kind.FRONT, "Der Hafen wächst im dritten Jahr in Folge")


def test_a_short_text_below_a_link_to_the_next_is_no_teaser():
    page = read(f'<article>{ENTRY}<div role="main"><p>{OTHER}</p></div></article>')
    assert (page.kind, page.text) == (Kind.ARTICLE, OTHER)


def test_a_note_on_how_to_cite_a_page_is_no_text():
    note = '<div><p>Der Rat tagt<p><a href="/r">https://bote.test/r</a></div>'
    assert read(article(note)).text == TEXT


@pytest.mark.parametrize(
    ("line", "stays"),
    [
        ('Sprachen: <a href="../de/r">de</a> | <a href="../pt-br/r">pt-br</a>', False),
        ('Diese Seite auf <a href="/e" hreflang="en" rel="alternate">English</a>', False),
        ('Siehe auch die Befehle <a href="ls.html">ls</a>, <a href="cp.html">cp</a>', True),
        ('Die Übersetzungen liegen im Ordner <a href="/en/">en</a>.', True),
    ],
)
def test_a_choice_of_languages_is_no_text(line, stays):
    assert len(read(article(text=f"<p>{line}</p>{BODY}")).text.split("\n")) == 3 + stays


LOOSE_TEASERS = [
    '<h2><a href="/{n}">{headline}</a></h2><p>{text}</p>',
    '<div><h2>{headline}</h2><p>{text}</p><a href="/{n}">Weiterlesen</a></div>',
    '<article><h2>{headline}</h2><p>{text} <a href="/{n}">Read more »</a></p></article>',
    '<li><a href="/{n}">{headline}</a> – {text}</li>',
]


@pytest.mark.parametrize("teaser", LOOSE_TEASERS)
@pytest.mark.parametrize(
    ("own", "kind"), [("<p>Willkommen beim Boten.</p>", Kind.FRONT), (BODY, Kind.ARTICLE)]
)
def test_teasers_without_cards_make_a_front_of_a_page_that_says_little_else(teaser, own, kind):
    teasers = "".join(
        teaser.format(n=n, headline=f"Eine andere Meldung, Nummer {n}", text=prose(n + 9, 1))
        for n in range(8)
    )
    page = read(article(inside=teasers, text=own))
    assert page.kind == kind
    assert prose(9, 1) in page.text


def test_a_manuals_note_with_a_link_may_come_first():
    note = f'<div class="sidebar"><div>{OTHER} <a href="/a">Mehr</a></div></div>'
    assert read(f"<div><h1>Der Rat tagt</h1>{note}{BODY * 3}</div>").text.startswith(OTHER)
