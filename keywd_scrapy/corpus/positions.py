"""The tokens of many texts in one array."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.arrays import Mask, Numbers, ranges
from keywd_scrapy.corpus.vocabulary import Forms, JointVocabulary, LooseVocabulary, Vocabulary
from keywd_scrapy.lang.sentences import INSIDE, PARAGRAPH, breaks
from keywd_scrapy.lang.tokens import Tokens

__all__ = ["Mask", "Numbers", "Positions", "Vocabulary"]


class Positions:
    """The tokens of some documents, one after the other. A position is an index into `tokens`.

    After each text stands `vocabulary.end`, which is no word. With `titles`, a document is its
    title, that end mark, its text and the mark again.
    """

    vocabulary: Forms
    tokens: Numbers
    """The number of each token's form."""
    gaps: Numbers
    """The number of the form that stands before each token."""
    starts: Numbers
    """Where each document begins, and where the last one ends."""
    text_starts: Numbers
    sizes: Numbers
    """How many words each document has."""
    _breaks: Numbers

    def __init__(self, vocabulary: Vocabulary, texts: Sequence[str], titles: bool = False) -> None:
        """`texts` are the digests of stored texts, which need not be those of documents."""
        self._read(vocabulary, texts, *["title"] * titles, "text")

    @classmethod
    def of_titles(cls, vocabulary: Vocabulary, texts: Sequence[str]) -> Self:
        """The titles alone of stored texts, each in the place of its text."""
        self = cls.__new__(cls)
        self._read(vocabulary, texts, "title")
        return self

    def _read(self, vocabulary: Vocabulary, texts: Sequence[str], *wanted: str) -> None:
        stored = vocabulary.store.texts.packed(texts, vocabulary.version, *wanted)
        rows = list(map(stored.__getitem__, texts))
        self.langs: list[str] = [row[0] for row in rows]
        parts, marks = ([part for row in rows for part in row[at::2]] for at in (1, 2))
        self._hold(vocabulary, parts, b"".join(marks), len(wanted) > 1)

    @classmethod
    def of(cls, texts: Sequence[Tokens], titles: bool = False) -> Self:
        """The positions of texts that no store has."""
        self, vocabulary = cls.__new__(cls), LooseVocabulary(texts)
        self.langs, numbers = [text.lang for text in texts], vocabulary.numbers
        segments = [(part, t.lang) for t in texts for part in (t.title, t.text)[1 - titles :]]
        parts = [np.fromiter(map(numbers.get, part), "<i4").tobytes() for part, _ in segments]
        self._hold(vocabulary, parts, "".join([breaks(*s) for s in segments]).encode(), titles)
        return self

    @classmethod
    def joined(cls, one: "Positions", other: "Positions") -> Self:
        """The documents of both, which may be of two stores."""
        self, sides = cls.__new__(cls), [(one.tokens, one.gaps), (other.tokens, other.gaps)]
        self.vocabulary, self.langs = one.vocabulary, one.langs + other.langs
        if other.vocabulary is not one.vocabulary:
            self.vocabulary = joint = JointVocabulary([one.vocabulary, other.vocabulary])
            sides = [(new[t], new[g]) for new, (t, g) in zip(joint.renumbered, sides, strict=True)]
        self.tokens, self.gaps = map(np.concatenate, zip(*sides, strict=True))
        self.starts = np.append(one.starts[:-1], other.starts + len(one.tokens))
        self.text_starts = np.append(one.text_starts, other.text_starts + len(one.tokens))
        self.sizes = np.append(one.sizes, other.sizes)
        self._breaks = np.append(one._breaks, other._breaks)
        return self

    def _hold(self, vocabulary: Forms, parts: list[bytes], marks: bytes, titles: bool) -> None:
        """`parts` are the packed titles and texts, and `marks` has a byte for each gap."""
        self.vocabulary = vocabulary
        end = vocabulary.end.to_bytes(4, "little")
        pairs = np.frombuffer(end.join([*parts, b""]), "<i4").reshape(-1, 2)
        bounds = np.cumsum([0, *((len(part) + 4) // 8 for part in parts)])
        self.gaps, self.tokens = pairs[:, 0].copy(), pairs[:, 1].copy()
        self.starts, self.text_starts = bounds[:: 1 + titles], bounds[titles : -1 : 1 + titles]
        self.sizes = np.diff(self.starts) - 1 - titles
        self._breaks = np.frombuffer(marks, np.uint8)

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
        return self._by_language(self.vocabulary.keys, np.int32)

    @cached_property
    def lemmas(self) -> Numbers:
        """Like `keys`, by `Forms.lemmas`."""
        return self._by_language(self.vocabulary.lemmas, np.int32)

    @cached_property
    def is_stop_word(self) -> Mask:
        """Whether the stop lists name each token, in its document's language."""
        return self._by_language(self.vocabulary.stop_words, np.bool_)

    @cached_property
    def in_paragraph(self) -> Mask:
        """Whether each token is a word that goes on with the paragraph of the word before it."""
        return np.not_equal(self._breaks, ord(PARAGRAPH))

    @cached_property
    def in_sentence(self) -> Mask:
        """Like `in_paragraph`, for its sentence."""
        return np.equal(self._breaks, ord(INSIDE))

    def languages(self) -> Iterator[tuple[str, Numbers | slice]]:
        """Each language, with the positions of its documents."""
        langs = sorted(set(self.langs))
        for lang in langs:
            own = np.array([other == lang for other in self.langs])
            lengths = np.diff(self.starts)[own]
            yield lang, ranges(self.starts[:-1][own], lengths) if langs[1:] else slice(None)

    def in_title(self, at: Numbers) -> Mask:
        """Whether each of some positions lies in a title."""
        return np.less(at, self.text_starts[self.documents[at]])

    def offsets(self, at: Numbers) -> Numbers:
        """Where the tokens at some positions begin in their text or title, in characters."""
        pages = self.documents[at]
        origins = np.where(self.in_title(at), self.starts[pages], self.text_starts[pages])
        opening = self.vocabulary.lengths[self.gaps[origins]]
        return np.asarray(self.characters[at] - self.characters[origins] + opening)

    def spelled(self, start: int, stop: int) -> str:
        """The tokens at these positions, each with the gap before it."""
        forms = self.vocabulary.forms
        pairs = zip(self.gaps[start:stop].tolist(), self.tokens[start:stop].tolist(), strict=True)
        return "".join([forms[gap] + forms[token] for gap, token in pairs])

    @cached_property
    def characters(self) -> Numbers:
        """How many characters precede each token, in all the texts."""
        own = self.vocabulary.lengths[self.tokens]
        both = own + self.vocabulary.lengths[self.gaps]
        found: Numbers = np.cumsum(both, dtype=np.int32 if both.sum() < 2**30 else np.int64)
        return np.subtract(found, own, out=found)

    def _by_language(self, table: Callable[[str], NDArray[Any]], kind: type) -> NDArray[Any]:
        found: NDArray[Any] = np.zeros(len(self.tokens), kind)
        for lang, here in self.languages():
            found[here] = table(lang)[self.tokens[here]]
        return found
