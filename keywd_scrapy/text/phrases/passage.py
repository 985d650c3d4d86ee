"""A page's title and text as a row of classified units, and the phrases that it holds."""

import re
from collections import Counter
from functools import lru_cache

from keywd_scrapy.text.phrases.grammar import grammar
from keywd_scrapy.text.words import split_units

MAX_PHRASE_LENGTH = 4

Keys = tuple[str, ...]
"""The keys of a phrase's units: the same for all its inflected forms."""

_RUN = re.compile("[NXInaegvz9](?: (?:O (?:D )?)?[NXInaegvz9])*+")
_ANY_WORD = re.compile("[NXInaegv]")
_LONGEST_RUN = 40
_SENTENCE_END = re.compile(r"[.!?:\n。！？|„“«•]")
_TITLE_SEPARATOR = re.compile(r"\s[-–—·•»›]\s|\||::")
_CAPITAL_AT_START = re.compile(r"\.N")
_LOWER_CASE_NAME = re.compile("[PO] v(?! [NXav])")
_GAP_CLASSES = {" ": " ", "": " ", "'": " ", "’": " ", ", ": ",", ". ": ".", ".\n": ".", "\n": "."}


class Passage:
    """The units of a title and a text, title first.

    `parts` alternates between gaps and units, so unit i is part 2i + 1. `classes` has a character
    for each part: a unit's word class, and for a gap a space (inside a clause), a full stop
    (between sentences) or a comma (any other break). `before` and `after` hold, for each unit,
    the class of the break or else of the unit on that side.
    """

    def __init__(self, title: str, text: str, lang: str) -> None:
        self.grammar = grammar(lang)
        chinese = self.grammar.language.segments_han
        head, body = split_units(title, chinese=chinese), split_units(text, chinese=chinese)
        self.parts = [*head[:-1], "\n", *body[1:]]
        self.title_length = len(head) // 2
        self.units = list(map(self.grammar.unit, self.parts[1::2]))
        self.keys = [unit.key for unit in self.units]
        self.classes = self._classify()
        gaps, words = self.classes[::2], self.classes[1::2]
        self.before = [w if gap == " " else gap for w, gap in zip(f".{words}", gaps, strict=True)]
        self.after = [w if gap == " " else gap for w, gap in zip(f"{words}.", gaps, strict=True)][
            1:
        ]

    def spelling(self, start: int, length: int) -> str:
        """A phrase as it stands in the text."""
        return "".join(self.parts[2 * start + 1 : 2 * (start + length)])

    def phrases(self) -> dict[Keys, list[int]]:
        """The units at which each noun phrase begins. Failing any, single words stand in."""
        return self._find(self.grammar.phrase) or self._find(_ANY_WORD)

    def _find(self, phrase: re.Pattern[str]) -> dict[Keys, list[int]]:
        found: dict[Keys, list[int]] = {}
        keys = tuple(self.keys)
        for run in _RUN.finditer(self.classes):
            offset = run.start() // 2
            for start, end in _matches(phrase, run[0][: 2 * _LONGEST_RUN : 2]):
                found.setdefault(keys[offset + start : offset + end], []).append(offset + start)
        return found

    def _classify(self) -> str:
        classes = ["."] * len(self.parts)
        classes[2:-1:2] = [_GAP_CLASSES.get(gap) or _break(gap) for gap in self.parts[2:-1:2]]
        classes[1::2] = [unit.word_class for unit in self.units]
        for units in (*self._stop_phrases(), *self._site_names()):
            classes[2 * units.start + 1 : 2 * units.stop : 2] = "S" * len(units)
        self._doubt_capitals(classes)
        if self.grammar.name == "de":
            self._find_lower_case_names(classes)
        return "".join(classes)

    def _stop_phrases(self) -> list[range]:
        phrases = self.grammar.stop_phrases
        if phrases.keys().isdisjoint(self.keys):
            return []
        return [
            range(start, start + len(phrase))
            for start, key in enumerate(self.keys)
            for phrase in phrases.get(key, ())
            if self.keys[start : start + len(phrase)] == phrase
        ]

    def _site_names(self) -> list[range]:
        """The pieces of a title like "Subject | Site" that the text does not take up.

        A name that stands in every title but in no text has no df to give it away.
        """
        length = self.title_length
        cuts = [i for i in range(1, length) if _TITLE_SEPARATOR.search(self.parts[2 * i])]
        if not cuts:
            return []
        pieces, in_text = list(map(range, [0, *cuts], [*cuts, length])), set(self.keys[length:])
        unused = [
            piece
            for piece in pieces
            if sum(1 if self.keys[i] in in_text else -1 for i in piece if self.units[i].terms) <= 0
        ]
        return unused[1:] if unused == pieces else unused

    def _doubt_capitals(self, classes: list[str]) -> None:
        """A capital at a sentence's start says nothing; the word's other uses may."""
        starts = [match.end() - 1 for match in _CAPITAL_AT_START.finditer("".join(classes))]
        for at in starts:
            classes[at] = "I"
        capitals = {key for key, c in zip(self.keys, classes[1::2], strict=True) if c == "N"}
        for at in starts:
            if self.keys[at // 2] in capitals:
                classes[at] = "N"
            elif self.grammar.open_class(self.parts[at].lower()) == "V":
                classes[at] = "V"

    def _find_lower_case_names(self, classes: list[str]) -> None:
        """Twice "mit dpkg" or "von systemd" shows a name, though German nouns have capitals."""
        uses = Counter(self.parts[m.end() - 1] for m in _LOWER_CASE_NAME.finditer("".join(classes)))
        if names := {word for word, count in uses.items() if count > 1}:
            for at, part in enumerate(self.parts):
                if part in names and classes[at] == "v":
                    classes[at] = "X"


def _break(gap: str) -> str:
    return "." if _SENTENCE_END.search(gap) else ","


@lru_cache(maxsize=10_000)
def _matches(phrase: re.Pattern[str], run: str) -> list[tuple[int, int]]:
    return [
        (start, end)
        for start in range(len(run))
        for end in range(start + 1, min(start + MAX_PHRASE_LENGTH, len(run)) + 1)
        if phrase.fullmatch(run, start, end)
    ]
