"""What the vocabulary says about a query's words: their parts, and what a typo was meant to be."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from string import ascii_lowercase

from keywd_scrapy.search.backend import Backend
from keywd_scrapy.search.terms import plain

SHORTEST_CORRECTED = 4
LONGEST_WORD = 40
_SHORTEST_PART = 4
_NEIGHBOURS = 200


def compound_parts(words: Iterable[str], backend: Backend) -> dict[str, tuple[str, str]]:
    """For each plain word that joins two of the vocabulary, the two that stand on most pages."""
    splits = {word: list(_splits(word)) for word in words if _is_word(word)}
    known = backend.spellings({part for pairs in splits.values() for p in pairs for part in p})
    parts = {}
    for word, pairs in splits.items():
        if real := [(known[a], known[b]) for a, b in pairs if a in known and b in known]:
            first, last = max(real, key=lambda pair: pair[0].pages * pair[1].pages)
            parts[word] = first.text, last.text
    return parts


def correction(word: str, backend: Backend, *, try_harder: bool) -> str | None:
    """The most common word that is one slip away, or, trying harder, one that starts alike."""
    typed = plain(word)
    if len(typed) < SHORTEST_CORRECTED or not _is_word(typed):
        return None
    if near := backend.spellings(set(_slips(word))):
        return min(near.values(), key=lambda spelling: (-spelling.pages, spelling.text)).text
    if not try_harder:
        return None
    neighbours = (text for text, _ in backend.completions(typed[:3], _NEIGHBOURS))
    others = {plain(text): text for text in neighbours if abs(len(text) - len(word)) <= 2}
    close = get_close_matches(typed, others, n=1, cutoff=0.82)
    return others[close[0]] if close else None


def _is_word(word: str) -> bool:
    return word.isalpha() and len(word) <= LONGEST_WORD and max(word) < "\u2e80"  # before CJK


def _splits(word: str) -> Iterator[tuple[str, str]]:
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
        first, last = word[:cut], word[cut:]
        # The joint may add letters (Arbeit-s-markt, Seite-n-zahl) or drop one (Zell-breite).
        joints = (first.removesuffix(joint) for joint in ("s", "n", "en", "es"))
        for form in dict.fromkeys((first, f"{first}e", *joints)):
            if len(form) >= _SHORTEST_PART:
                yield form, last


def _slips(word: str) -> Iterator[str]:
    """The plain spellings of all that is one letter less, more or other, or two swapped."""
    own = [plain(letter) for letter in word]
    letters = {*ascii_lowercase, "ae", "oe", "ue", "ss", *own}
    for cut in range(len(own) + 1):
        head, this, following = "".join(own[:cut]), "".join(own[cut : cut + 1]), own[cut + 1 :]
        tail = "".join(following)
        yield head + tail
        yield "".join([head, *following[:1], this, *following[1:]])
        for rest in (tail, this + tail):
            yield from [f"{head}{letter}{rest}" for letter in letters]
