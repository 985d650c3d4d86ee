"""The stored tokens of many documents in one array, and where given words stand in it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.store import Store
from keywd_scrapy.text.analysis import word_key
from keywd_scrapy.text.language import language
from keywd_scrapy.text.tokens import segment
from keywd_scrapy.text.words import HAN, HAN_RUN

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

    def __init__(self, store: Store) -> None:
        self.store = store
        self.forms = [*store.texts.forms(), ""]
        self.end = len(self.forms) - 1
        self.key_numbers: dict[str, int] = {"": 0}
        """A number for each key that `keys` has given out. 0 stands for none."""
        self._keys: dict[str, Numbers] = {}

    @cached_property
    def lowered(self) -> list[str]:
        """Each form as `lower` spells it."""
        return lower("\0".join(self.forms)).split("\0")

    def keys(self, lang: str, wanted: Numbers) -> Numbers:
        """The number of each form's key in a language. It is right for the wanted forms."""
        keys = self._keys.setdefault(lang, np.zeros(len(self.forms), np.int32))
        numbers = self.key_numbers
        for form in wanted[(keys[wanted] == 0) & (wanted != self.end)].tolist():
            keys[form] = numbers.setdefault(word_key(self.forms[form], lang), len(numbers))
        return keys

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

    def __init__(
        self, vocabulary: Vocabulary, texts: Sequence[str], version: str, titles: bool = False
    ) -> None:
        self.vocabulary = vocabulary
        stored = vocabulary.store.documents.tokens_of(texts, version, titles)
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
            tokens = self.tokens[here]
            keys[here] = self.vocabulary.keys(lang, self.vocabulary.used(tokens))[tokens]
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
        self, text: str, any_form: bool = False, case: bool = False, across_sentences: bool = False
    ) -> Matches:
        """Where the words of a text stand in a row, within one sentence or else one paragraph.

        A word with a `*` is matched by its letters, even with `any_form`.
        """

        def joined() -> Mask:  # a single word needs none
            crosses = across_sentences or _SENTENCE_END.search(text)
            return self.in_paragraph if crosses else self.in_sentence

        found: Matches | None = None
        for word in words_of(text):
            if HAN_RUN.fullmatch(word):
                found = self._characters(word, found, joined)
            elif any_form and "*" not in word:
                found = self._extended(found, self._inflections(word, case), joined)
            else:
                here = self.vocabulary.matching(word, case)[self.tokens]
                found = self._extended(found, here, joined)
        return _merged([found] if found else [])

    def _languages(self) -> Iterator[tuple[str, Mask | slice]]:
        langs = sorted(set(self.langs))
        for lang in langs:
            own = np.array([other == lang for other in self.langs])
            yield lang, np.repeat(own, np.diff(self.starts)) if len(langs) > 1 else slice(None)

    def _goes_on(self, ends: Mask) -> Mask:
        return np.asarray(~ends & self.is_word & np.roll(self.is_word, 1))

    def _inflections(self, word: str, case: bool) -> Mask:
        keys, found = self.keys, self.vocabulary.matching(word)[self.tokens]
        for lang, here in self._languages():
            found[here] |= keys[here] == self.vocabulary.key_numbers.get(word_key(word, lang), -1)
        if case:
            at = np.flatnonzero(found)
            forms = map(self.vocabulary.forms.__getitem__, self.tokens[at].tolist())
            found[at] = [form[0].isupper() == word[0].isupper() for form in forms]
        return found

    def _extended(self, found: Matches | None, here: Mask, joined: Callable[[], Mask]) -> Matches:
        """The matches that a token of `here` follows, each with that token."""
        if found is None:
            return Matches(*[np.flatnonzero(here)] * 2)
        following = found.last + 1
        goes_on = here[following] & joined()[following]
        return Matches(found.first[goes_on], following[goes_on])

    def _characters(self, run: str, found: Matches | None, joined: Callable[[], Mask]) -> Matches:
        """Chinese characters in a row, however the segmenter has cut them into whole words."""
        numbers = {form: n for n, form in enumerate(self.vocabulary.forms) if form and form in run}
        reached = [found]
        for stop in range(1, len(run) + 1):
            pieces = ((reached[start], numbers.get(run[start:stop])) for start in range(stop))
            reached.append(
                _merged(
                    self._extended(before, self.tokens == number, joined)
                    for before, number in pieces
                    if number is not None and (before is None or len(before.first))
                )
            )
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
