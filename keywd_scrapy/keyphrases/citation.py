"""The form in which a keyword is printed: "Deutsche Post" for "der Deutschen Post"."""

import re
from collections import Counter
from functools import cache, lru_cache

import numpy as np

from keywd_scrapy.arrays import Mask, among
from keywd_scrapy.keyphrases.batch import JOINING
from keywd_scrapy.keyphrases.candidates import Candidates
from keywd_scrapy.keyphrases.grammar import CAPITALS
from keywd_scrapy.lang.folders import language_data
from keywd_scrapy.lang.forms import best_form
from keywd_scrapy.lang.language import POSSESSIVES
from keywd_scrapy.lang.lemmas import ADJECTIVE_ENDING, nominative
from keywd_scrapy.lang.lexicon import zipf
from keywd_scrapy.lang.words import without_inclusive_ending

_SPACES = (" ", " „", ' "', " »", " «")
_NOUNS = f"{CAPITALS}T"
_VOWELS = "aeiouy"

_nominative = lru_cache(10_000)(nominative)


class Spellings:
    """Spells a batch's candidates."""

    def __init__(self, candidates: Candidates) -> None:
        batch, uses, shown = candidates.batch, candidates.uses, candidates.shown
        self._batch, self._parts, self._grammar = batch, batch.parts, batch.grammar
        self._classes = batch.classes.tobytes().decode()
        self._is_inclusive = "inclusive_forms" in batch.grammar.rules
        is_full = ~(uses.is_short | uses.is_implied)
        self._starts = uses.start[is_full].tolist()
        self._bounds = np.searchsorted(uses.phrase[is_full], range(len(candidates) + 1)).tolist()
        self._lengths, self._forms = shown.length.tolist(), shown.form.tolist()
        self._is_plain = _is_plain(candidates, is_full).tolist()
        self._endings = "sn" if batch.grammar.declines else "es)" if self._is_inclusive else "s"
        """Those that a word may lose."""
        self._german = Nominatives(candidates, self._classes) if batch.grammar.declines else None

    def __call__(self, candidate: int) -> tuple[str, list[str]]:
        """A candidate's usual spelling, and the keys of its words other than particles."""
        if self._is_plain[candidate]:  # only a short cut, for most
            form = self._batch.forms[number := self._forms[candidate]]
            own = self._batch.units[number]
            if form[-1] not in self._endings or form == own.lemma:
                return form, [own.key]
        starts = self._starts[self._bounds[candidate] : self._bounds[candidate + 1]]
        length, unit = self._lengths[candidate], self._grammar.unit
        if not starts:
            implied = unit(form := self._batch.forms[self._forms[candidate]])
            return implied.terms[0][1] if form.isalpha() and implied.terms else form, [implied.key]
        start = starts[0] if len(starts) == 1 else self._usual(starts, length)
        parts = self._parts[2 * start + 1 : 2 * (start + length)]
        if length == 1:
            keys = [unit(parts[0]).key]
        else:
            words = zip(parts[::2], self._classes[start : start + length], strict=True)
            keys = [unit(word).key for word, kind in words if kind not in "ODWCSdfm"]
        if self._german:
            return self._german.phrase(parts, start, starts), keys
        if self._is_inclusive:
            parts = list(map(without_inclusive_ending, parts))
        if parts[-1].endswith(POSSESSIVES) and self._is_owner(start, parts):
            parts[-1] = parts[-1][:-2]
        return "".join(parts), keys

    def _is_owner(self, start: int, parts: list[str]) -> bool:
        """Whether 's is an ending, as in "Donald Trump's", and no part of a name like "Moody's"."""
        is_person = self._classes[start] in "GT" and len(parts) > 1 and parts[-2] != " & "
        return is_person or parts[-1].islower() or self._batch.has(start, parts[-1][:-2])

    def _usual(self, starts: list[int], length: int) -> int:
        parts = self._parts
        if length == 1:
            spellings = [parts[2 * at + 1] for at in starts]
        else:
            spellings = ["".join(parts[2 * at + 1 : 2 * (at + length)]) for at in starts]
        if spellings.count(spellings[0]) == len(starts):
            return starts[0]
        return starts[spellings.index(best_form(Counter(spellings)))]


def _is_plain(candidates: Candidates, is_full: Mask) -> Mask:
    """Which candidates are one word in one spelling."""
    uses, shown = candidates.uses, candidates.shown
    varies = candidates.reduced(np.logical_or, is_full & (uses.form != shown.form[uses.phrase]))
    return np.asarray(~varies & (shown.length == 1) & ~shown.is_implied)


class Nominatives:
    """Takes the endings of their cases from German phrases. A plural stays a plural."""

    def __init__(self, candidates: Candidates, classes: str) -> None:
        self._batch = batch = candidates.batch
        self._parts, self._classes, self._unit = batch.parts, classes, batch.grammar.unit
        self._is_joined = among(batch.kinds, JOINING).tobytes()
        self._articles, self._genders = _declension(batch.lang)
        self._has = batch.has

    def phrase(self, parts: list[str], start: int, starts: list[int]) -> str:
        """The nominative of the words and gaps at `start`, one of a phrase's `starts`."""
        if len(parts) == 1:
            return self._noun(start, starts) if parts[0][-1] in "sn" else parts[0]
        last, adjectives = len(parts) // 2, 0
        while adjectives < last and self._is_adjective(start + adjectives):
            adjectives += 1
        if adjectives == last or self._classes[start + last - 1] == "Q":
            parts[-1] = self._noun(start + last, [use + last for use in starts])
        elif parts[-1][-1] == "s" and self._ends_in_genitive(start, starts, last):
            parts[-1] = parts[-1][:-1]
        if adjectives:
            ending = self._adjective_ending(starts, adjectives, start, parts[2 * adjectives])
            for at in range(0, 2 * adjectives, 2):
                parts[at] = ADJECTIVE_ENDING.sub(ending, parts[at])
        return "".join(parts)

    def _noun(self, at: int, uses: list[int]) -> str:
        word = self._parts[2 * at + 1]
        lemma = self._unit(word).lemma
        first, hyphen, last = word.rpartition("-")
        if word[-1] not in "sn" or last == lemma:
            return word
        form = first + hyphen + _nominative(last, lemma)
        if word[-1] == "s":
            if len(form) < len(word) - 1 and self._classes[at] != "H":
                return form
            if not self._is_genitive(at, uses, word, lemma):
                return word
            return word[:-2] if word.endswith("sses") else word[:-1]
        singular = form.removesuffix("n" if lemma.endswith("e") else "en")
        is_weak = lemma and singular.endswith(lemma) and self._genders["weak"].search(singular)
        return singular if is_weak and self._follows("singular", at) else form

    def _is_genitive(self, at: int, uses: list[int], word: str, lemma: str) -> bool:
        """Whether a noun ends in the s of "des Akkus" or "Merkels Plan", not of a plural."""
        if word[-2:] == "ss" or word.lower().endswith(lemma.lower() or "\0"):
            return False
        if not lemma and (word[-2] in "siu" or not word[-2].islower()):
            return self._has(at, word[:-1])
        is_place = self._unit(word[:-1]).word_class == "L"
        if is_place or (word[-2] not in _VOWELS and self._classes[at] in "NEIT"):
            return True
        if self._follows("genitive", at):
            return True
        if self._follows("plural", at) or self._classes[at] == "G":
            return False
        if (lemma.istitle() and (word[-2] not in _VOWELS or len(word) > 6)) or self._has(
            at, word[:-1]
        ):
            return self._stands_as_genitive(at, at)
        return not lemma and all(map(self._precedes_noun, uses))

    def _ends_in_genitive(self, start: int, starts: list[int], last: int) -> bool:
        """So does "Angela Merkels Plan", but not "General Motors" or "sagt Jonas Helmes"."""
        word = self._parts[2 * (start + last) + 1]
        is_declined = self._unit(word).lemma == word[:-1]
        if self._classes[start] != "G":
            return is_declined and self._follows("genitive", start)
        if self._has(start, word[:-1]):
            return True
        code = self._batch.lang
        is_known = is_declined or zipf(word[:-1], code) > zipf(word, code) == 0
        return is_known and all(self._stands_as_genitive(use, use + last) for use in starts)

    def _adjective_ending(self, starts: list[int], adjectives: int, start: int, noun: str) -> str:
        """The ending with no article: er or es before a masculine or neuter singular, else e."""
        written = self._parts[2 * (start + adjectives) + 1]
        lemma = self._unit(written).lemma
        is_dative_plural = written.endswith(("ern", "eln")) and written != noun
        is_plural = lemma and not noun.lower().endswith(lemma.lower())
        if is_dative_plural or is_plural or self._batch.grammar.is_adjective(noun):
            return "e"
        uses = [at for at in starts if self._parts[2 * (at + adjectives) + 1] in (noun, written)]
        # Where nothing stands before it, as in a title, it most likely is in the nominative.
        for use in sorted(uses, key=lambda use: bool(self._article(use))):
            if ending := self._shown_ending(use, noun):
                return ending
        return "es" if self._genders["neuter"].search(noun.lower()) else "er"

    def _shown_ending(self, start: int, noun: str) -> str:
        """What one use says of the noun's gender. "dem" and "des" leave two open, and give ""."""
        article, word = self._article(start), self._parts[2 * start + 1]
        fits = {name for name, pattern in self._articles.items() if pattern.fullmatch(article)}
        ending, is_feminine = word[-2:], self._genders["feminine"].search(noun.lower())
        if "feminine_or_masculine" in fits:
            return "e" if ending == "en" else "er"
        if "neuter" in fits or ending == "es":
            return "es"
        if "feminine" in fits or ending[-1] == "e":
            return "e"
        if ending == "er":
            before = self._classes[start - 1] if self._is_joined[start] else "."
            is_oblique = before in "POf" or (before in _NOUNS and word.islower())
            return "e" if is_oblique or is_feminine else "er"
        if ending == "en" and "singular" not in fits:
            return "e" if noun.endswith("n") or is_feminine else ""
        return "e" if "plural_or_accusative" in fits and noun.endswith("en") else ""

    def _stands_as_genitive(self, first: int, last: int) -> bool:
        follows_noun = self._is_joined[first] and self._classes[first - 1] in "NEI"
        return follows_noun or self._precedes_noun(last)

    def _precedes_noun(self, at: int) -> bool:
        return bool(self._is_joined[at + 1]) and self._classes[at + 1] in f"{_NOUNS}a"

    def _follows(self, articles: str, at: int) -> bool:
        return self._articles[articles].fullmatch(self._article(at)) is not None

    def _article(self, at: int) -> str:
        """The word before a noun and its adjectives, within its clause."""
        for before in range(at - 1, at - 6, -1):
            if not self._is_joined[before + 1] and self._parts[2 * before + 2] not in _SPACES:
                break
            if self._classes[before] not in "aAQV9":
                return self._parts[2 * before + 1]
        return ""

    def _is_adjective(self, at: int) -> bool:
        word, word_class = self._parts[2 * at + 1], self._classes[at]
        if word_class == "a":
            return not self._unit(word).lemma or self._batch.grammar.is_adjective(word)
        return word_class == "A"


@cache
def _declension(lang: str) -> tuple[dict[str, re.Pattern[str]], dict[str, re.Pattern[str]]]:
    rules = language_data(lang, "grammar")
    articles = {name: re.compile(pattern) for name, pattern in rules["declension"].items()}
    endings = {name: "|".join(words.split()) for name, words in rules["genders"].items()}
    return articles, {name: re.compile(f"(?:{either})$") for name, either in endings.items()}
