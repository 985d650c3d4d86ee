"""simplemma's dictionaries and wordfreq's frequencies as files that open at once.

simplemma takes a second and 200 MB to load its German dictionary, in every process. So each
dictionary is converted once into a hash table, which is kept on disk and mapped into memory.
"""

import mmap
import os
from array import array
from collections.abc import Callable, Iterable, Mapping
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
_CHECK_MASK = (1 << 32 - _OFFSET_BITS) - 1
_SLOTS_PER_FORM = 1.5
_LAST_CRC = 2**32 - 1

_DATA_FILES = {
    "simplemma": "strategies/dictionaries/data/[def][enr].*",
    "wordfreq": "data/small_[def][enr].*",
}

Entries = Iterable[tuple[str, str]]
Table = mmap.mmap | bytes
"""A header, the slots, and the lemmas, each ending in a line feed.

The header and each slot are two uint32. The header has the range of CRCs that share a home slot,
and the number of slots. A slot has a form's CRC, then more bits of hash above the offset of its
lemma, which is 0 for a form that is its own. Slots are sorted, and no form stands before its home.
"""


class Lexicon:
    """The lemma, or another short string, for each form of a dictionary. Case matters."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._step, size = memoryview(table)[:_ENTRY_BYTES].cast("I")
        self._lemmas_at = _ENTRY_BYTES * (1 + size)
        slots = memoryview(table)[_ENTRY_BYTES : self._lemmas_at].cast("I")
        self._crcs, self._values = slots[::2], slots[1::2]

    def get(self, form: str) -> str:
        """The lemma, or "" for an unknown form. One unknown form in two million gets a lemma."""
        data, crcs = form.encode(), self._crcs
        crc = crc32(data) % _LAST_CRC  # which marks a free slot
        at = crc // self._step
        while (found := crcs[at]) <= crc:
            if found == crc:
                offset = self._values[at] ^ (adler32(data) & _CHECK_MASK) << _OFFSET_BITS
                if not offset:
                    return form
                if offset <= _OFFSET_MASK:
                    start, table = self._lemmas_at + offset, self._table
                    return table[start : table.find(b"\n", start)].decode()
            at += 1
        return ""


@cache
def lexicon(code: str) -> Lexicon:
    """Lemmas in a language that simplemma knows. The first call on a machine takes seconds."""
    return _kept(f"lemmas-{code}", partial(_lemmas, code))


def zipf(word: str, code: str) -> float:
    """log10 of a word's uses in a billion words of general language, by wordfreq. 0 below 3."""
    return float(_zipfs(code).get(word.casefold()) or 0)


@cache
def word_shares(code: str) -> Mapping[str, float]:
    """Each word's exact share of general language, or none if wordfreq lacks it. Slow to load."""
    from wordfreq import available_languages, get_frequency_dict

    return get_frequency_dict(code, "small") if code in available_languages("small") else {}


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
    return ((word, f"{9 + log10(share):.1f}") for word, share in word_shares(code).items())


def _kept(name: str, source: Callable[[], Entries]) -> Lexicon:
    paths = [folder / f"{name}-{edition()}.table" for folder in _cache_folders()]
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
    return crc32(data) % _LAST_CRC << 32 | (adler32(data) & _CHECK_MASK) << _OFFSET_BITS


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
    lemmas, offsets, entries = bytearray(b"\n"), dict[str, int](), array("Q")
    for form, lemma in dictionary:
        if form.isalpha():
            if lemma not in offsets:
                offsets[lemma] = len(lemmas)
                lemmas += f"{lemma}\n".encode()
            entries.append(_hash(form) | (0 if lemma == form else offsets[lemma]))
    assert len(lemmas) <= _OFFSET_MASK
    del dictionary, offsets
    step = _LAST_CRC // int(_SLOTS_PER_FORM * len(entries) + 1)
    slots = _spread(sorted(entries), step)
    return array("I", [step, len(slots) // 2]).tobytes() + slots.tobytes() + lemmas


def _spread(entries: list[int], step: int) -> "array[int]":
    """Each entry at its home slot or soon after. A slot that is free ends a search."""
    slots, free = array("I"), array("I", [_LAST_CRC, 0])
    for entry in entries:
        crc, value = divmod(entry, 2**32)
        slots += free * (crc // step - len(slots) // 2)
        slots.extend((crc, value))
    return slots + free * max(1, _LAST_CRC // step + 1 - len(slots) // 2)
