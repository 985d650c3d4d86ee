"""Where keywords stand in the corpus's texts: their tf and df, forms and neighbours."""

import re
from array import array
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from sys import intern

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.report.cards import Card
from keywd_scrapy.report.matching import Finder, Span

_BREAK = re.compile("\n")


@dataclass(slots=True)
class Habits:
    """How a leading keyword is used."""

    forms: Counter[str] = field(default_factory=Counter)
    company: Counter[str] = field(default_factory=Counter)
    """How many paragraphs it shares with each leading keyword, itself included, by key."""


class Usage:
    """One reading of all texts. As in the index, a title counts in neither tf nor df.

    Every keyword gets its df. Places are kept on the pages that have the keyword, and on all
    pages for the `leading` and `followed` keys.
    """

    def __init__(
        self, corpus: Corpus, cards: dict[str, Card], leading: set[str], followed: set[str]
    ) -> None:
        self.df: Counter[str] = Counter()
        self.mentions: dict[str, list[Card]] = {key: [] for key in leading | followed}
        self.habits = {key: Habits() for key in leading}
        self.offsets: dict[Card, dict[str, Sequence[int]]] = {}
        """Start, end, start, end… of keywords in a page's text, by key."""
        finder = Finder(followed | {key for card in cards.values() for key in card.finders()})
        for document in corpus:
            found = finder.find(document.text, document.lang)
            self._note_places(cards[document.url], found)
            self._note_habits(document.text, found)

    def tf(self, card: Card, key: str) -> int:
        """How often a keyword whose places are kept stands in a page's text."""
        return len(self.offsets[card].get(key, ())) // 2

    def total(self, key: str) -> int:
        """How often a leading or followed keyword stands in all texts."""
        return sum(self.tf(card, key) for card in self.mentions[key])

    def _note_places(self, card: Card, found: dict[str, list[Span]]) -> None:
        self.df.update(found.keys())
        followed = found.keys() & self.mentions.keys()
        for key in followed:
            self.mentions[key].append(card)
        self.offsets[card] = {
            intern(key): array("I", chain.from_iterable(found.get(key, ())))
            for key in sorted(followed.union(card.finders()))
        }

    def _note_habits(self, text: str, found: dict[str, list[Span]]) -> None:
        breaks = [match.start() for match in _BREAK.finditer(text)]
        paragraphs: defaultdict[int, set[str]] = defaultdict(set)
        for key in found.keys() & self.habits.keys():
            self.habits[key].forms.update(text[start:end] for start, end in found[key])
            for start, _ in found[key]:
                paragraphs[bisect(breaks, start)].add(key)
        for keys in paragraphs.values():
            for key in keys:
                self.habits[key].company.update(keys)
