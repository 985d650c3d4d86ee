"""The tf/df index, `corpus.pickle`."""

import io
import pickle
from array import array
from collections import Counter
from collections.abc import Callable, Iterable
from hashlib import sha256
from pathlib import Path
from typing import NoReturn, Self

from keywd_scrapy.corpus.folder import replacing
from keywd_scrapy.keyphrases.analysis import Analysis

INDEX_VERSION = 2
_CHECKSUM_BYTES = sha256().digest_size


class TermIndex:
    """tf for each text that counts, and df over them. `version` names the tokenizer's rules."""

    def __init__(self, version: str) -> None:
        self.version = version
        self.tf: dict[str, tuple[str, str, bytes]] = {}
        """By a text's digest: its terms, its symbols, each one a line, and their uint32 counts."""
        self.df: Counter[str] = Counter()
        self.symbol_df: Counter[str] = Counter()
        self.counted: Counter[str] = Counter()
        """How many documents have each text."""
        self.fault = ""
        """Why the stored index could not be used, if it could not."""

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

    def count(self, digests: Iterable[str], analysis_of: Callable[[str], Analysis]) -> bool:
        """Make it the index of these texts, reading only new ones. Returns whether it changed."""
        wanted = Counter(digests)
        if wanted == self.counted:
            return False
        for digest in (wanted - self.counted).elements():
            analysis = analysis_of(digest)
            counts = array("I", [*analysis.counts.values(), *analysis.symbols.values()])
            keys = "\n".join(analysis.counts), "\n".join(analysis.symbols)
            self.tf[digest] = *keys, counts.tobytes()
            self.df.update(analysis.counts.keys())
            self.symbol_df.update(analysis.symbols.keys())
        for digest in (self.counted - wanted).elements():
            for df, lines in zip((self.df, self.symbol_df), self.tf[digest][:2], strict=True):
                df.subtract(lines.split("\n") if lines else ())
        self.tf = {digest: self.tf[digest] for digest in wanted}
        self.df, self.symbol_df, self.counted = +self.df, +self.symbol_df, wanted
        return True

    def save(self, path: Path) -> None:
        """Replace the stored index."""
        state = {name: dict(getattr(self, name)) for name in ("tf", "df", "symbol_df", "counted")}
        data = pickle.dumps({"version": INDEX_VERSION, "recipe": self.version} | state)
        with replacing(path) as file:
            file.write(data)
            file.write(sha256(data).digest())
        self.fault = ""

    def _restore(self, stored: bytes) -> None:
        if sha256(memoryview(stored)[:-_CHECKSUM_BYTES]).digest() != stored[-_CHECKSUM_BYTES:]:
            raise pickle.UnpicklingError("wrong checksum")
        state = _DataUnpickler(io.BytesIO(stored)).load()
        if (state["version"], state["recipe"]) != (INDEX_VERSION, self.version):
            self.fault = "was made with other stop words, another duplicate rule or another keywd"
            return
        self.tf, self.counted = state["tf"], Counter(state["counted"])
        self.df, self.symbol_df = Counter(state["df"]), Counter(state["symbol_df"])


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")
