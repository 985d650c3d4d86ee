"""The forms that a store has numbered, and which of them a typed word means."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import compress, count, repeat

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.store import Store
from keywd_scrapy.keyphrases.analysis import word_keys
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.matching import modifier_key
from keywd_scrapy.lang.words import simplified

Numbers = NDArray[np.integer]
Mask = NDArray[np.bool_]
Pieces = list[dict[int, list[int]]]
"""For each character of a run: the forms that end with it, by the place at which they begin."""


class Vocabulary:
    """A store's forms by number, and their views. The last form is "", which ends each text."""

    def __init__(self, store: Store, version: str) -> None:
        self.store, self.version = store, version
        self.forms = [*store.texts.forms(), ""]
        self.end = len(self.forms) - 1
        self.key_numbers: dict[str, int] = {"": 0}
        """A number for each key that `keys` has given out. 0 stands for none."""
        self._keys: dict[str, Numbers] = {}

    @cached_property
    def lowered(self) -> list[str]:
        """Each form as `lower` spells it."""
        return lower("\0".join(self.forms)).split("\0")

    @cached_property
    def simplified(self) -> list[str]:
        """Each form with simplified Chinese characters in the place of traditional ones."""
        return simplified("\n\0".join(self.forms)).split("\n\0")

    def keys(self, lang: str) -> Numbers:
        """For each form, the number of its key in a language. 0 if no such text has it."""
        if lang not in self._keys:
            forms, keys = self.store.texts.form_keys(lang, self.version)
            new = [key for key in dict.fromkeys(keys) if key not in self.key_numbers]
            self.key_numbers.update(zip(new, count(len(self.key_numbers))))
            numbers = np.zeros(len(self.forms), np.int32)
            numbers[np.frombuffer(forms, "<u4")] = list(map(self.key_numbers.__getitem__, keys))
            self._keys[lang] = numbers
        return self._keys[lang]

    def inflections(self, word: str, lang: str, inside: bool = False) -> Mask:
        """Which forms are a typed word in a language. `inside` adds "COVID-19" for "COVID"."""
        rules, keys, wanted = language(lang), self.keys(lang), set(word_keys(word, lang))
        found = np.isin(keys, [self.key_numbers.get(key, -1) for key in wanted])
        # A stop word may share its key with a term, as "us" does with "US".
        for form in np.flatnonzero(found).tolist():
            found[form] = rules.is_stop_word(self.forms[form]) <= rules.is_stop_word(word)
        if inside:
            pairs = ((key, n) for key, n in self.key_numbers.items() if "-" in key)
            joined = [n for key, n in pairs if any(map(key.__contains__, wanted))]
            for form in np.flatnonzero(np.isin(keys, joined)).tolist():
                found[form] |= any(part.key in wanted for part in rules.words(self.forms[form]))
        return found

    def modifiers(self, word: str, lang: str) -> Mask:
        """Which forms differ from a word in their ending alone, as "Grüner" and "grünen" do."""
        bare = modifier_key(word, lang)
        found = np.fromiter(map(str.startswith, self.lowered, repeat(bare)), bool)
        for form in np.flatnonzero(found).tolist():
            found[form] = modifier_key(self.forms[form], lang) == bare
        return found

    def pieces(self, run: str, any_form: bool, inside: bool) -> Pieces:
        """The forms that spell a part of a run of Chinese characters.

        With `inside`, a form may reach out over either end of the run.
        """
        forms, run = (self.simplified, simplified(run)) if any_form else (self.forms, run)
        pieces: Pieces = [defaultdict(list) for _ in run]
        for number in compress(count(), map(re.compile(f"[{run}]").search, forms)):
            form = forms[number]
            for offset in range(1 - len(form), len(run)):
                start, stop = max(0, offset), min(len(run), offset + len(form))
                is_whole = stop - start == len(form)
                if (inside or is_whole) and form[start - offset : stop - offset] == run[start:stop]:
                    pieces[stop - 1][start].append(number)
        return pieces

    def stop_words(self, lang: str, among: Numbers) -> Mask:
        """Which of some forms are stop words in a language."""
        rules, used = language(lang), self.used(among).tolist()
        entries, lowered = rules.stop_list.entries, self.lowered
        found = np.zeros(self.end + 1, bool)
        found[[n for n in used if lowered[n] in entries and rules.is_stop_word(self.forms[n])]] = 1
        return found

    def matching(self, word: str, case: bool = False) -> Mask:
        """Which forms are this word, in which `*` stands for any characters."""
        forms, word = (self.forms, word) if case else (self.lowered, lower(word))
        if "*" in word:
            # Each middle piece is taken where it first fits, so that no pattern can backtrack.
            head, *middle, tail = map(re.escape, word.split("*"))
            pattern = re.compile(f"{head}{''.join(f'(?>.*?{piece})' for piece in middle)}.*{tail}")
            mask = np.fromiter(map(bool, map(pattern.fullmatch, forms)), bool)
        else:
            mask = np.fromiter(map(word.__eq__, forms), bool)
        mask[self.end] = False
        return mask

    def where(self, numbers: Numbers, pattern: re.Pattern[str], whole: bool = False) -> Mask:
        """Which of many forms hold a pattern, or are matched whole. Each is tried once."""
        test, found = pattern.fullmatch if whole else pattern.search, np.zeros(self.end + 1, bool)
        used = self.used(numbers)
        found[used] = [bool(test(self.forms[number])) for number in used.tolist()]
        return found[numbers]

    def used(self, numbers: Numbers) -> Numbers:
        """The distinct ones among many forms."""
        seen = np.zeros(self.end + 1, bool)
        seen[numbers] = True
        return np.flatnonzero(seen)


def lower(text: str) -> str:
    """A text in lower case, with one kind of hyphen and apostrophe. "Maße" is not "Masse"."""
    return text.lower().replace("’", "'").replace("‐", "-").replace("‑", "-")
