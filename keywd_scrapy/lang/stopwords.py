"""The stop lists in `res/`, which users edit."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

from keywd_scrapy.lang.folders import SUPPORTED, language_data
from keywd_scrapy.lang.frequencies import function_words
from keywd_scrapy.lang.lexicon import zipf
from keywd_scrapy.lang.words import fold
from keywd_scrapy.resources import BUNDLED, project_folder, read_text

__all__ = [
    "SUPPORTED",
    "StopList",
    "StopLists",
    "per_stop_lists",
    "read_stop_lists",
    "stop_lists",
    "use_stop_lists",
    "working_stop_lists",
]

CACHED_RESULTS = 100_000

StopLists = dict[str, str]
"""The text of each list, by its file's name."""

_P = ParamSpec("_P")
_R = TypeVar("_R")
_in_force: StopLists = {}
_caches: list[Callable[[], None]] = []
_COMMENT = re.compile(r"(?<!\S)#.*")
_LIST_NAME = re.compile(r"stopwords-(\w+)\.txt")
_FAR_RARER = 2.5  # in Zipf values, so 300 times
_SEPARATOR = re.compile(r"[,;，；、\t\n]")


class StopList:
    """What is no keyword on a page in one language. Raises `UsageError` for an unreadable list.

    A language without a folder has wordfreq's function words, to which its list adds. Pages mix
    languages, so the lists of all supported languages hold, and of any other list the words in
    lower case that are far rarer in the page's language. Only the page's own list can exempt a
    spelling: "!war" in the English one, "!Not" in the German one.
    """

    def __init__(self, code: str) -> None:
        self.own = set() if code in SUPPORTED else set(function_words(code))
        """The words and phrases of the language itself, folded."""
        exempt: dict[str, str] = {}
        for entry in _entries(code):
            if entry.startswith("!"):
                exempt[fold(entry[1:])] = entry[1:]
            else:
                self.own.add(fold(entry))
                exempt.pop(fold(entry), None)
        self._exempt = set(exempt.values())
        others = {word for other in SUPPORTED if other != code for word in _listed(other)}
        self._in_lower_case = set(_strays(code)) - others - self.own
        self.foreign = (others | self._in_lower_case) - self.own
        """The entries that only other languages' lists have."""
        self.entries = self.own | self.foreign

    def stops(self, word: str, folded: str) -> bool:
        """Whether a word, given as written and as folded, is a stop word."""
        if folded not in self.entries or word in self._exempt or folded in self._exempt:
            return False
        return word == folded or folded not in self._in_lower_case


def stop_lists() -> StopLists:
    """The lists in force: those of `use_stop_lists`, else the working folder's or the bundled."""
    if not _in_force:
        use_stop_lists(working_stop_lists())
    return dict(_in_force)


def use_stop_lists(own: StopLists) -> None:
    """Put lists in force in this process, in the place of the bundled ones of their names."""
    lists = dict(sorted((read_stop_lists(BUNDLED) | own).items()))
    if lists != _in_force:
        _in_force.clear()
        _in_force.update(lists)
        for clear in _caches:
            clear()


def working_stop_lists() -> StopLists:
    """The lists in the working folder, if that is set up for keywd. Raises `UsageError`."""
    return read_stop_lists(folder) if (folder := project_folder()) else {}


def read_stop_lists(root: Path) -> StopLists:
    """The stop lists in a folder's `res/`, its aliases and its tags. Raises `UsageError`."""
    paths = [*root.glob("res/stopwords*.txt"), *root.glob("res/aliases.txt")]
    paths += root.glob("res/tags.txt")
    return {path.name: read_text(path) for path in paths}


def per_stop_lists(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """A decorator that caches a function's results for as long as the lists in force stay."""
    cached = lru_cache(maxsize=CACHED_RESULTS)(function)
    _caches.append(cached.cache_clear)
    return cast(Callable[_P, _R], cached)


def _strays(code: str) -> Iterator[str]:
    """The words of the lists without a folder that can hardly be words of a page's language."""
    for name in filter(None, map(_LIST_NAME.fullmatch, stop_lists())):
        if (other := name[1]) not in SUPPORTED:
            yield from (w for w in _listed(other) if zipf(w, other) >= zipf(w, code) + _FAR_RARER)


@per_stop_lists
def _listed(code: str) -> set[str]:
    return {fold(entry) for entry in _entries(code) if not entry.startswith("!")}


@per_stop_lists
def _entries(code: str) -> list[str]:
    name = language_data(code, "language").get("stop_list", f"stopwords-{code}.txt")
    text = _COMMENT.sub("", unicodedata.normalize("NFC", stop_lists().get(name, "")))
    return list(filter(None, (" ".join(entry.split()) for entry in _SEPARATOR.split(text))))
