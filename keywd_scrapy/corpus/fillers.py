"""Which of a vocabulary's forms fill each slot of a phrase."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from keywd_scrapy.arrays import Multimap, Numbers, starts_of_runs
from keywd_scrapy.corpus.patterns import Slot
from keywd_scrapy.corpus.vocabulary import Forms, lower
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.matching import PLAIN, lemma_key, modifier_forms
from keywd_scrapy.lang.words import FIRST_HAN, HAN_RUN, simplified

Row = tuple[int, int, int, int]
"""A form, a slot, and how many of the form's characters lie before the word and after it."""


class Rule(NamedTuple):
    """How words match; see `matcher.find`."""

    any_form: bool
    case: bool
    typed: bool
    lemmas: bool


class Fillers:
    """The forms for some slots. What holds in every language is worked out once."""

    def __init__(self, vocabulary: Forms, slots: Sequence[Slot], rule: Rule) -> None:
        self._vocabulary, self._slots, self._rule = vocabulary, slots, rule
        self._words: list[tuple[int, str]] = []
        self._runs: defaultdict[str, list[int]] = defaultdict(list)
        self._spellings: defaultdict[str, list[int]] = defaultdict(list)
        self._rows: list[Numbers] = []
        for number, slot in enumerate(slots):
            for word in slot.text.split("|") if rule.typed else [slot.text]:
                self._add(number, word)
        self._rows += _table(self._spelled()), _table(self._chinese())

    def in_language(self, lang: str) -> Numbers:
        """A `Row` for each form of the texts in a language, and each slot that it fills."""
        rows = np.concatenate([*self._rows, *self._inflections(lang)])
        if self._rule.case and self._rule.any_form:
            forms, pairs = self._vocabulary.forms, rows[:, :3].tolist()
            cases = [
                forms[f][at].isupper() == self._slots[s].text[0].isupper() for f, s, at in pairs
            ]
            rows = rows[np.array(cases, bool)]
        codes = rows[:, 0] << 38 | rows[:, 1] << 12 | np.minimum(rows[:, 2], 4095)
        order = np.argsort(codes)
        return rows[order[starts_of_runs(codes[order])]]

    def _add(self, slot: int, word: str) -> None:
        rule = self._rule
        # A star is a letter in a word that a text has with it: "Lehrer*innen".
        is_pattern = rule.typed and "*" in word and word not in self._vocabulary.numbers
        if word >= FIRST_HAN and HAN_RUN.fullmatch(word):
            self._runs[simplified(word) if rule.any_form else word].append(slot)
        elif is_pattern or (rule.case and not rule.any_form and "*" not in word):
            forms = np.flatnonzero(self._vocabulary.matching(word, rule.case))
            self._rows.append(_rows_of(forms, np.full(len(forms), slot)))
        elif not rule.any_form:
            self._spellings[lower(word)].append(slot)
        else:
            self._words.append((slot, word))
            for spelling in () if rule.lemmas else self._other_spellings(word, self._slots[slot]):
                self._spellings[spelling].append(slot)

    def _other_spellings(self, word: str, slot: Slot) -> list[str]:
        """What a word matches whatever its key: "Grüner Strom" is "grünen Strom"."""
        if not slot.closes:
            return modifier_forms(lower(word))
        return [lower(word)] if self._rule.typed and word.islower() else []

    def _spelled(self) -> Iterator[Row]:
        lowered = self._vocabulary.lowered if self._spellings else []
        for form in compress(count(), map(self._spellings.__contains__, lowered)):
            yield from ((form, slot, 0, 0) for slot in self._spellings[lowered[form]])

    def _chinese(self) -> Iterator[Row]:
        """In any form, a token may reach out over either end of a run of several characters."""
        if not self._runs:
            return
        forms = self._vocabulary.simplified if self._rule.any_form else self._vocabulary.forms
        longest, reaches = max(map(len, self._runs)), self._rule.any_form and not self._rule.lemmas
        for number in compress(count(), map({run[0] for run in self._runs}.intersection, forms)):
            size = len(form := forms[number])
            for start in range(size if reaches else 1):
                for stop in range(start + 1, min(size, start + longest) + 1):
                    for slot in self._runs.get(form[start:stop], ()):
                        if _fits(self._slots[slot], start, size - stop, reaches):
                            yield number, slot, start, size - stop

    def _inflections(self, lang: str) -> Iterator[Numbers]:
        if not self._words:
            return
        vocabulary, is_lemmas = self._vocabulary, self._rule.lemmas
        keys = vocabulary.lemmas(lang) if is_lemmas else vocabulary.keys(lang)
        wanted = self._wanted_lemmas(lang) if is_lemmas else self._wanted(lang)
        numbers = np.array([vocabulary.key_numbers.get(key, 0) for key, _, _ in wanted])
        slots, may_stop = np.array([pair[1:] for pair in wanted], np.int64).T
        known, used = np.flatnonzero(numbers), np.flatnonzero(keys)
        places, forms = Multimap(keys[used], len(vocabulary.key_numbers)).join(numbers[known])
        places, forms = known[places], used[forms]
        fits = may_stop[places] >= vocabulary.stop_words(lang)[forms]
        yield _rows_of(forms[fits], slots[places[fits]])
        if not is_lemmas:
            yield _table(self._inner(lang, wanted))
        if self._rule.typed and not is_lemmas:
            yield _table(self._paradigms(lang))

    def _paradigms(self, lang: str) -> Iterator[Row]:
        """The forms that have the key of another word: "stand" has that of the noun."""
        slots: defaultdict[str, list[int]] = defaultdict(list)
        for slot, word in self._words:
            for spelling in language(lang).inflections(word):
                slots[spelling].append(slot)
        forms = self._vocabulary.forms if slots else []
        for form in compress(count(), map(slots.__contains__, forms)):
            yield from ((form, slot, 0, 0) for slot in slots[forms[form]])

    def _wanted(self, lang: str) -> list[tuple[str, int, bool]]:
        """Each key with its slot, and whether it takes stop words: "us" is no form of "US"."""
        rules, keys = language(lang), self._vocabulary.keys(lang)
        names, stops = list(self._vocabulary.key_numbers), self._vocabulary.stop_words(lang)
        found = []
        for (slot, word), form in zip(self._words, self._forms, strict=True):
            key = names[keys.item(form)] or rules.token_key(word)
            is_loose = self._rule.typed and word.islower()
            may_stop = is_loose or (stops.item(form) if form >= 0 else rules.is_stop_word(word))
            found.append((key, slot, may_stop))
            if is_loose and key != word.casefold():
                found.append((rules.token_key(word.capitalize()), slot, may_stop))
        return found

    def _wanted_lemmas(self, lang: str) -> list[tuple[str, int, bool]]:
        """A lemma means itself, though it be a form of another too: "gefallen"."""
        known, found = self._vocabulary.key_numbers, []
        for slot, word in self._words:
            is_lemma = word.islower() and (key := word.casefold() + PLAIN) in known
            found.append((key if is_lemma else lemma_key(word, lang), slot, True))
        return found

    @cached_property
    def _forms(self) -> list[int]:
        """The form that each of the words is. -1 stands for none."""
        if len(self._words) < 20:  # a table of all forms takes longer than a few searches
            forms = self._vocabulary.forms
            return [forms.index(word) if word in forms else -1 for _, word in self._words]
        return [self._vocabulary.numbers.get(word, -1) for _, word in self._words]

    def _inner(self, lang: str, wanted: list[tuple[str, int, bool]]) -> Iterator[Row]:
        """A phrase of one word is also found inside a token, as tf counts it."""
        slots: defaultdict[str, list[int]] = defaultdict(list)
        for key, slot, _ in wanted:
            if self._slots[slot].opens and self._slots[slot].closes:
                slots[key].append(slot)
        for form, key, start, end in self._vocabulary.inner_words(lang, slots) if slots else ():
            rest = len(self._vocabulary.forms[form]) - end
            yield from ((form, slot, start, rest) for slot in slots.get(key, ()))


def _fits(slot: Slot, before: int, after: int, reaches: bool) -> bool:
    """Whether a token may fill a slot though it has so many characters more."""
    if not reaches or (slot.opens and slot.closes and len(slot.text) == 1):
        return not (before or after)
    return (slot.opens or not before) and (slot.closes or not after)


def _table(rows: Iterator[Row]) -> Numbers:
    return np.array(list(rows), np.int64).reshape(-1, 4)


def _rows_of(forms: Numbers, slots: Numbers) -> Numbers:
    return np.column_stack([forms, slots, np.zeros((len(forms), 2), np.int64)])
