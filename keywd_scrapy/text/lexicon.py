"""simplemma's dictionaries and wordfreq's frequencies as files that open at once.

simplemma takes a second and 200 MB to load its German dictionary, in every process. So each
dictionary is converted once into a sorted table, which is kept on disk and mapped into memory.
"""

import mmap
import os
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from importlib.util import cache_from_source, find_spec
from math import log10
from pathlib import Path
from zlib import adler32, crc32

_FORMAT = 2
_ENTRY_BYTES = 8
_OFFSET_BITS = 23
_OFFSET_MASK = (1 << _OFFSET_BITS) - 1
_BUCKET_SHIFT = 48
_DIRECTORY_BYTES = 4 * (2 + (1 << 64 - _BUCKET_SHIFT))

_DATA_FILES = {
    "simplemma": "strategies/dictionaries/data/[def][enr].*",
    "wordfreq": "data/small_de.*",
}

Entries = Iterable[tuple[str, str]]
Table = mmap.mmap | bytes
"""A directory, a sorted uint64 for each form, and the lemmas, each ending in a line feed.

A form's number holds its hash and, in the low bits, where its lemma begins. The directory has a
uint32 for each value of the top bits, where those numbers begin, and then the count of all.
"""


class Lexicon:
    """The lemma, or another short string, for each form of a dictionary. Case matters."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._directory = memoryview(table)[:_DIRECTORY_BYTES].cast("I")
        self._lemmas_at = _DIRECTORY_BYTES + _ENTRY_BYTES * self._directory[-1]
        self._entries = memoryview(table)[_DIRECTORY_BYTES : self._lemmas_at].cast("Q")

    def get(self, form: str) -> str:
        """The lemma, or "" for an unknown form. One unknown form in two million gets a lemma."""
        wanted, entries, directory = _hash(form), self._entries, self._directory
        bucket = wanted >> _BUCKET_SHIFT
        at = bisect_left(entries, wanted, directory[bucket], directory[bucket + 1])
        if (offset := entries[at] - wanted) > _OFFSET_MASK:
            return ""
        start, table = self._lemmas_at + offset, self._table
        return table[start : table.find(b"\n", start)].decode()


@cache
def lexicon(code: str) -> Lexicon:
    """Lemmas in a language that simplemma knows. The first call on a machine takes seconds."""
    return _kept(f"lemmas-{code}", partial(_lemmas, code))


def zipf(word: str, code: str) -> float:
    """log10 of a word's uses in a billion words of general language, by wordfreq. 0 below 3."""
    return float(_zipfs(code).get(word.casefold()) or 0)


@cache
def edition() -> str:
    """Changes with the libraries' data. Importing them for their versions takes 0.3 s."""
    sizes = []
    for package, pattern in _DATA_FILES.items():
        spec = find_spec(package)
        assert spec and spec.origin
        sizes += [file.stat().st_size for file in sorted(Path(spec.origin).parent.glob(pattern))]
    return f"{_FORMAT}-{crc32(repr(sizes).encode()):08x}"


@cache
def _zipfs(code: str) -> Lexicon:
    return _kept(f"zipf-{code}", partial(_frequencies, code))


def _lemmas(code: str) -> Entries:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    return DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code).items()


def _frequencies(code: str) -> Entries:
    from wordfreq import get_frequency_dict

    shares = get_frequency_dict(code, "small")
    return ((word, f"{9 + log10(share):.1f}") for word, share in shares.items())


def _kept(name: str, source: Callable[[], Entries]) -> Lexicon:
    paths = [folder / f"{name}-{edition()}.bin" for folder in _cache_folders()]
    for path in paths:
        with suppress(OSError, ValueError):
            return Lexicon(_mapped(path))
    for path in paths:
        with suppress(OSError):
            return Lexicon(_built_at(path, source))
    return Lexicon(_build(source()))


def _cache_folders() -> list[Path]:
    """Beside this module's bytecode, or else in the user's cache."""
    users = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return [Path(cache_from_source(__file__)).parent, Path(users, "keywd")]


def _hash(form: str) -> int:
    data = form.encode()
    return (crc32(data) << 9 | adler32(data) & 511) << _OFFSET_BITS


def _mapped(path: Path) -> mmap.mmap:
    """Raises `ValueError` for a file that is not whole."""
    with path.open("rb") as file:
        table = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if int.from_bytes(table[-_ENTRY_BYTES:]) != len(table) - _ENTRY_BYTES:
        raise ValueError(f"{path} is damaged")
    return table


def _built_at(path: Path, source: Callable[[], Entries]) -> mmap.mmap:
    """Of several workers that start at once, one builds the table and the others wait for it."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        with suppress(OSError, ValueError):
            return _mapped(path)
        table, draft = _build(source()), path.with_suffix(".part")
        draft.write_bytes(table + len(table).to_bytes(_ENTRY_BYTES))
        return _mapped(draft.replace(path))


def _build(dictionary: Entries) -> bytes:
    lemmas, offsets, entries = bytearray(), dict[str, int](), array("Q")
    for form, lemma in dictionary:
        if form.isalpha():
            if lemma not in offsets:
                offsets[lemma] = len(lemmas)
                lemmas += f"{lemma}\n".encode()
            entries.append(_hash(form) | offsets[lemma])
    assert len(lemmas) <= _OFFSET_MASK
    del dictionary, offsets
    entries = array("Q", [*sorted(entries), 2**64 - 1])  # so that no search runs past the end
    buckets = range(0, 2**64 + 1, 1 << _BUCKET_SHIFT)
    directory = [min(bisect_left(entries, least), len(entries) - 1) for least in buckets]
    return array("I", [*directory, len(entries)]).tobytes() + entries.tobytes() + lemmas
