"""Many texts of one language as arrays, with an element for each token."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from keywd_scrapy.arrays import Mask, Numbers, among, codes, distinct, grouped, interned
from keywd_scrapy.keyphrases.grammar import grammar
from keywd_scrapy.lang.sentences import (
    FULL_STOP,
    INSIDE,
    PARAGRAPH,
    gap_mark,
    is_abbreviation,
)
from keywd_scrapy.lang.tokens import Tokens

JOINING = " =&"
"""The kinds of gap that a phrase may span. "=" stands in a pair that the text has twice."""
OPENING = "\n.:"
"""Those after which a capital says nothing."""
GAP_KINDS = f'{JOINING}{OPENING},-()"/;'
OPENS_QUOTE = re.compile('["„“”«»《]$')
CLOSES_QUOTE = re.compile('^["“”«»》]')

_KINDS = {
    " ": r"^[ '’]?\Z",
    "&": r"^ & \Z",
    "\n": "\n",
    "-": r"^ [-–—] \Z",
    ".": "[.!?。！？|•]",
    ":": "[:：]",
    "(": r"[(（]",
    ")": r"[)）]",
    ",": "[,，、]",
    '"': '["„“”«»《》]',
    "/": "/",
    ";": "",
}
_KIND = re.compile("|".join(f"(?=(?s:.*?)({pattern}))" for pattern in _KINDS.values()))


class Batch:
    """Each text is its title, an end mark, its body and the mark again. The mark's form is "".

    Forms and keys are numbered in order of first use, so no result may depend on their numbers.
    """

    def __init__(self, texts: Sequence[Tokens]) -> None:
        self.lang, self.size = texts[0].lang, len(texts)
        self.grammar = grammar(self.lang)
        self.parts: list[str] = []
        """Gap, token, gap, token: the token at position i is part 2i + 1."""
        bounds = [0]
        for segments in chain.from_iterable(text[1:] for text in texts):
            self.parts += segments
            self.parts.append("")
            bounds.append(len(self.parts) // 2)
        self.starts, self.body_starts = np.array(bounds[::2]), np.array(bounds[1::2])
        """Where each text begins and the last one ends, and where each body begins."""
        self.text = np.repeat(np.arange(self.size), np.diff(self.starts))
        """The text at each position."""
        self.in_body = np.arange(len(self.text)) >= self.body_starts[self.text]
        self._forms_of: dict[int, set[str]] = {}
        self._read_forms()
        self._read_gaps(np.array(bounds))

    def _read_forms(self) -> None:
        self.forms, self.form = interned(self.parts[1::2])
        """The distinct forms, and the number of that at each position."""
        self.units = list(map(self.grammar.unit, self.forms))
        self.implied = self._add_implied_forms()
        """How many forms each form implies, and the numbers of all these, in order."""
        self.lengths = np.fromiter(map(len, self.forms), np.int64)
        self.keys, self.key_of_form = interned(self._keys())
        self.class_of_form = codes("".join([unit.word_class for unit in self.units]))
        self.classes = self.class_of_form[self.form]
        """The word class at each position."""
        self.word, firsts = grouped(self.text * len(self.keys) + self.key_of_form[self.form])
        """A number for each key in each text, at each position."""
        self.uses = np.bincount(self.word, minlength=len(firsts))
        """How often each of those words stands in its text."""

    def _add_implied_forms(self) -> tuple[Numbers, Numbers]:
        """They follow the forms that stand in the texts, which they may repeat."""
        implied = [unit.implied for unit in self.units]
        forms, numbers = interned(list(chain.from_iterable(implied)))
        self.forms += forms
        self.units += map(self.grammar.unit, forms)
        return np.fromiter(map(len, implied), np.int64), numbers + len(implied)

    def _keys(self) -> list[str]:
        """Nord-Korea has that of Nordkorea, and "Grüner Strom" those of "grünen Strom"."""
        unit = self.grammar.unit
        return [
            (unit(form.lower()) if own.word_class == "A" else own).key.replace("-", "")
            for form, own in zip(self.forms, self.units, strict=True)
        ]

    def _read_gaps(self, bounds: Numbers) -> None:
        self.gaps, self.gap = interned(self.parts[::2])
        """The distinct gaps, and the number of that before each position."""
        self.kinds = codes("".join(map(_kind, self.gaps)))[self.gap]
        """One of `GAP_KINDS` for the gap before each position."""
        self.breaks = codes("".join(map(gap_mark, self.gaps)))[self.gap]
        """Its mark, as `lang.sentences.breaks` gives it."""
        stops = np.flatnonzero(self.gap_is(FULL_STOP))
        before, which = distinct(self.form[stops - 1])
        is_short = [is_abbreviation(self.forms[form], self.lang) for form in before.tolist()]
        self.abbreviations = stops[np.array(is_short, bool)[which]] - 1
        """The positions of words that have a full stop of their own."""
        self.breaks[self.abbreviations + 1] = ord(INSIDE)
        edges = np.concatenate([bounds[:-1], bounds[1:] - 1])
        self.breaks[edges] = self.kinds[edges] = ord(PARAGRAPH)

    def gap_is(self, pattern: str | re.Pattern[str]) -> Mask:
        """Before which positions this gap stands, or one that holds a pattern."""
        test = pattern.__eq__ if isinstance(pattern, str) else pattern.search
        return np.array([bool(test(gap)) for gap in self.gaps])[self.gap]

    def is_class(self, classes: str) -> Mask:
        """Which positions have one of some word classes."""
        return among(self.classes, classes)

    def has(self, at: int, form: str) -> bool:
        """Whether the text that a position is in has a form."""
        if (text := int(self.text[at])) not in self._forms_of:
            start, end = self.starts[text : text + 2]
            self._forms_of[text] = set(self.parts[2 * start + 1 : 2 * end : 2])
        return form in self._forms_of[text]

    def anywhere(self, where: Mask) -> Mask:
        """The positions of every word that its text has somewhere in these positions."""
        found = np.zeros(len(self.uses), bool)
        found[self.word[where]] = True
        return found[self.word]


@lru_cache(maxsize=10_000)
def _kind(gap: str) -> str:
    match = _KIND.match(gap)
    assert match and match.lastindex
    return list(_KINDS)[match.lastindex - 1]
