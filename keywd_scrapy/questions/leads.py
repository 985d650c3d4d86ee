"""The phrases that lead pages: their best keyphrase candidates."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, cached_property
from itertools import count
from typing import Self

import numpy as np

from keywd_scrapy.arrays import Mask, Numbers, ranges, sorting_order, starts_of_runs, tallied
from keywd_scrapy.corpus.matcher import Matches, find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.keyphrases.grammar import grammar
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.forms import best_form
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.matching import modifier_key
from keywd_scrapy.lang.synonyms import Synonyms
from keywd_scrapy.lang.tokens import segment
from keywd_scrapy.lang.words import FIRST_HAN
from keywd_scrapy.questions.measures import Floats

MAX_CANDIDATES, LEAST_DEPTH = 100_000, 10
"""So many are read of all pages together, but at least so many of each."""

_FIRST = 3
_DEEP = 30  # candidates of each page; a corpus that allows more is small
_BETWEEN_WORDS = re.compile(" |(?<=\\b[dl])['’]")


def depth_for(pages: int) -> int:
    """How many candidates count on each of so many pages."""
    return max(LEAST_DEPTH, MAX_CANDIDATES // max(1, pages))


class Leads:
    """A table of the best candidates of some pages, with a row for each page and phrase.

    A phrase is named by the keys of its tokens, joined by spaces, which its inflections share.
    Those before the last have no ending, so that "Grüner Strom" is "grünen Strom". Phrases that
    the user's aliases or some synonyms make one are named by all their names, joined by tabs.
    """

    def __init__(
        self,
        positions: Positions,
        candidates: Sequence[str],
        depth: int,
        synonyms: Synonyms | None = None,
    ) -> None:
        """`candidates` has the packed ones of each document of `positions`."""
        self._positions, self._depth = positions, depth
        lines = [packed.split("\n", depth)[:depth] if packed else [] for packed in candidates]
        cells = "\t".join(map("\t".join, filter(None, lines))).split("\t")
        sizes = np.fromiter(map(len, lines), np.int64)
        page, place = np.repeat(np.arange(len(lines)), sizes), ranges(0 * sizes, sizes)
        self._spellings = _Spellings(cells[1::3], cells[2::3], positions.langs, page, synonyms)
        self.names = self._spellings.names
        """By the alphabet. A phrase is a place in this list."""
        phrase = self._spellings.phrases[spelling := self._spellings.of_row]
        order = sorting_order((phrase + 1) * len(lines) + page)
        rows = order[
            (starts_of_runs(phrase[order]) | starts_of_runs(page[order])) & (phrase[order] >= 0)
        ]
        self.phrase, self.page, self._spelling = phrase[rows], page[rows], spelling[rows]
        self.place = place[rows]
        """Among the page's candidates, from 0. Rows are ordered by phrase, then by page."""

    def within(self, pages: Mask, depth: int) -> Self:
        """The rows of some pages, down to a depth."""
        own, kept = copy(self), pages[self.page] & (self.place < depth)
        vars(own).pop("_usual", None)
        own.phrase, own.page, own.place = self.phrase[kept], self.page[kept], self.place[kept]
        own._spelling, own._depth = self._spelling[kept], depth
        return own

    @property
    def weights(self) -> Floats:
        """For each row: 1 if the phrase is its page's best, ½ if it is the sixth."""
        return np.asarray(5 / (5 + self.place))

    def on_pages(self, least: int) -> Numbers:
        """The phrases that so many pages have as a candidate.

        In a small corpus the first few of any one page are among them.
        """
        is_kept = np.bincount(self.phrase, minlength=len(self.names)) >= least
        if self._depth > _DEEP:
            is_kept[self.phrase[self.place < _FIRST]] = True
        return np.flatnonzero(is_kept)

    def spellings(self, phrase: int) -> list[str]:
        """The form to print, and then the other names that count for it."""
        bounds, spellings, uses = self._usual
        start, stop, known = bounds[phrase], bounds[phrase + 1], self._spellings
        if stop - start == 1:
            return known.with_others(phrase, known.texts[spellings[start]])
        forms = map(known.texts.__getitem__, spellings[start:stop])
        return known.with_others(phrase, best_form(dict(zip(forms, uses[start:stop], strict=True))))

    def matches(self, phrases: Numbers) -> Matches:
        """Where some of the phrases stand, on any page.

        Chinese characters that mostly stand inside other words are no subject, and get no match.
        """
        spellings = list(map(self.spellings, phrases.tolist()))
        found = find(self._positions, spellings, typed=False)
        is_chinese = np.array([max(own[0]) >= FIRST_HAN for own in spellings], bool)
        if not is_chinese.any():
            return found
        excess = np.bincount(found.phrase, np.where(found.before | found.after, 1, -1), found.size)
        return found.where(~(is_chinese & (excess > 0))[found.phrase])

    @cached_property
    def _usual(self) -> tuple[list[int], list[int], list[int]]:
        """Where each phrase's entries begin; and for each entry, a spelling and its count."""
        pairs, uses = tallied(self.phrase << 32 | self._spelling)
        bounds = np.searchsorted(pairs >> 32, np.arange(len(self.names) + 1))
        return bounds.tolist(), (pairs & 0xFFFFFFFF).tolist(), uses.tolist()


class _Spellings:
    """The distinct spellings of some candidates, and the phrase that each is. -1 is none."""

    def __init__(
        self,
        spellings: list[str],
        keys: list[str],
        langs: list[str],
        pages: Numbers,
        synonyms: Synonyms | None,
    ) -> None:
        last_rows = dict(zip(spellings, count()))
        self.texts, rows = list(last_rows), list(last_rows.values())
        self.of_row = np.fromiter(map(dict(zip(self.texts, count())).get, spellings), np.int64)
        self._langs = list(map(langs.__getitem__, pages[rows].tolist()))
        self._named = list(map(_phrase_name, self.texts, map(keys.__getitem__, rows), self._langs))
        others = self._merge_synonyms(synonyms) if synonyms else {}
        listed = self._merge(aliases().listed) if aliases() else {}
        self.names = sorted(set(self._named) - {""})
        numbers = dict(zip(self.names, count())) | {"": -1}
        self.phrases = np.fromiter(map(numbers.__getitem__, self._named), np.int64)
        self._others = {numbers[name]: others[name] for name in others if name in numbers}
        self._listed = {numbers[name]: aliases().spellings(*listed[name]) for name in listed}

    def with_others(self, phrase: int, usual: str) -> list[str]:
        """A phrase's usual spelling, or the user's for it, and its other names."""
        if phrase in self._others and phrase not in self._listed:
            return list(dict.fromkeys([usual, *self._others[phrase]]))
        return self._listed.get(phrase) or [usual]

    def _merge_synonyms(self, synonyms: Synonyms) -> dict[str, list[str]]:
        openings = cache(synonyms.openings)

        def thing(term: str, lang: str) -> str | None:
            return synonyms.thing(term, lang) if term[:3].lower() in openings(lang) else None

        return {name: sorted(synonyms.spellings(*one)) for name, one in self._merge(thing).items()}

    def _merge(self, group_of: Callable[[str, str], str | None]) -> dict[str, tuple[str, str]]:
        """Make one phrase of each group. Returns each new name with its group and a language."""
        groups, langs = defaultdict[str, set[str]](set), dict[str, str]()
        for text, lang, name in zip(self.texts, self._langs, self._named, strict=True):
            if name and (group := group_of(text, lang)):
                groups[group].add(name)
                langs[group] = lang
        joined = {group: "\t".join(sorted(names)) for group, names in groups.items()}
        renamed = {name: joined[group] for group, names in groups.items() for name in names}
        self._named = list(map(renamed.get, self._named, self._named))
        return {name: (group, langs[group]) for group, name in joined.items()}


def _phrase_name(spelling: str, packed_keys: str, lang: str) -> str:
    """It is "" for a vague word, such as "Montag", "Februar" and "Prozent"."""
    if " " not in packed_keys:
        return "" if packed_keys in grammar(lang).vague else packed_keys
    keys = packed_keys.split(" ")
    if len(_BETWEEN_WORDS.split(spelling)) > len(keys):  # a candidate's keys lack its "of"
        keys = list(map(language(lang).token_key, segment(spelling, lang)[1::2]))
    return " ".join([*(modifier_key(key, lang) for key in keys[:-1]), keys[-1]])
