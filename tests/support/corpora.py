"""Small corpora, made by the product's own steps."""

import random

from keywd_scrapy.corpus import steps
from keywd_scrapy.corpus.records import Outcome, Visit
from keywd_scrapy.corpus.writer import write_corpus


def html_page(title, *paragraphs, links=(), head=""):
    """A page whose article has these paragraphs, and whose navigation has these links."""
    navigation = "".join(f'<a href="{link}">Verweis</a> ' for link in links)
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{title}</title>{head}</head>'
        f"<body><nav>{navigation}</nav><article>{body}</article></body></html>"
    )


def add_page(writer, url, html, **visit):
    page = steps.extract(url, html)
    content = steps.pack(url, page, html=html)
    entry = steps.tokenize(steps.text_alone(page), writer.options.dedupe)
    writer.add(Visit(url, Outcome.PAGE, content=content.digest, **visit), content, entry)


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
