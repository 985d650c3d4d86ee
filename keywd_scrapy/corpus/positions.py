"""The stored tokens of many documents in one array, and where given words stand in it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from keywd_scrapy.corpus.vocabulary import Mask, Numbers, Pieces, Vocabulary
from keywd_scrapy.lang.tokens import segment
from keywd_scrapy.lang.words import HAN, HAN_RUN

__all__ = ["Mask", "Matches", "Numbers", "Positions", "Vocabulary", "distinct", "words_of"]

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


class Positions:
    """The tokens of some documents, one after the other. A position is an index into `tokens`.

    After each text stands `vocabulary.end`, which is no word. With `titles`, a document is its
    title, that end mark, its text and the mark again.
    """

    def __init__(self, vocabulary: Vocabulary, texts: Sequence[str], titles: bool = False) -> None:
        self.vocabulary = vocabulary
        self.langs, pairs, bounds = _read(vocabulary, texts, titles)
        self.tokens: Numbers = pairs[:, 1].copy()
        """The number of each token's form."""
        self.gaps: Numbers = pairs[:, 0].copy()
        """The number of the form that stands before each token."""
        self.starts: Numbers = bounds[:: 1 + titles]
        """Where each document begins, and where the last one ends."""
        self.text_starts: Numbers = bounds[titles : -1 : 1 + titles]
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
            tokens = self.tokens[here]
            found[here] = self.vocabulary.stop_words(lang, tokens)[tokens]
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
        for place, word in enumerate(words := words_of(text), 1):
            if HAN_RUN.fullmatch(word):
                pieces = self.vocabulary.pieces(word, any_form, inside=loosely and len(word) > 1)
                found = self._characters(pieces, found, joined)
            elif any_form and "*" not in word:
                here = self._inflections(
                    word, case, loosely and len(words) == 1, place < len(words)
                )
                found = self._extended(found, here, joined, of_forms=False)
            else:
                found = self._extended(found, self.vocabulary.matching(word, case), joined)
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

    def _inflections(self, word: str, case: bool, inside: bool, modifies: bool) -> Mask:
        vocabulary, found = self.vocabulary, np.zeros(len(self.tokens), bool)
        # Typed in lower case, a word may stand for any spelling of it.
        spelled = vocabulary.matching(word, case=not word.islower())
        for lang, here in self._languages():
            forms = spelled | vocabulary.inflections(word, lang, inside)
            if modifies:
                forms |= vocabulary.modifiers(word, lang)
            for form in np.flatnonzero(forms).tolist() if case else ():
                forms[form] = vocabulary.forms[form][0].isupper() == word[0].isupper()
            found[here] = forms[self.tokens[here]]
        return found

    def _extended(
        self, found: Matches | None, wanted: Mask, joined: Callable[[], Mask], of_forms: bool = True
    ) -> Matches:
        """The matches that a wanted form follows, or else a wanted position, each with it."""
        if found is None:
            return Matches(*[np.flatnonzero(wanted[self.tokens] if of_forms else wanted)] * 2)
        following = found.last + 1
        goes_on = wanted[self.tokens[following] if of_forms else following] & joined()[following]
        return Matches(found.first[goes_on], following[goes_on])

    def _characters(
        self, pieces: Pieces, found: Matches | None, joined: Callable[[], Mask]
    ) -> Matches:
        """Chinese characters in a row, however the segmenter has cut them into tokens."""
        reached = [found]
        for ending_here in pieces:
            ways = []
            for start, forms in ending_here.items():
                if (before := reached[start]) is None or len(before.first):
                    mask = np.zeros(self.vocabulary.end + 1, bool)
                    mask[forms] = True
                    ways.append(self._extended(before, mask, joined))
            reached.append(_merged(ways))
        return _merged(filter(None, reached[-1:]))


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


def _read(
    vocabulary: Vocabulary, texts: Sequence[str], titles: bool
) -> tuple[list[str], Numbers, Numbers]:
    """Each text's language, a row for each gap and token, and where each title or text begins."""
    stored = vocabulary.store.documents.tokens_of(texts, vocabulary.version, titles)
    parts = [part for text in texts for part in stored[text][1:]]
    mark = vocabulary.end.to_bytes(4, "little")
    pairs = np.frombuffer(mark.join([*parts, b""]), "<i4").reshape(-1, 2)
    bounds = np.cumsum([0, *((len(part) + 4) // 8 for part in parts)])
    return [stored[text][0] for text in texts], pairs, bounds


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
