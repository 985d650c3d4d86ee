"""Where keywords stand in the corpus's texts: their tf and df, forms and neighbours."""

import re
from array import array
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.document import Document
from keywd_scrapy.report.cards import Card
from keywd_scrapy.report.matching import Finder, Span

CONTEXT_LENGTH = 70

_BREAK = re.compile("\n")


class Mention(NamedTuple):
    """A text that holds a keyword `tf` times, once at `start:end` in its longest paragraph."""

    card: Card
    tf: int
    start: int
    end: int


class Line(NamedTuple):
    """A keyword in context."""

    before: str
    keyword: str
    after: str


@dataclass(slots=True)
class Habits:
    """How a leading keyword is used."""

    forms: Counter[str] = field(default_factory=Counter)
    company: Counter[str] = field(default_factory=Counter)
    """How many paragraphs it shares with each leading keyword, itself included, by key."""


class Usage:
    """One reading of all texts. As in the index, a title counts in neither tf nor df.

    It keeps the mentions of the `followed` keys, and the habits of the `leading` ones.
    """

    def __init__(
        self, corpus: Corpus, cards: dict[str, Card], leading: set[str], followed: set[str]
    ) -> None:
        self.df: Counter[str] = Counter()
        self.mentions: dict[str, list[Mention]] = {key: [] for key in leading | followed}
        self.habits = {key: Habits() for key in leading}
        self._corpus = corpus
        self._offsets: dict[Card, dict[str, array[int]]] = {}
        finder = Finder(chain.from_iterable(card.finders() for card in cards.values()))
        for document in corpus:
            self._read(document, cards[document.url], finder.find(document.text, document.lang))

    def offsets(self, card: Card) -> dict[str, "array[int]"]:
        """Start, end, start, end… of the page's own and the followed keywords in its text."""
        return self._offsets[card]

    def tf(self, card: Card, key: str) -> int:
        """How often one of these keywords stands in its text."""
        return len(self._offsets[card].get(key, ())) // 2

    def line(self, mention: Mention) -> Line:
        """The mention with the words around it, inside its paragraph."""
        text, (_, _, start, end) = self._corpus[mention.card.url].text, mention
        before = text[max(0, start - CONTEXT_LENGTH) : start].rpartition("\n")[2]
        after = text[end : end + CONTEXT_LENGTH].partition("\n")[0]
        if len(before) == CONTEXT_LENGTH:
            before = "… " + before.split(" ", 1)[-1]
        if len(after) == CONTEXT_LENGTH:
            after = (after.rsplit(" ", 1)[0] or after) + " …"
        return Line(before, text[start:end], after)

    def _read(self, document: Document, card: Card, found: dict[str, list[Span]]) -> None:
        text = document.text
        breaks = [-1, *(match.start() for match in _BREAK.finditer(text)), len(text)]
        self.df.update(found.keys())
        kept = found.keys() & self.mentions.keys() | found.keys() & card.finders().keys()
        self._offsets[card] = {key: array("I", chain.from_iterable(found[key])) for key in kept}
        paragraphs: defaultdict[int, set[str]] = defaultdict(set)
        for key in found.keys() & self.mentions.keys():
            self.mentions[key].append(
                Mention(card, len(found[key]), *_in_prose(found[key], breaks))
            )
            if key in self.habits:
                self.habits[key].forms.update(text[start:end] for start, end in found[key])
                for start, _ in found[key]:
                    paragraphs[bisect(breaks, start)].add(key)
        for keys in paragraphs.values():
            for key in keys:
                self.habits[key].company.update(keys)


def _in_prose(spans: Iterable[Span], breaks: list[int]) -> Span:
    """The span in the longest paragraph, which says more than one in a heading."""

    def paragraph_length(span: Span) -> int:
        after = bisect(breaks, span[0])
        return breaks[after] - breaks[after - 1]

    return max(spans, key=paragraph_length)
