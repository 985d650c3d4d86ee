"""A page's title and text as a row of classified units, and the phrases that it holds."""

import re
from collections.abc import Iterator
from functools import lru_cache

from keywd_scrapy.text.phrases.grammar import grammar
from keywd_scrapy.text.words import split_units

MAX_PHRASE_LENGTH = 4

Span = tuple[int, int]
"""The index of a phrase's first unit, and of the unit after its last."""

_RUN = re.compile("[NXInaegvz9](?: (?:O (?:D )?)?[NXInaegvz9])*+")
_SENTENCE_END = re.compile(r"[.!?:\n。！？|„“«•]")
_JOINING_GAPS = frozenset((" ", "", "'", "’"))


class Passage:
    """The units of a title and a text, title first.

    `classes` has a character for each of `parts`: a unit's word class, and for a gap a space
    (inside a clause), a full stop (between sentences) or a comma (any other break).
    """

    def __init__(self, title: str, text: str, lang: str) -> None:
        self.grammar = grammar(lang)
        chinese = self.grammar.language.segments_han
        head, body = split_units(title, chinese=chinese), split_units(text, chinese=chinese)
        self.parts = [*head[:-1], "\n", *body[1:]]
        self.title_length = len(head) // 2
        self.units = list(map(self.grammar.unit, self.parts[1::2]))
        self.keys = [unit.key for unit in self.units]
        self.classes = self._classes()

    def spelling(self, span: Span) -> str:
        """A phrase as it stands in the text."""
        return "".join(self.parts[2 * span[0] + 1 : 2 * span[1]])

    def phrases(self) -> dict[tuple[str, ...], list[Span]]:
        """Where each phrase that the grammar allows stands, under its units' keys."""
        found: dict[tuple[str, ...], list[Span]] = {}
        for run in _RUN.finditer(self.classes):
            offset = run.start() // 2
            for start, end in _allowed(self.grammar.phrase, run[0][::2]):
                span = offset + start, offset + end
                found.setdefault(tuple(self.keys[span[0] : span[1]]), []).append(span)
        return found

    def _classes(self) -> str:
        classes = ["."] * len(self.parts)
        classes[2:-1:2] = map(_gap_class, self.parts[2:-1:2])
        classes[1::2] = [unit.word_class for unit in self.units]
        for index in self._in_stop_phrases():
            classes[2 * index + 1] = "S"
        self._doubt_capitals(classes)
        return "".join(classes)

    def _doubt_capitals(self, classes: list[str]) -> None:
        """A capital at a sentence's start says nothing; the word's other uses may."""
        inside = {
            key: word_class
            for key, gap, word_class in zip(self.keys, classes[::2], classes[1::2], strict=False)
            if gap != "." and word_class == "N"
        }
        for match in re.finditer(r"\.N", "".join(classes)):
            at = match.start() + 1
            if self.keys[at // 2] not in inside:
                lower = self.grammar.unit(self.parts[at].lower()).word_class
                classes[at] = "V" if lower == "V" else "I"

    def _in_stop_phrases(self) -> Iterator[int]:
        for phrase in self.grammar.stop_phrases:
            if phrase[0] in self.keys:
                for start, key in enumerate(self.keys):
                    if key == phrase[0] and self.keys[start : start + len(phrase)] == phrase:
                        yield from range(start, start + len(phrase))


def _gap_class(gap: str) -> str:
    return " " if gap in _JOINING_GAPS else "." if _SENTENCE_END.search(gap) else ","


@lru_cache(maxsize=10_000)
def _allowed(phrase: re.Pattern[str], run: str) -> list[Span]:
    return [
        (start, end)
        for start in range(len(run))
        for end in range(start + 1, min(start + MAX_PHRASE_LENGTH, len(run)) + 1)
        if phrase.fullmatch(run, start, end)
    ]
