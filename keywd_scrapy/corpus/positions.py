"""The stored tokens of many documents in one array, and where given words stand in it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.store import Store
from keywd_scrapy.text.analysis import word_keys
from keywd_scrapy.text.language import language
from keywd_scrapy.text.tokens import segment
from keywd_scrapy.text.words import HAN, HAN_RUN, simplified

Numbers = NDArray[np.integer]
Mask = NDArray[np.bool_]

_SENTENCE_END = re.compile(r"[\n。！？]|[.!?…].*\s")
_ABBREVIATION = re.compile(
    r"[^\W\d]|Abb|Abs|Art|Dr|Jh|Mio|Mme|Mr|Mrd|Mrs|Ms|Nr|Prof|St|bspw|bzw|ca|cf|evtl|ggf|inkl|sog|vgl|vs"
)
_ORDINAL = re.compile(r"\d\d?")
_WILDCARD = "ǂ"  # a letter to the tokenizer, and in no language that keywd reads


class Matches(NamedTuple):
    """The positions of each match's first and last token, in order."""

    first: Numbers
    last: Numbers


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

    def stop_words(self, lang: str) -> Mask:
        """Which forms are stop words in a language."""
        rules = language(lang)
        found = np.fromiter(map(rules.stop_list.entries.__contains__, self.lowered), bool)
        listed = np.flatnonzero(found)
        found[listed] = [rules.is_stop_word(self.forms[number]) for number in listed.tolist()]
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


class Positions:
    """The tokens of some documents, one after the other. A position is an index into `tokens`.

    After each text stands `vocabulary.end`, which is no word. With `titles`, a document is its
    title, that end mark, its text and the mark again.
    """

    def __init__(self, vocabulary: Vocabulary, texts: Sequence[str], titles: bool = False) -> None:
        self.vocabulary = vocabulary
        stored = vocabulary.store.documents.tokens_of(texts, vocabulary.version, titles)
        parts = [part for text in texts for part in stored[text][1:]]
        mark = vocabulary.end.to_bytes(4, "little")
        pairs = np.frombuffer(mark.join([*parts, b""]), "<i4").reshape(-1, 2)
        self.tokens: Numbers = pairs[:, 1].copy()
        """The number of each token's form."""
        self.gaps: Numbers = pairs[:, 0].copy()
        """The number of the form that stands before each token."""
        bounds = np.cumsum([0, *((len(part) + 4) // 8 for part in parts)])
        self.starts: Numbers = bounds[:: 1 + titles]
        """Where each document begins, and where the last one ends."""
        self.text_starts: Numbers = bounds[titles : -1 : 1 + titles]
        self.langs = [stored[text][0] for text in texts]
        self.sizes: Numbers = np.diff(self.starts) - 1 - titles
        """How many words each document has."""

    @cached_property
    def documents(self) -> Numbers:
        """The document at each position, as an index into the texts given."""
        return np.repeat(np.arange(len(self.langs), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def is_word(self) -> Mask:
        """False at the end marks."""
        return np.not_equal(self.tokens, self.vocabulary.end)

    @cached_property
    def keys(self) -> Numbers:
        """The number of each token's key, which all its inflections share."""
        keys = np.zeros(len(self.tokens), np.int32)
        for lang, here in self._languages():
            keys[here] = self.vocabulary.keys(lang)[self.tokens[here]]
        return keys

    @cached_property
    def is_stop_word(self) -> Mask:
        """Whether the stop lists name each token, in its document's language."""
        found = np.zeros(len(self.tokens), bool)
        for lang, here in self._languages():
            found[here] = self.vocabulary.stop_words(lang)[self.tokens[here]]
        return found

    @cached_property
    def in_paragraph(self) -> Mask:
        """Whether each token is a word that goes on with the paragraph of the word before it."""
        return self._goes_on(self.vocabulary.where(self.gaps, re.compile("\n")))

    @cached_property
    def in_sentence(self) -> Mask:
        """Like `in_paragraph`. The stop after an abbreviation or a German ordinal ends nothing."""
        where = self.vocabulary.where
        ends = where(self.gaps, _SENTENCE_END)
        at = np.flatnonzero(ends)
        at = at[where(self.gaps[at], re.compile(r"\. "), whole=True)]
        is_german = np.array([lang == "de" for lang in self.langs], bool)[self.documents[at]]
        before = self.tokens[at - 1]
        ends[at[where(before, _ABBREVIATION, True) | where(before, _ORDINAL, True) & is_german]] = 0
        return self._goes_on(ends)

    def find(
        self, text: str, any_form: bool = False, case: bool = False, loosely: bool = False
    ) -> Matches:
        """Where the words of a text stand in a row, within one sentence.

        A word with a `*` is matched by its letters, even with `any_form`. `loosely` matches as a
        search does: within a paragraph, and a single word also inside a token, as tf counts it.
        """

        def joined() -> Mask:  # a single word needs none
            return self.in_paragraph if loosely or _SENTENCE_END.search(text) else self.in_sentence

        found: Matches | None = None
        for word in (words := words_of(text)):
            if HAN_RUN.fullmatch(word):
                found = self._characters(word, any_form, found, joined)
            elif any_form and "*" not in word:
                here = self._inflections(word, case, inside=loosely and len(words) == 1)
                found = self._extended(found, here, joined)
            else:
                here = self.vocabulary.matching(word, case)[self.tokens]
                found = self._extended(found, here, joined)
        return _merged([found] if found else [])

    def spelled(self, start: int, stop: int) -> str:
        """The tokens at these positions, each with the gap before it."""
        forms = self.vocabulary.forms
        pairs = zip(self.gaps[start:stop].tolist(), self.tokens[start:stop].tolist(), strict=True)
        return "".join([forms[gap] + forms[token] for gap, token in pairs])

    def _languages(self) -> Iterator[tuple[str, Mask | slice]]:
        langs = sorted(set(self.langs))
        for lang in langs:
            own = np.array([other == lang for other in self.langs])
            yield lang, np.repeat(own, np.diff(self.starts)) if len(langs) > 1 else slice(None)

    def _goes_on(self, ends: Mask) -> Mask:
        return np.asarray(~ends & self.is_word & np.roll(self.is_word, 1))

    def _inflections(self, word: str, case: bool, inside: bool) -> Mask:
        vocabulary, found = self.vocabulary, np.zeros(len(self.tokens), bool)
        # Typed in lower case, a word may stand for any spelling of it.
        spelled = vocabulary.matching(word, case=not word.islower())
        for lang, here in self._languages():
            forms = spelled | vocabulary.inflections(word, lang, inside)
            for form in np.flatnonzero(forms).tolist() if case else ():
                forms[form] = vocabulary.forms[form][0].isupper() == word[0].isupper()
            found[here] = forms[self.tokens[here]]
        return found

    def _extended(self, found: Matches | None, here: Mask, joined: Callable[[], Mask]) -> Matches:
        """The matches that a token of `here` follows, each with that token."""
        if found is None:
            return Matches(*[np.flatnonzero(here)] * 2)
        following = found.last + 1
        goes_on = here[following] & joined()[following]
        return Matches(found.first[goes_on], following[goes_on])

    def _characters(
        self, run: str, any_form: bool, found: Matches | None, joined: Callable[[], Mask]
    ) -> Matches:
        """Chinese characters in a row, however the segmenter has cut them into whole words."""
        forms = self.vocabulary.simplified if any_form else self.vocabulary.forms
        run, pieces = simplified(run) if any_form else run, defaultdict[str, list[int]](list)
        for number in compress(range(self.vocabulary.end), map(run.__contains__, forms)):
            pieces[forms[number]].append(number)
        reached = [found]
        for stop in range(1, len(run) + 1):
            ways = [
                self._extended(before, self.tokens == number, joined)
                for start, before in enumerate(reached)
                for number in pieces[run[start:stop]]
                if before is None or len(before.first)
            ]
            reached.append(_merged(ways))
        return _merged(filter(None, reached[-1:]))


def lower(text: str) -> str:
    """A text in lower case, with one kind of hyphen and apostrophe. "Maße" is not "Masse"."""
    return text.lower().replace("’", "'").replace("‐", "-").replace("‑", "-")


def words_of(text: str) -> list[str]:
    """The tokens of a typed text, with their wildcards. A run of Chinese characters stays whole."""
    words: list[str] = []
    for piece in re.split(rf"(\**[{HAN}][{HAN}*]*)", text):
        if HAN_RUN.search(piece):
            words.append(piece)
        else:
            tokens = segment(piece.replace("*", _WILDCARD), "und")[1::2]
            words += [token.replace(_WILDCARD, "*") for token in tokens]
    return words


def _merged(parts: Iterable[Matches]) -> Matches:
    nothing = Matches(np.zeros(0, np.int64), np.zeros(0, np.int64))
    first, last = map(np.concatenate, zip(nothing, *parts, strict=True))
    order = np.argsort(first, kind="stable")
    return Matches(first[order], last[order])


def distinct(numbers: Numbers) -> tuple[Numbers, Numbers]:
    """The distinct numbers in order, and how often each occurs. Faster than `numpy.unique`."""
    ordered = np.sort(numbers)
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    firsts = np.flatnonzero(is_first)
    return ordered[firsts], np.diff(firsts, append=len(ordered))
