"""The forms that a store has numbered, and what is known of each."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.arrays import Mask, Numbers
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.matching import PLAIN, inner_words, lemma_key
from keywd_scrapy.lang.tokens import Tokens
from keywd_scrapy.lang.words import simplified


class Forms(ABC):
    """Tokens and gaps by number. The last form is "", which ends each text."""

    def __init__(self, forms: Iterable[str]) -> None:
        self.forms = [*forms, ""]
        self.end = len(self.forms) - 1
        self.key_numbers: dict[str, int] = {"": 0}
        """A number for each key that `keys` has given out. 0 stands for none."""
        self._keys: dict[str, Numbers] = {}
        self._lemmas: dict[str, Numbers] = {}
        self._stop_words: dict[str, Mask] = {}

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number of each form."""
        return dict(zip(self.forms[:-1], count()))

    @cached_property
    def form_array(self) -> NDArray[np.object_]:
        """`forms`, to be indexed by many numbers at once."""
        return np.array(self.forms, object)

    @cached_property
    def lengths(self) -> Numbers:
        """How many characters each form has."""
        return np.fromiter(map(len, self.forms), np.int32)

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
            forms, keys = self._form_keys(lang)
            new = [key for key in dict.fromkeys(keys) if key not in self.key_numbers]
            self.key_numbers.update(zip(new, count(len(self.key_numbers))))
            self._keys[lang] = numbers = np.zeros(len(self.forms), np.int32)
            numbers[forms] = np.fromiter(map(self.key_numbers.__getitem__, keys), np.int32)
        return self._keys[lang]

    def lemmas(self, lang: str) -> Numbers:
        """Like `keys`, but where nouns have a capital, other words stay apart: "stand", "Stand"."""
        if lang not in self._lemmas:
            self._lemmas[lang] = lemmas = self.keys(lang).copy()
            if language(lang).capitalises_nouns:
                used, names = np.flatnonzero(lemmas).tolist(), list(self.key_numbers)
                plain = {n: lemma_key(f, lang) for n in used if (f := self.forms[n]).islower()}
                twins = {key.rstrip(PLAIN) for key in plain.values()}
                others = (n for n in used if n not in plain and names[lemmas.item(n)] in twins)
                plain |= {n: lemma_key(self.forms[n], lang) for n in others}
                numbers = self.key_numbers
                lemmas[list(plain)] = [numbers.setdefault(k, len(numbers)) for k in plain.values()]
        return self._lemmas[lang]

    def stop_words(self, lang: str) -> Mask:
        """Which forms are stop words in a language."""
        if lang not in self._stop_words:
            rules = language(lang)
            listed = compress(count(), map(rules.stop_list.entries.__contains__, self.lowered))
            self._stop_words[lang] = found = np.zeros(len(self.forms), bool)
            found[[number for number in listed if rules.is_stop_word(self.forms[number])]] = True
        return self._stop_words[lang]

    def inner_words(
        self, lang: str, wanted: Iterable[str] | None = None
    ) -> Iterator[tuple[int, str, int, int]]:
        """The form, key and span of each word inside a token, as "CDU" is in "CDU/CSU".

        With `wanted`, the tokens that can have none of these keys are passed over.
        """
        keys, ends = self.keys(lang), {key.rpartition("-")[2] for key in wanted or ()}
        joined = [
            number
            for key, number in self.key_numbers.items()
            if "-" in key and (wanted is None or not ends.isdisjoint(key.split("-")))
        ]
        for form in np.flatnonzero(np.isin(keys, joined)).tolist():
            yield from ((form, *word) for word in inner_words(self.forms[form], lang))

    def matching(self, word: str, case: bool = False) -> Mask:
        """Which forms are this word, in which `*` stands for any characters."""
        return fitting(word, self.forms) if case else fitting(lower(word), self.lowered)

    def used(self, numbers: Numbers) -> Numbers:
        """The distinct ones among many forms."""
        seen = np.zeros(self.end + 1, bool)
        seen[numbers] = True
        return np.flatnonzero(seen)

    @abstractmethod
    def _form_keys(self, lang: str) -> tuple[Numbers, list[str]]:
        """The tokens of a language's texts, and the key of each."""


class Vocabulary(Forms):
    """The forms of a store. `version` names the rules that tokenized its texts."""

    def __init__(self, store: Store, version: str) -> None:
        super().__init__(store.texts.forms())
        self.store, self.version = store, version

    def _form_keys(self, lang: str) -> tuple[Numbers, list[str]]:
        forms, keys = self.store.texts.form_keys(lang, self.version)
        return np.frombuffer(forms, "<u4"), keys


class LooseVocabulary(Forms):
    """The forms of texts that no store has."""

    def __init__(self, texts: Sequence[Tokens]) -> None:
        super().__init__(dict.fromkeys(part for text in texts for part in text.title + text.text))
        self._texts = texts

    def _form_keys(self, lang: str) -> tuple[Numbers, list[str]]:
        tokens = list(
            {form for text in self._texts if text.lang == lang for form in text.distinct()}
        )
        numbers = np.fromiter(map(self.numbers.__getitem__, tokens), np.int32)
        return numbers, list(map(language(lang).token_key, tokens))


class JointVocabulary(Forms):
    """The forms of several others."""

    def __init__(self, parts: Sequence[Forms]) -> None:
        super().__init__(dict.fromkeys(form for part in parts for form in part.forms[:-1]))
        self._parts = parts
        self.renumbered = [
            np.array([*map(self.numbers.get, part.forms[:-1]), self.end], np.int32)
            for part in parts
        ]
        """For each part, the number that each of its forms has here."""

    def _form_keys(self, lang: str) -> tuple[Numbers, list[str]]:
        own = [part._form_keys(lang) for part in self._parts]
        forms = [new[old] for new, (old, _) in zip(self.renumbered, own, strict=True)]
        return np.concatenate(forms), [key for _, keys in own for key in keys]


def fitting(pattern: str, words: Sequence[str]) -> Mask:
    """Which words are a pattern, in which `*` stands for any characters. "" is no word."""
    if "*" not in pattern:
        return np.fromiter(map((pattern or "\0").__eq__, words), bool)
    # Each middle piece is taken where it first fits, so that no pattern can backtrack.
    head, *middle, tail = map(re.escape, pattern.split("*"))
    compiled = re.compile(f"(?=.){head}{''.join(f'(?>.*?{piece})' for piece in middle)}.*{tail}")
    return np.fromiter(map(bool, map(compiled.fullmatch, words)), bool)


def lower(text: str) -> str:
    """A text in lower case, with one kind of hyphen and apostrophe. "Maße" is not "Masse"."""
    return text.lower().replace("’", "'").replace("‐", "-").replace("‑", "-")
