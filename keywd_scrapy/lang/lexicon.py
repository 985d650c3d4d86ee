"""simplemma's dictionaries and wordfreq's frequencies as tables that open at once.

simplemma takes seconds and 200 MB to load its German dictionary, in every process. So each
dictionary is converted once into a word graph (DAWG) of a few MB, which is kept on disk.
The frequencies are wordfreq's (Robyn Speer), whose data is licensed CC BY-SA 4.0.
"""

import marshal
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, partial
from importlib.util import cache_from_source, find_spec
from itertools import compress, count
from math import log10
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from dawg import IntDAWG

from keywd_scrapy.lang.folders import DATA

_FORMAT = 4
_CHECK_BYTES = 4
_LARGE_DICTIONARY = 600_000  # compressed bytes
_FOLDERS = {"simplemma": "strategies/dictionaries/data", "wordfreq": "data"}
_CODES = {
    "simplemma": {"no": "nb", "hr": "hbs", "sr": "hbs"},
    "wordfreq": {"no": "nb", "hr": "sh", "sr": "sh", "tl": "fil"},
}
_ZIPFS = [round(centibels / 100, 1) for centibels in range(900)]

_T = TypeVar("_T")


class Lexicon:
    """The lemma of each form in a dictionary. Case matters.

    The graph gives a form the number of its edit: an ending to take off, and one to add.
    """

    def __init__(self, graph: bytes, removed: str, added: str) -> None:
        forms = IntDAWG().frombytes(graph)
        self._edit_of = forms.get
        self.has: Callable[[str], bool] = forms.__contains__
        """Whether it has a form. Quicker than `get`."""
        self._removed, self._added = removed.split("\n"), added.split("\n")

    def get(self, form: str) -> str:
        """The lemma, or "" for an unknown form."""
        number: int | None = self._edit_of(form)
        if not number:
            return "" if number is None else form
        return form.removesuffix(self._removed[number]) + self._added[number]

    def forms(self, lemma: str) -> set[str]:
        """All forms that have this lemma. It takes milliseconds."""
        fitting = compress(count(), map(lemma.endswith, self._added))
        forms = (lemma.removesuffix(self._added[n]) + self._removed[n] for n in fitting)
        return {form for form in forms if self.get(form) == lemma}


@cache
def lexicon(code: str) -> Lexicon:
    """A language's lemmas, or none if simplemma lacks it. A machine's first call takes seconds."""
    if not _dictionary_size(code):
        return Lexicon(*_lemma_table(()))
    return Lexicon(*kept(f"lemmas-{code}", lambda: _lemma_table(_lemmas(code))))


def has_quick_lexicon(code: str) -> bool:
    """Whether a language has a dictionary that one stray page may cause to be converted.

    Those of Finnish and Polish have over three million forms, and take 15 s and 800 MB.
    """
    return 0 < _dictionary_size(code) < _LARGE_DICTIONARY


def has_frequencies(code: str) -> bool:
    """Whether wordfreq has a list for a language."""
    return f"small_{_code('wordfreq', code)}.msgpack.gz" in _files("wordfreq")


def zipf(word: str, code: str) -> float:
    """log10 of a word's uses in a billion words of general language, to one decimal. 0 below 3."""
    return _ZIPFS[_centibels(code)(word.casefold(), 0)]


def share(word: str, code: str) -> float:
    """A word's share of general language. 0 below one in a million."""
    centibels = _centibels(code)(word.casefold(), 0)
    return centibels and 10 ** (centibels / 100 - 9)


@cache
def word_shares(code: str) -> Mapping[str, float]:
    """The `share` of all words of a language, the most frequent first. Slow to load."""
    from wordfreq import get_frequency_dict

    return get_frequency_dict(_code("wordfreq", code), "small") if has_frequencies(code) else {}


@cache
def edition() -> str:
    """Changes with the libraries' data and with the languages' folders."""
    folders = b"".join(map(Path.read_bytes, sorted(DATA.glob("*/*.toml"))))
    return f"{_table_edition()}-{crc32(folders):08x}"


def kept(name: str, make: Callable[[], _T]) -> _T:
    """Built-in values that are derived from the libraries' data, made once for each machine."""
    paths = [folder / f"{name}-{_table_edition()}.table" for folder in _cache_folders()]
    readers = [partial(_read, path) for path in paths]
    for attempt in (*readers, *(partial(_made_at, path, make) for path in paths)):
        with suppress(OSError, ValueError):
            table: _T = attempt()
            return table
    return make()


@cache
def _table_edition() -> str:
    """By the files' sizes, since importing the libraries for their versions takes 0.2 s."""
    sizes = [sorted(_files(package).items()) for package in _FOLDERS]
    return f"{_FORMAT}-{crc32(repr(sizes).encode()):08x}"


@cache
def _files(package: str) -> dict[str, int]:
    spec = find_spec(package)
    assert spec and spec.origin
    folder = Path(spec.origin).parent / _FOLDERS[package]
    return {entry.name: entry.stat().st_size for entry in os.scandir(folder) if entry.is_file()}


def _dictionary_size(code: str) -> int:
    return _files("simplemma").get(f"{_code('simplemma', code)}.plzma", 0)


def _code(package: str, code: str) -> str:
    return _CODES[package].get(code, code)


@cache
def _centibels(code: str) -> Callable[[str, int], int]:
    """Looks up 100 times a word's Zipf value, which is as exact as wordfreq has it."""

    def table() -> bytes:
        shares = word_shares(code).items()
        return _graph((word, round(100 * (9 + log10(share)))) for word, share in shares)

    graph = kept(f"zipf-{code}", table) if has_frequencies(code) else _graph(())
    get: Callable[[str, int], int] = IntDAWG().frombytes(graph).get
    return get


def _lemmas(code: str) -> Iterable[tuple[str, str]]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    dictionary = DefaultDictionaryFactory(0).get_dictionary(_code("simplemma", code))
    return ((form, dictionary.get(form, "")) for form in dictionary if form.isalpha())


def _lemma_table(entries: Iterable[tuple[str, str]]) -> tuple[bytes, str, str]:
    """Words that inflect alike have the same edits, and so share the ends of their paths."""
    edits = {("", ""): 0}
    graph = _graph((form, edits.setdefault(_edit(form, to), len(edits))) for form, to in entries)
    removed, added = map("\n".join, zip(*edits, strict=True))
    return graph, removed, added


def _edit(form: str, lemma: str) -> tuple[str, str]:
    shared = len(lemma)
    while not form.startswith(lemma[:shared]):
        shared -= 1
    return form[shared:], lemma[shared:]


def _graph(entries: Iterable[tuple[str, int]]) -> bytes:
    return bytes(IntDAWG(entries).tobytes())


def _cache_folders() -> list[Path]:
    """Beside this module's bytecode, or else in the user's cache."""
    users = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return [Path(cache_from_source(__file__)).parent, Path(users, "keywd")]


def _read(path: Path) -> Any:
    """Raises `ValueError` for a file that is not whole."""
    data = memoryview(path.read_bytes())
    if not data or int.from_bytes(data[:_CHECK_BYTES]) != crc32(data[_CHECK_BYTES:]):
        raise ValueError(f"{path} is damaged")
    return marshal.loads(data[_CHECK_BYTES:])


def _made_at(path: Path, make: Callable[[], Any]) -> Any:
    """Of several workers that start at once, one makes the table and the others wait for it."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        with suppress(OSError, ValueError):
            return _read(path)
        data, draft = marshal.dumps(make()), path.with_suffix(".part")
        draft.write_bytes(crc32(data).to_bytes(_CHECK_BYTES) + data)
        return _read(draft.replace(path))
