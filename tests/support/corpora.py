"""Small corpora, made by the product's own steps."""

import random

from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.corpus.writer import write_corpus
from keywd_scrapy.read import readers
from keywd_scrapy.read.page import Page


def html_page(title, *paragraphs, links=(), head=""):
    """A page whose article has these paragraphs, and whose navigation has these links."""
    navigation = "".join(f'<a href="{link}">Verweis</a> ' for link in links)
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{title}</title>{head}</head>'
        f"<body><nav>{navigation}</nav><article>{body}</article></body></html>"
    )


def parse_html(html, url="http://example.org/", fast=False, robots_tag=""):
    """The page that the readers make of some markup."""
    page = Page.received(url, html.encode(errors="replace"), "text/html; charset=utf-8", robots_tag)
    return readers.read(page, fast=fast)


def add_page(writer, url, html, **visit):
    writer.add(Visit(url, Outcome.PAGE, **visit), parse_html(html, url))


def make_corpus(folder, pages, **options):
    """Add pages, given as {url: html}, to the corpus in a folder."""
    with write_corpus(folder, **options) as writer:
        for url, html in pages.items():
            add_page(writer, url, html)
        writer.finish()
    return folder


def prose(seed, sentences=12):
    """German-looking sentences of 14 words, whose nouns no other seed has."""
    rng = random.Random(seed)

    def noun():
        return "".join(rng.choice("bdfgklmprtw") + rng.choice("aiou") for _ in range(4)).title()

    return " ".join(
        f"Die {noun()} hat mit dem {noun()} nicht auf das {noun()} gewartet, sagte der {noun()}."
        for _ in range(sentences)
    )


def reworded(text, every=50, start=7):
    """The text with every so-manieth word replaced."""
    words = text.split(" ")
    return " ".join("anders" if n % every == start else word for n, word in enumerate(words))
