import textwrap

import pytest

from keywd_scrapy.read import readers
from keywd_scrapy.read.page import Page, UnreadablePage

PARAGRAPH = ", und ".join(["die Europäische Zentralbank senkt ihren Leitzins"] * 8) + "."


def read_bytes(data, media_type="text/plain"):
    return readers.read(Page.received("file:///Meine%20Notiz.txt", data, media_type))


def read(text, media_type="text/plain"):
    page = read_bytes(text.encode(), media_type)
    return page.title, [block.text for block in page.blocks]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("width", [66, 80, 100, 1000])
def test_wrapped_lines_are_one_paragraph(width, line_end):
    lines = ["Zinsen", *textwrap.wrap(PARAGRAPH, width), "- ein Punkt", "- noch einer"]
    expected = ["Zinsen", PARAGRAPH, "- ein Punkt", "- noch einer"]
    assert read(line_end.join(lines)) == ("Zinsen", expected)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("Schöne Grüße für 5 €.", e) for e in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        ("\ufeffSchöne Grüße.", "utf-16-be"),
        ("L’été, les élèves vont à la mer.", "cp1252"),
        ("市政府今天宣布，新的图书馆将在明年春天向所有居民开放。", "gb18030"),
        ("", "utf-8"),
    ],
)
def test_the_encoding_is_detected(text, encoding):
    page = read_bytes(text.encode(encoding))
    assert (page.title, page.text) == ("Meine Notiz", text.removeprefix("\ufeff"))


def test_binary_data_is_no_text():
    with pytest.raises(UnreadablePage, match="not text"):
        read_bytes("Grüße".encode("utf-16-le"))


def test_markdown_loses_its_front_matter_and_marks():
    text = '---\ntitle: "Zinsen"\ndraft: no\n---\n## Die **Bank**\nSiehe [hier](https://a.test/).'
    assert read(text, "text/markdown") == ("Zinsen", ["Die Bank", "Siehe hier."])


def test_markdown_is_read_as_it_is_shown():
    text = "Zinsen\n===\n\n> _Sehr_ tief\n> &amp; [stabil][1].\n\n"
    text += "- `a_b`\n\n[1]: /x\n\n|Ort|\n|-|\n|Ulm|"
    assert read(text, "text/markdown")[1] == ["Zinsen", "Sehr tief & stabil.", "a_b", "Ort", "Ulm"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Ein Satz.[^1]\n\n[^1]: Protokoll", "Ein Satz.\nProtokoll"),
        ('{{< figure src="a.jpg" >}}\n{% include a.html %}\n# Ort {#a}\n`{{ b }}`', "Ort\n{{ b }}"),
        ("<!-- a > b -->\n\n<script>c()</script>\n\n<p>W&auml;rme</p>\n\nA<br>B", "Wärme\nA\nB"),
        ("---\n\nEin Satz.\n\n---\n\nNoch einer.", "Ein Satz.\nNoch einer."),
    ],
)
def test_markdown_of_a_site_generator_keeps_its_words_and_nothing_else(text, shown):
    assert read_bytes(text.encode(), "text/markdown").text == shown


def test_an_empty_field_is_no_word_and_broken_toml_is_named():
    page = read_bytes(b"---\ntags: null\ndescription: ~\n---\nEin Satz.", "text/markdown")
    assert (page.tags, page.description) == ([], None)
    with pytest.raises(UnreadablePage, match=r"not TOML.*line 2"):
        read('+++\ntitle = "Ein "Nein""\n+++\nEin Satz.', "text/markdown")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "authors", ['["Eva Roth", "Jan Beck"]', "\r\n  - Eva Roth\r\n  - Jan Beck"]
)
def test_front_matter_gives_date_and_authors(encoding, authors):
    text = f"---\r\nDate: 5.3.2024\r\nauthors: {authors}\r\n---\r\nEin Satz."
    page = read_bytes(text.encode(encoding), "text/markdown")
    assert (page.published, page.authors) == ("2024-03-05", ["Eva Roth", "Jan Beck"])
    assert page.text == "Ein Satz."
