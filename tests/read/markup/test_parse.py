import gc
import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy.http import HtmlResponse

from keywd_scrapy.corpus.store.pages import pack
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read import readers
from keywd_scrapy.read.page import Block, Page, UnreadablePage
from keywd_scrapy.read.readers import decode
from keywd_scrapy.read.readers.plain import read_lines
from keywd_scrapy.read.template import main_text
from tests.support.corpora import parse_html, prose

URL = "https://bote.test/"
SENTENCE = "<p>Schöne Grüße aus München, die Tür ist für Gäste geöffnet.</p>"
TAGS = ["p", "div", "h1", "h2", "nav", "td", "table", "svg", "title", "article", "frameset", "br"]
SOUP = [
    *(f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")),
    *("<a href=/a>", "<a href=file:///a>", "<base href=//>", "<span hidden>", "<div class=ad>"),
    *("Kommentare", " | ", " ", "\xad", "\ud800", "&#27;", "&#x202e;", prose(0, 1)),
]


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (SENTENCE.encode(), "text/html"),
        (SENTENCE.encode("cp1252"), "text/html; charset=ISO-8859-1"),
        (f'<meta charset="iso-8859-15">{SENTENCE}'.encode("latin-1"), ""),
        (SENTENCE.encode("utf-16"), "text/html; charset=latin1"),
    ],
)
def test_bytes_decode_as_in_scrapy(body, content_type):
    response = HtmlResponse(URL, body=body, headers={"Content-Type": content_type})
    assert decode(body, content_type) == response.text
    assert SENTENCE in response.text


def test_plain_text_has_a_block_a_line():
    page = read_lines(Page(URL, title="Titel"), "Eins  <b>\r\n\r\n Zwei\xad\n")
    assert (page.title, page.blocks) == ("Titel", (Block("Eins <b>"), Block("Zwei")))


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: "%!PS-Adobe-3.0\n1 0 obj", "binary"),
        (lambda: decode(gzip.compress(prose(0, 143).encode(), mtime=0)), "binary"),
        (lambda: "x" * 30_000_000, "characters"),
        (lambda: "<br>" * 300_000, "tags"),
        (lambda: "<p>" + "".join(f"<b id={n}>" for n in range(99)) + "<p>x" * 30_000, "elements"),
        (lambda: "".join(f'<a href="/{n}">a</a>' for n in range(100_000)), "links"),
        (lambda: f'<p><a href="/{"x" * 100_000}">' + "<p>x" * 10_000, "links"),
    ],
)
def test_what_is_past_a_limit_is_refused_with_its_reason(make, reason):
    with pytest.raises(UnreadablePage, match=reason):
        parse_html(make(), URL)


def test_deep_nesting_loses_nothing():
    page = parse_html("<div>" * 10_000 + "Tief." + "</div>" * 10_000 + "<a href=/a></a>Ende.", URL)
    assert (main_text(page.blocks), len(page.links)) == ("Tief.\nEnde.", 1)


def test_an_endless_word_is_text_but_no_title():
    word = "a" * 1_000_000
    page = parse_html(f"<title>{word}</title><p>{word}", URL)
    assert (len(page.title), page.blocks) == (300, (Block(word),))


@pytest.mark.parametrize(
    ("start", "content_type"),
    [
        ('<?xml version="1.0"?><html>', "text/html"),
        ("<html>", "application/xhtml+xml"),
        ('<html xmlns="http://www.w3.org/1999/xhtml">', "text/html"),
    ],
)
def test_xhtml_may_close_any_tag_at_once(start, content_type):
    html = f'{start}<head><title/><script src="a.js"/></head><p>Der Text.</p>'
    page = readers.read(Page.received(URL, html.encode(), content_type))
    assert page.blocks == (Block("Der Text."),)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(SOUP), max_size=30).map("".join), st.booleans())
def test_any_markup_gives_clean_strings_and_web_links(html, fast):
    page = parse_html(html, URL, fast=fast)
    strings = [page.title, *(b.text for b in page.blocks), *(link["anchor"] for link in page.links)]
    assert strings == list(map(clean, strings))
    assert all(block.text for block in page.blocks)
    assert all(link["url"].startswith("https://") for link in page.links)


def test_markup_that_differs_only_in_a_nonce_is_the_same_page():
    html = """<meta name="csrf-token" content="{0}"><script nonce="{0}">t = "{0}"</script>
    <h1 id="h{0}">Der Rat tagt</h1><p>Der Text. <a href="/a?_={0}&_wpnonce={0}">Mehr</a>
    <input type="hidden" value="{0}"><img src="/a.png?v={0}"><!-- {0} -->"""
    one, other = (parse_html(html.format(nonce), URL) for nonce in ("1709632800", "9f3a77c1e2"))
    assert pack(one)["digest"] == pack(other)["digest"]


@pytest.mark.parametrize("tag", ["<b>", "<span class=a>", "<table><tr><td>", "<ul><li><a href=/a>"])
def test_no_nesting_is_too_deep(tag):
    assert "Tief." in parse_html(tag * 3000 + "Tief.", URL).text


def test_a_tree_is_freed_without_the_collector():
    html = f"<nav><a href=/a>Start</a></nav><h1>Rat</h1><p>{prose(0)}<aside><p>{prose(1)}"
    parse_html(html, URL)
    gc.collect()
    parse_html(html, URL)
    assert gc.collect() == 0


def test_options_only_leave_out_steps():
    html = f"<h1>Rat</h1><p>Von Eva Roth<p>{prose(0)} <a href=/a>Mehr</a>".encode()
    whole, fast, bare = (
        readers.read(Page.received(URL, html), **options)
        for options in ({}, {"fast": True}, {"text_only": True})
    )
    assert (fast.text, fast.links, fast.facts) == (f"Von Eva Roth\n{whole.text}", whole.links, None)
    assert (bare.title, bare.text, bare.links, bare.authors) == ("Rat", whole.text, [], [])
