"""Where two versions of a text differ."""

import re
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from typing import NamedTuple

CONTEXT_WORDS, MAX_CONTEXT_WORDS = 12, 40
_MIN_WORDS_BETWEEN, _MIN_WORDS_AT_EDGE = 5, 2
"""Fewer words that two versions share are chance, and don't part two passages."""
_MAX_ALIGNED = 3000
"""Aligning is quadratic. With more lines or words, all between the common ends is one passage."""
_SENTENCE_END = re.compile(r"[.!?][\"“”»«)]? |[。！？] ?")
_FIGURE = re.compile(r"\W{0,3}\d[\d\W]{0,16}\w{0,8}\W?")
_WORD = re.compile(r"[\u3400-\u9fff]\s*|[^\s\u3400-\u9fff]+\s*|\s+")


class ChangedPassage(NamedTuple):
    """One edit in a text: `before + removed + after` has become `before + added + after`."""

    before: str
    removed: str
    added: str
    after: str

    @property
    def old(self) -> str:
        """The sentences that the edit has touched, as they were. Empty if whole ones were added."""
        return self._in_sentence(self.removed)

    @property
    def new(self) -> str:
        """The same as they are now."""
        return self._in_sentence(self.added)

    def _in_sentence(self, words: str) -> str:
        before = _SENTENCE_END.split(self.before)[-1]
        is_whole = all(_SENTENCE_END.search(x[-4:]) for x in (self.removed, self.added) if x)
        end = _SENTENCE_END.search(self.after)
        after = "" if is_whole and (words or not before) else self.after[: end and end.end()]
        return (before + words + after).strip()


def passages_between(earlier: list[str], later: list[str]) -> list[ChangedPassage]:
    """The edits of some lines in reading order, each cut to the words that differ."""
    found: list[ChangedPassage] = []
    for removed, added in _differences(earlier, later, least_between=1):
        old, new = earlier[removed], later[added]
        # A figure on a line of its own is a table's cell, and says nothing without its row's label.
        is_cell = all(map(_FIGURE.fullmatch, old + new)) and added.start > 1
        label = later[added.start - 1 : added.start] if is_cell else []
        # As many lines as before are most likely the same ones, such as the rows of a price list.
        pairs = (
            [([a], [b]) for a, b in zip(old, new, strict=True)]
            if len(old) == len(new)
            else [(old, new)]
        )
        for a, b in pairs:
            found += _passages(_words(label + a), _words(label + b))
    return found


def _words(lines: list[str]) -> list[str]:
    return _WORD.findall("".join(f"{line} " for line in lines))


def _passages(old: list[str], new: list[str]) -> Iterator[ChangedPassage]:
    for removed, added in _differences(old, new, _MIN_WORDS_BETWEEN):
        start = added.start - _context(
            new[max(added.start - MAX_CONTEXT_WORDS, 0) : added.start][::-1], 0
        )
        end = added.stop + _context(new[added.stop : added.stop + MAX_CONTEXT_WORDS], 1)
        yield ChangedPassage(
            before="… " * (start > 0) + "".join(new[start : added.start]),
            removed="".join(old[removed]),
            added="".join(new[added]),
            after="".join(new[added.stop : end]) + "…" * (end < len(new)),
        )


def _context(words: list[str], with_last: int) -> int:
    """How many of the words next to an edit are shown: `CONTEXT_WORDS`, or its whole sentence."""
    ends = (at + with_last for at, word in enumerate(words) if _SENTENCE_END.search(word))
    whole = next(ends, len(words) if len(words) < MAX_CONTEXT_WORDS else 0)
    return min(max(whole, CONTEXT_WORDS), len(words))


def _differences(old: list[str], new: list[str], least_between: int) -> list[tuple[slice, slice]]:
    """Each stretch of `old` that was edited, with what it has become in `new`."""
    start = _common_start(old, new)
    end = _common_start(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    small = len(old) + len(new) <= _MAX_ALIGNED
    common = SequenceMatcher(None, old, new).get_matching_blocks() if small else []
    shared = [run for run in common if run.size >= least_between or _is_at_edge(run, old, new)]
    stretches, i, j = [], 0, 0
    for a, b, size in [*shared, (len(old), len(new), 0)]:
        if (a, b) != (i, j):
            stretches.append((slice(start + i, start + a), slice(start + j, start + b)))
        i, j = a + size, b + size
    return stretches


def _is_at_edge(run: Match, old: list[str], new: list[str]) -> bool:
    """Whether some shared words begin or end a sentence in both versions, which is no chance."""
    a, b, size = run
    if size < _MIN_WORDS_AT_EDGE:
        return False
    begins = min(a, b) > 0 and all(map(_SENTENCE_END.search, (old[a - 1], new[b - 1])))
    return begins or any(map(_SENTENCE_END.search, old[a : a + size]))


def _common_start(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(old), len(new)))
