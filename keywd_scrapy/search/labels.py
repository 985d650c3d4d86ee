"""What finds a page beside its own words: its copies, and the texts of links to it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.selection import differing_copies
from keywd_scrapy.read.urls import site_of

MAX_ANCHORS = 100
MAX_COPIES = 20


class Labels(NamedTuple):
    """What else a page is called, and what else its copies say."""

    copies: dict[str, str]
    """The titles of its copies, by URL."""
    anchors: dict[str, int]
    """The texts of links to it. One that n pages use counts 1 + log2(n) times."""
    text: str = ""
    """The paragraphs that only its copies have."""

    @classmethod
    def of(
        cls, url: str, title: str, copies: Mapping[str, str], anchors: Mapping[str, int], text: str
    ) -> Self:
        """The copies with another title or site, and the anchors that most other pages use.

        The titles of copies past the limit become paragraphs.
        """
        first = {(title, site_of(url)): url}
        for other in sorted(copies):
            first.setdefault((copies[other], site_of(other)), other)
        others = [*first.values()][1:]
        usual = sorted(anchors, key=lambda anchor: (-anchors[anchor], anchor))[:MAX_ANCHORS]
        return cls(
            {other: copies[other] for other in others[:MAX_COPIES]},
            {anchor: anchors[anchor].bit_length() for anchor in usual},
            other_paragraphs(title, [text, *map(copies.__getitem__, others[MAX_COPIES:])]),
        )


def labels_of(corpus: Corpus) -> dict[str, Labels]:
    """Each document's labels."""
    documents, texts = corpus.store.documents, defaultdict(list)
    anchors, titles = _incoming_anchors(corpus), documents.duplicate_titles()
    for url, digest in differing_copies(corpus):
        texts[url].append(digest)
    labels = {}
    for url, row in corpus.rows().items():
        copies = {other: titles[other] for other in row["duplicates"]}
        text = (
            other_paragraphs(corpus.text(url), map(documents.text, texts[url]))
            if texts[url]
            else ""
        )
        labels[url] = Labels.of(url, row["title"], copies, anchors[url], text)
    return labels


def other_paragraphs(own: str, others: Iterable[str]) -> str:
    """The paragraphs of other texts that one lacks, from A to Z."""
    found = {paragraph for text in others for paragraph in text.split("\n")}
    return "\n".join(sorted(found.difference(own.split("\n"), [""])))


def anchors_given(url: str, links: Iterable[tuple[str | None, str, bool]]) -> set[tuple[str, str]]:
    """The other documents that a page links to, each with each text. Targets are resolved."""
    return {(to, text) for to, text, follow in links if follow and text and to and to != url}


def _incoming_anchors(corpus: Corpus) -> defaultdict[str, dict[str, int]]:
    """For each document's URL, how many other documents link to it with each text."""
    given: Counter[tuple[str, str]] = Counter()
    for url in corpus.urls:
        links = corpus.store.documents.link_rows(url)
        resolved = [(corpus.resolve(to), text, follow) for to, text, follow in links]
        given.update(anchors_given(url, resolved))
    anchors: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for (target, text), pages in given.items():
        anchors[target][text] = pages
    return anchors
