import pytest

from tests.support.corpora import parse_html, prose

ANSWER = "Der Sperrmüll wird zweimal im Jahr kostenlos abgeholt."
QUESTION = "Wann wird abgeholt?"


def text_of(markup, fast=False):
    body = f"<h1>Rat</h1><p>{prose(0, 3)}</p>{markup}<p>{prose(1, 3)}</p>"
    page = parse_html(f"<title>Rat</title><main>{body}</main>", fast=fast)
    return page.text.split("\n")[1:-1]


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize(
    "markup",
    [
        '<h3><button aria-controls="a">{}</button></h3><div><div id="a" hidden><p>{}</div></div>',
        '<button class="accordion">{}</button><div class="x" style="display:none"><p>{}</div>',
        '<button aria-expanded="false">{}</button><p hidden>{}</p>',
        '<div><a href="#a" data-toggle="collapse">{}</a></div><div id="a" class="hidden">{}</div>',
        '<h3>{}</h3><div role="tabpanel" aria-hidden="true" hidden>{}</div>',
        '<h3>{}</h3><div class="tab-pane fade" style="display: none">{}</div>',
        '<h3>{}</h3><section hidden="until-found">{}</section>',
        '<div class="faq-item"><h3>{}</h3><div style="display:none">{}</div></div>',
        '<div class="accordion"><div class="accordion-button">{}</div><div hidden>{}</div></div>',
        "<dl><dt><button>{}</button></dt><dd hidden>{}</dd></dl>",
        '<h3 onclick="show(1)">{}</h3><div style="display:none">{}</div>',
        '<p><a href="javascript:show(1)">{}</a></p><div style="display:none">{}</div>',
        '<div><a href="#">{}</a><div hidden>{}</div></div>',
        '<div><label for="q">{}</label><input type="checkbox" id="q"><p>{}</div>',
        '<div class="accordion"><div><div>{}</div><div hidden>{}</div></div></div>',
        '<div class="ui-widget"><h3>{}</h3><div class="ui-widget-content" hidden>{}</div></div>',
        '<div class="disclosure"><button>{}</button><div hidden>{}</div></div>',
        '<ul><li><a href="#b">B</a></ul><p>{}</p><section id="b" hidden>{}</section>',
        "<details><summary>{}</summary><p>{}</details>",
    ],
)
def test_a_closed_accordion_or_tab_is_text(markup, fast):
    assert text_of(markup.format(QUESTION, ANSWER), fast) == [QUESTION, ANSWER]


@pytest.mark.parametrize(
    "markup",
    [
        f"<div hidden><p>{ANSWER}</div>",
        f'<div class="hidden">{ANSWER}</div>',
        f'<button aria-expanded="false">Teilen</button><div hidden>{ANSWER}</div>',
        f'<div class="cookie-panel" role="region" hidden>{ANSWER}</div>',
    ],
)
def test_what_else_is_hidden_is_not(markup):
    assert text_of(markup) == []


@pytest.mark.parametrize(
    "term",
    [
        '<span>Grundsteuer<span role="tooltip">Abgabe auf Grund</span></span>',
        '<span class="tooltip">Grundsteuer<span class="tooltiptext">Abgabe</span></span>',
        '<span class="glossar">Grundsteuer <span class="tooltip">Abgabe auf Grund</span></span>',
        '<a class="tooltip" href="/g">Grundsteuer<span>Abgabe auf Grund</span></a>',
        '<dfn>Grundsteuer</dfn><span class="popover">Abgabe auf Grund</span>',
        '<span class="tooltip" title="Abgabe">Grundsteuer</span>',
        '<span class="has-tooltip"><b>Grund</b><span>steuer</span></span>',
        '<button aria-describedby="t">Grundsteuer</button><small id="t" popover>Abgabe</small>',
        'Grundsteuer<em style="display:none">Abgabe</em>',
        '<span>Grundsteuer<div class="tooltip-content">Abgabe</div></span>',
        '<span class="term">Grundsteuer<span class="d-none">Abgabe auf Grund</span></span>',
        '<b aria-describedby="t">Grundsteuer</b><span id="t">Abgabe</span>',
        '<button class="glossary">Grundsteuer</button><span role="tooltip">Abgabe</span>',
        'Grundsteuer<a href="/g" role="tooltip">Abgabe</a>',
        'Grundsteuer<i class="material-icons">info</i>',
        '<span lang="de">Grund<span lang="de">steuer</span></span>',
        "Grundsteuer<tool-tip>Abgabe</tool-tip>",
        '<a href="/g">Grundsteuer<span class="sr-only"> (neues Fenster)</span></a>',
    ],
)
def test_a_tooltip_is_not_glued_into_its_sentence(term):
    sentence = "Im nächsten Jahr steigt die {} in allen Ortsteilen."
    assert text_of(f"<div>{sentence.format(term)}</div>") == [sentence.format("Grundsteuer")]


@pytest.mark.parametrize(
    "word",
    [
        '<span aria-hidden="true"><b class=dropcap>W</b>inter</span><i class=sr-only>Winter</i>',
        '<span class="visually-hidden">Winter</span><span aria-hidden="true">Winter</span>',
        '<span aria-hidden="true">W</span><span class="screen-reader-text">W</span>inter',
        '<span aria-hidden="true" class="initial">W</span><span class="sr-only">Winter</span>',
        '<span aria-hidden="true">Winter</span><span class="u-x7">Winter</span>',
        '<span class="drop-cap" aria-hidden="true">W</span>Winter',
        '<span class="dropcap">W</span>\n  inter',
        '<img class="lettrine" alt="W" src="w.png">inter',
        '<img alt="W" src="w.png">inter',
        "<b>W</b>inter",
    ],
)
def test_a_drop_cap_gives_its_word_once(word):
    rest = " bedeutet im Tal vor allem Nebel."
    assert text_of(f"<p>{word}{rest}</p>") == ["Winter" + rest]


@pytest.mark.parametrize("head", ["<tr><th>Ort<th>Tag", "<tr><td>Ort<td>Tag"])
def test_linked_and_dated_cells_of_a_table_are_text(head):
    places = ["Seestadt am großen Wasser", "Bergheim an der Wiesach", "Talwinkel"]
    rows = (f'<tr><td><a href="/{p}">{p}</a><td class="date">5.3.2024' for p in places)
    cells = [f"{place} | 5.3.2024" for place in places]
    assert text_of(f"<table>{head}{''.join(rows)}</table>") == ["Ort | Tag", *cells]


def test_so_are_those_of_a_table_by_role():
    row = (
        '<div role="row"><div role="cell"><a href="/a">Tal</a></div><div role="cell">7</div></div>'
    )
    assert text_of(f'<div role="table">{row * 3}</div>') == ["Tal | 7"] * 3


def test_a_menu_in_a_table_is_not():
    assert (
        text_of(
            "<table>" + '<tr><td><a href="/a">Eins</a><td><a href="/b">Zwei</a>' * 4 + "</table>"
        )
        == []
    )


@pytest.mark.parametrize(
    "body",
    [
        '<noscript>Bitte JavaScript aktivieren.</noscript><div id="x"></div>',
        "<p>You need to enable JavaScript to run this app.</p>",
        '<div id="root">Wird geladen …</div>',
        "<app-root>Loading...</app-root><footer>© Stadtwerke</footer>",
        '<h1>Stadtwerke</h1><div id="app"></div>',
    ],
)
def test_a_shell_has_no_text(body):
    assert (
        parse_html(f'<title>Stadtwerke</title><body>{body}<script src="a.js"></script>').blocks
        == ()
    )


@pytest.mark.parametrize("text", ["Kurz.", "Laden am Markt", prose(0, 2)])
def test_a_short_page_with_a_script_is_no_shell(text):
    assert parse_html(f'<div id="app"><p>{text}</div><script src="a.js"></script>').text == text


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("10<sup>6</sup>", "10⁶"),
        ("10<sup>−3</sup>", "10⁻³"),
        ("40 m<sup>2</sup>", "40 m²"),
        ("2<sup>n</sup>", "2^n"),
        ("1<sup>er</sup> CO<sub>2</sub>", "1er CO2"),
        ('320<sup><a href="#n1">1</a></sup>', "320"),
        ('320<a href="#n1"><sup>1</sup></a>', "320"),
        ("Kämmerei<sup>12</sup>", "Kämmerei"),
        ("320<sup>[1]</sup>", "320"),
        ('<a href="/cdn-cgi/l/email-protection" data-cfemail="4223022c6c2627">[x]</a>', "a@n.de"),
        ('<span class="__cf_email__" data-cfemail="4223022c6c2627">[x]</span>', "a@n.de"),
    ],
)
def test_raised_and_encoded_text_is_as_a_reader_sees_it(markup, shown):
    sentence = "Im Bericht der Verwaltung steht {} an erster Stelle."
    assert text_of(f"<p>{sentence.format(markup)}</p>") == [sentence.format(shown)]


@pytest.mark.parametrize(
    ("markup", "lines"),
    [
        (f'<div class="related-party"><p>{ANSWER * 2}</p></div>', [ANSWER * 2]),
        (f'<p class="social-policy">{ANSWER * 2}</p>', [ANSWER * 2]),
        (f'<div class="related"><img src="a.png"><p>{ANSWER * 2}</p></div>', []),
        (f'<p class="caption">{ANSWER * 2}</p>', []),
        ("<address>Bücherei<br>Kanalstraße 14</address>", ["Bücherei", "Kanalstraße 14"]),
        (
            '<table class="contact">' + "<tr><td>Amt<td>Raum 4" * 3 + "</table>",
            ["Amt | Raum 4"] * 3,
        ),
    ],
)
def test_a_class_alone_costs_no_text(markup, lines):
    assert text_of(markup) == lines


@pytest.mark.parametrize("sign", ["¶", "#", "§", "🔗", "\uf0c1"])
def test_the_sign_that_links_to_a_heading_is_no_part_of_it(sign):
    link = f'<a href="#a">{sign}</a>'
    assert text_of(f"<h2>Abfuhr{link}</h2><p>{ANSWER}") == ["Abfuhr", ANSWER]
    page = parse_html(f"<title>Abfuhr — Stadt</title><h1>Abfuhr{link}</h1><p>{ANSWER}")
    assert page.title == "Abfuhr"
