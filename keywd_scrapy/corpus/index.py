"""The tf/df index, `corpus.pickle`."""

import io
import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import sha256
from itertools import chain, compress, count, islice, pairwise
from pathlib import Path
from typing import NamedTuple, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.arrays import interned
from keywd_scrapy.corpus.folder import replacing
from keywd_scrapy.keyphrases.analysis import Analysis

INDEX_VERSION = 3
_CHECKSUM_BYTES = sha256().digest_size
_MAX_TF = 2**16 - 1
_TEXTS_AT_ONCE = 500

_Counts = dict[str, tuple[bytes, bytes]]


class TermMatrix(NamedTuple):
    """A cell for each term of each text, by text and then in order of first use."""

    starts: NDArray[np.int64]
    """Where each text's cells begin, and where the last one's end."""
    terms: NDArray[np.int32]
    """A place in `keys`, whose order means nothing."""
    counts: NDArray[np.uint16]
    keys: list[str]

    @classmethod
    def of(cls, texts: Sequence[Mapping[str, int]]) -> Self:
        """From each text's counts by key."""
        keys, terms = interned(list(chain.from_iterable(texts)))
        counts = np.fromiter(chain.from_iterable(text.values() for text in texts), int, len(terms))
        starts = np.cumsum([0, *map(len, texts)])
        return cls(starts, terms.astype(np.int32), counts.clip(max=_MAX_TF).astype("<u2"), keys)


class Counted(NamedTuple):
    """What the index takes of some texts. Workers make it, so the writer looks each key up once."""

    digests: Sequence[str]
    terms: TermMatrix
    symbols: TermMatrix

    @classmethod
    def of(cls, digests: Sequence[str], analyses: Sequence[Analysis]) -> Self:
        """From the analysis of each text."""
        terms, symbols = [a.counts for a in analyses], [a.symbols for a in analyses]
        return cls(digests, TermMatrix.of(terms), TermMatrix.of(symbols))


class Postings:
    """How often each text has each key of one kind, and how many documents have each key."""

    def __init__(self, keys: str = "", df: bytes = b"", tf: _Counts | None = None) -> None:
        self._keys = keys.split("\n")[:-1]
        """By number. One that no document has any more is empty."""
        self._df = np.frombuffer(df, "<u4").astype(np.int64)
        self._tf = tf or {}
        """By a text's digest: the numbers of its keys as uint32, and their counts as uint16."""
        self._numbers: dict[str, int] = {}

    def df(self, texts: Iterable[str] | None = None) -> dict[str, int]:
        """Each key's df: among all documents, or among those with these texts."""
        df = self._df if texts is None else self._tally(texts)
        return dict(zip(compress(self._keys, df.tolist()), df[df > 0].tolist(), strict=True))

    def matrix(self, texts: Sequence[str]) -> TermMatrix:
        """The counts of some texts."""
        rows = [self._tf[text] for text in texts]
        terms = np.frombuffer(b"".join([numbers for numbers, _ in rows]), "<u4").view("<i4")
        counts = np.frombuffer(b"".join([counts for _, counts in rows]), "<u2")
        starts = np.cumsum([0, *(len(counts) // 2 for _, counts in rows)])
        return TermMatrix(starts, terms, counts, self._keys)

    def __len__(self) -> int:
        return len(self._tf)

    def __contains__(self, text: str) -> bool:
        return text in self._tf

    def put(self, texts: Sequence[str], matrix: TermMatrix) -> None:
        """Note the counts of some texts. They enter df with `recount`."""
        if not self._numbers:
            self._numbers = defaultdict(count(len(self._keys)).__next__, zip(self._keys, count()))
        numbers = np.fromiter(map(self._numbers.__getitem__, matrix.keys), "<u4")
        self._keys += compress(matrix.keys, (numbers >= len(self._keys)).tolist())
        terms = numbers[matrix.terms]
        for text, (start, stop) in zip(texts, pairwise(matrix.starts.tolist()), strict=True):
            self._tf[text] = terms[start:stop].tobytes(), matrix.counts[start:stop].tobytes()

    def recount(self, before: Counter[str], now: Counter[str]) -> None:
        """Change df from that of some texts to that of others, and forget all else."""
        change = self._tally((now - before).elements()) - self._tally((before - now).elements())
        self._df = np.pad(self._df, (0, len(self._keys) - len(self._df))) + change
        for number in np.flatnonzero(self._df == 0).tolist():
            self._keys[number] = ""
        self._tf, self._numbers = {text: self._tf[text] for text in now}, {}

    def packed(self) -> tuple[str, bytes, _Counts]:
        """The arguments that make it again."""
        return "\n".join([*self._keys, ""]), self._df.astype("<u4").tobytes(), self._tf

    def _tally(self, texts: Iterable[str]) -> NDArray[np.int64]:
        numbers = np.frombuffer(b"".join([self._tf[text][0] for text in texts]), "<u4")
        return np.bincount(numbers, minlength=len(self._keys))


class TermIndex:
    """tf for each text that counts, and df over them. `version` names the tokenizer's rules."""

    def __init__(self, version: str) -> None:
        self.version = version
        self.terms, self.symbols = Postings(), Postings()
        self.counted: Counter[str] = Counter()
        """How many documents have each text."""
        self.fault = ""
        """Why the stored index could not be used, if it could not."""
        self.is_stored = False
        """Whether it is as it was loaded or saved."""

    @classmethod
    def load(cls, path: Path, version: str) -> Self:
        """The stored index, or an empty one with its `fault` set."""
        index = cls(version)
        try:
            index._restore(path.read_bytes())
        except FileNotFoundError:
            index.fault = "is missing"
        except Exception:  # unpickling foreign bytes can raise almost anything
            index = cls(version)
            index.fault = "is damaged or not keywd's"
        return index

    def put(self, counted: Counted) -> None:
        """Note some texts, so that `count` need not read them."""
        self.terms.put(counted.digests, counted.terms)
        self.symbols.put(counted.digests, counted.symbols)
        self.is_stored = False

    def count(self, digests: Iterable[str], analysis_of: Callable[[str], Analysis]) -> None:
        """Make it the index of these texts, reading only new ones."""
        wanted = Counter(digests)
        if wanted.items() == self.counted.items() and len(self.terms) == len(wanted):
            return
        unread = (digest for digest in wanted if digest not in self.terms)
        while some := list(islice(unread, _TEXTS_AT_ONCE)):
            self.put(Counted.of(some, list(map(analysis_of, some))))
        self.terms.recount(self.counted, wanted)
        self.symbols.recount(self.counted, wanted)
        self.counted, self.is_stored = wanted, False

    def save(self, path: Path) -> None:
        """Replace the stored index."""
        state = {"version": INDEX_VERSION, "recipe": self.version, "counted": dict(self.counted)}
        data = pickle.dumps(
            state | {"terms": self.terms.packed(), "symbols": self.symbols.packed()}
        )
        with replacing(path) as file:
            file.write(data)
            file.write(sha256(data).digest())
        self.fault, self.is_stored = "", True

    def _restore(self, stored: bytes) -> None:
        if sha256(memoryview(stored)[:-_CHECKSUM_BYTES]).digest() != stored[-_CHECKSUM_BYTES:]:
            raise pickle.UnpicklingError("wrong checksum")
        state = _DataUnpickler(io.BytesIO(stored)).load()
        if (state["version"], state["recipe"]) != (INDEX_VERSION, self.version):
            self.fault = "was made with other stop words, another duplicate rule or another keywd"
            return
        self.counted, self.is_stored = Counter(state["counted"]), True
        self.terms, self.symbols = Postings(*state["terms"]), Postings(*state["symbols"])


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")
