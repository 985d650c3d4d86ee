"""The tf/df index, `corpus.pickle`."""

import io
import pickle
from collections import Counter
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from sys import intern
from typing import NoReturn, Self

from keywd_scrapy.corpus.duplicates import SKETCH_VERSION
from keywd_scrapy.corpus.folder import replacing
from keywd_scrapy.corpus.records import digest_of
from keywd_scrapy.corpus.steps import Entry
from keywd_scrapy.text.analysis import Analysis, analyser_fingerprint

INDEX_VERSION = 1
_CHECKSUM_BYTES = sha256().digest_size


class TermIndex:
    """Each text's term counts, by the text's digest, and df over the texts that count.

    An entry depends on nothing but its text, so one that is there is never out of date.
    """

    def __init__(self, dedupe: str) -> None:
        self.recipe = digest_of(analyser_fingerprint(), dedupe, str(SKETCH_VERSION))
        """Changes with everything but the text that an entry depends on."""
        self.entries: dict[str, Entry] = {}
        self.df: Counter[str] = Counter()
        self.counted: Counter[str] = Counter()
        self.fault = ""
        """Why the stored index could not be used, if it could not."""
        self._unsaved = True

    @classmethod
    def load(cls, path: Path, dedupe: str) -> Self:
        """The stored index, or an empty one with its `fault` set."""
        index = cls(dedupe)
        try:
            index._restore(path.read_bytes())
        except FileNotFoundError:
            index.fault = "is missing"
        except Exception:  # unpickling foreign bytes can raise almost anything
            index = cls(dedupe)
            index.fault = "is damaged or not keywd's"
        return index

    def add(self, entry: Entry) -> None:
        """Keep a tokenized text. It enters df with the next `count`."""
        if entry.digest not in self.entries:
            # Keys that came from a worker are copies; shared, they take a third of the memory.
            counts = entry.analysis.counts
            shared = dict(zip(map(intern, counts), counts.values(), strict=True))
            self.entries[entry.digest] = entry._replace(
                analysis=entry.analysis._replace(counts=shared)
            )
            self._unsaved = True

    def count(self, digests: Iterable[str]) -> None:
        """Make df that of these texts, touching only those that come or go."""
        wanted = Counter(digests)
        for digest in (wanted - self.counted).elements():
            self.df.update(self.entries[digest].analysis.counts.keys())
        for digest in (self.counted - wanted).elements():
            self.df.subtract(self.entries[digest].analysis.counts.keys())
        if wanted != self.counted:
            self.df, self.counted, self._unsaved = +self.df, wanted, True

    def keep_only(self, digests: set[str]) -> None:
        """Drop the entries of texts that are no longer wanted and no longer count."""
        for digest in self.entries.keys() - digests - self.counted.keys():
            del self.entries[digest]
            self._unsaved = True

    def save(self, path: Path) -> None:
        """Replace the stored index, if anything has changed."""
        if not self._unsaved:
            return
        entries = [(e.digest, tuple(e.analysis), e.sketch) for e in self.entries.values()]
        state = {"version": INDEX_VERSION, "recipe": self.recipe, "entries": entries}
        data = pickle.dumps(state | {"df": dict(self.df), "counted": dict(self.counted)})
        with replacing(path) as file:
            file.write(data)
            file.write(sha256(data).digest())
        self._unsaved = False

    def _restore(self, stored: bytes) -> None:
        if sha256(memoryview(stored)[:-_CHECKSUM_BYTES]).digest() != stored[-_CHECKSUM_BYTES:]:
            raise pickle.UnpicklingError("wrong checksum")
        state = _DataUnpickler(io.BytesIO(stored)).load()
        if (state["version"], state["recipe"]) != (INDEX_VERSION, self.recipe):
            self.fault = "was made with other stop words, another duplicate rule or another keywd"
            return
        self.entries = {d: Entry(d, Analysis(*fields), s) for d, fields, s in state["entries"]}
        self.df, self.counted = Counter(state["df"]), Counter(state["counted"])
        self._unsaved = False


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")
