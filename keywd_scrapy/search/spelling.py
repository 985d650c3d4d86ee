"""What a typo was meant to be, by the corpus's own words."""

import re
from collections.abc import Callable, Iterator
from math import log
from string import ascii_lowercase

from keywd_scrapy.lang.lexicon import lexicon
from keywd_scrapy.search.analyser import Analyser
from keywd_scrapy.search.backend import Backend
from keywd_scrapy.search.terms import MIXED_IN, plain
from keywd_scrapy.search.vocabulary import Word, completion_key

SHORTEST_CORRECTED = 3
LONGEST_CORRECTED = 40
MAX_CORRECTIONS = 3
ODDS = 3
"""A word that has hits is taken for a typo only if another is so many times more common."""

_SHORTEST_WITH_HITS = 5
_FEW_PAGES, _FEW_SHARE = 3, 0.0005
_LONG_QUERY = 6
_NEIGHBOURS = 300
_CANDIDATES = 6
_ENDING = 3
"""Two words that differ in so many last letters may be inflections of one."""
_DOUBLED = re.compile(r"(.)\1")
_LEAST_SIMILARITY = 0.8

HitCounter = Callable[[list[str]], list[int]]
"""How many pages have each word and pass the query's filters."""


class Speller:
    """Corrects queries by the vocabulary of one index."""

    def __init__(self, backend: Backend, analyser: Analyser) -> None:
        self._backend, self._analyser = backend, analyser
        self._dictionaries = [lang for lang in MIXED_IN if lang in analyser.langs]

    def corrected(self, text: str, words: str, hits: HitCounter, *, found: bool) -> str | None:
        """A query with the typos among its `words` corrected, or None if it has none.

        `found` says whether it has hits as it stands. If not, two slips in a word are mended too.
        """
        typed = [*dict.fromkeys(re.findall(r"\w+", words))]
        suspects = [word for word in typed if self._may_be_typo(word)]
        unknown = [word for word in suspects if not self._is_in_dictionary(word)]
        others = [word for word in suspects if word not in unknown]
        if len(typed) >= _LONG_QUERY:  # most words of a question that no page has are no typos
            unknown, others = [word for word in unknown if not self._analyser.parts(word)], []
        counts = dict(zip(unknown + others, hits(unknown + others), strict=True))
        doubted = [word for word in counts if not counts[word]]
        doubted += self._rare([word for word in unknown if counts[word]])
        corrected = text
        for word in doubted[:MAX_CORRECTIONS]:
            if meant := self._meant(word, counts[word], hits, try_harder=not found):
                place = rf"(?<![\w:./]){word}\b"
                corrected = re.sub(place, meant.replace("\\", r"\\"), corrected)
        return corrected if corrected != text else None

    def _may_be_typo(self, word: str) -> bool:
        is_word = word.isalpha() and max(word) < "\u2e80"  # before Chinese
        has_length = SHORTEST_CORRECTED <= len(word) <= LONGEST_CORRECTED
        return is_word and has_length and not self._analyser.is_stop_word(word)

    def _rare(self, words: list[str]) -> list[str]:
        """Those that so few pages spell so that they may be those pages' own typos."""
        plains = {word: plain(word) for word in words if len(word) >= _SHORTEST_WITH_HITS}
        most = _FEW_PAGES + self._backend.facts.pages * _FEW_SHARE
        known = self._backend.words(set(plains.values())) if plains else {}
        return [
            word for word, own in plains.items() if own not in known or known[own].pages <= most
        ]

    def _is_in_dictionary(self, word: str) -> bool:
        forms = (word.lower(), word.capitalize())
        return any(lexicon(lang).get(form) for lang in self._dictionaries for form in forms)

    def _meant(self, word: str, own: int, hits: HitCounter, *, try_harder: bool) -> str | None:
        """The likeliest word that has hits, and is far more common than this with its `own`."""
        found = self._backend.words({plain(word), *_slips(word)})
        typed = found.pop(plain(word), None)
        near = [*found.values()]
        if own:  # "uname" is no slip for "Name"
            near = [other for other in near if other.plain[0] == plain(word)[0]]
        elif not near and try_harder:
            near = self._two_slips_away(plain(word))
        near.sort(key=lambda other: (-_likelihood(word, other), other.text))
        texts = [_in_case_of(word, other.text) for other in near[:_CANDIDATES]]
        for other, text, count in zip(near, texts, hits(texts), strict=False):
            # "instalation" finds every "installation" by its stem, so their spellings decide.
            is_usual = other.pages >= ODDS * (typed.pages if typed else 1)
            is_respelt = is_usual and other.plain.endswith(plain(word)[-_ENDING:])
            if count >= max(own if is_respelt else own * ODDS, 1):
                return text
        return None

    def _two_slips_away(self, typed: str) -> list[Word]:
        from rapidfuzz.distance import OSA, Indel

        alike = self._backend.completions(completion_key(typed[:3]), None, _NEIGHBOURS)
        return [
            word
            for word in alike
            if OSA.distance(typed, word.plain) == 2
            and Indel.normalized_similarity(typed, word.plain) > _LEAST_SIMILARITY
        ]


def _in_case_of(typed: str, word: str) -> str:
    return word.capitalize() if typed.istitle() and word.islower() else word


def _likelihood(typed: str, word: Word) -> float:
    """People mean common words, get the first letter right, and drop, swap or double others."""
    own, other = plain(typed), word.plain
    is_doubled = _DOUBLED.sub(r"\1", own) == _DOUBLED.sub(r"\1", other)
    is_usual_slip = len(other) > len(own) or sorted(other) == sorted(own) or is_doubled
    has_case = typed.islower() or typed[0].isupper() == word.text[0].isupper()
    return log(word.pages) + 1.5 * (other[0] == own[0]) + 2 * is_usual_slip + 2 * has_case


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
