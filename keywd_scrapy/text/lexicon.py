"""simplemma's dictionaries as files that open at once.

simplemma takes a second and 200 MB to load its German dictionary, in every process. So each
dictionary is converted once into a sorted table, which is kept on disk and mapped into memory.
"""

import mmap
import os
from array import array
from bisect import bisect_left
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source, find_spec
from pathlib import Path
from zlib import adler32, crc32

_FORMAT = 1
_ENTRY_BYTES = 8
_OFFSET_BITS = 23
_OFFSET_MASK = (1 << _OFFSET_BITS) - 1

Table = mmap.mmap | bytes
"""The number of forms, a sorted uint64 for each, and the lemmas, each ending in a line feed.

A form's number holds its hash and, in the low bits, where its lemma begins.
"""


class Lexicon:
    """The lemma of each form in one language's dictionary. Case matters."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._lemmas_at = _ENTRY_BYTES * (1 + memoryview(table)[:_ENTRY_BYTES].cast("Q")[0])
        self._entries = memoryview(table)[_ENTRY_BYTES : self._lemmas_at].cast("Q")

    def get(self, form: str) -> str:
        """The lemma, or "" for an unknown form. One unknown form in two million gets a lemma."""
        wanted, entries = _hash(form), self._entries
        offset = entries[bisect_left(entries, wanted)] - wanted
        if offset > _OFFSET_MASK:
            return ""
        start = self._lemmas_at + offset
        return self._table[start : self._table.find(b"\n", start)].decode()


@cache
def lexicon(code: str) -> Lexicon:
    """The lexicon of a language that simplemma knows. The first call on a machine takes seconds."""
    paths = [folder / f"lemmas-{code}-{edition()}.bin" for folder in _cache_folders()]
    for path in paths:
        with suppress(OSError, ValueError):
            return Lexicon(_mapped(path))
    for path in paths:
        with suppress(OSError):
            return Lexicon(_built_at(path, code))
    return Lexicon(_build(code))


@cache
def edition() -> str:
    """Changes with simplemma's dictionaries. Importing it for its version takes 0.1 s."""
    spec = find_spec("simplemma")
    assert spec and spec.origin
    files = sorted(Path(spec.origin).parent.glob("strategies/dictionaries/data/[def][enr].*"))
    return f"{_FORMAT}-{crc32(repr([file.stat().st_size for file in files]).encode()):08x}"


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
    if table[-_ENTRY_BYTES:] != (len(table) - _ENTRY_BYTES).to_bytes(_ENTRY_BYTES):
        raise ValueError(f"{path} is damaged")
    return table


def _built_at(path: Path, code: str) -> mmap.mmap:
    """Of several workers that start at once, one builds the table and the others wait for it."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        with suppress(OSError, ValueError):
            return _mapped(path)
        table, draft = _build(code), path.with_suffix(".part")
        draft.write_bytes(table + len(table).to_bytes(_ENTRY_BYTES))
        return _mapped(draft.replace(path))


def _build(code: str) -> bytes:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    dictionary = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code)
    lemmas, offsets, entries = bytearray(), dict[str, int](), array("Q")
    for form, lemma in dictionary.items():
        if form.isalpha():
            if lemma not in offsets:
                offsets[lemma] = len(lemmas)
                lemmas += f"{lemma}\n".encode()
            entries.append(_hash(form) | offsets[lemma])
    assert len(lemmas) <= _OFFSET_MASK
    del dictionary, offsets
    # The last entry is greater than any hash, so that no search runs past the end.
    return array("Q", [len(entries) + 1, *sorted(entries), 2**64 - 1]).tobytes() + lemmas
