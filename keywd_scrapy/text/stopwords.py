"""The stop lists in `res/`, which users edit."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from keywd_scrapy.resources import locate, read_text, roots
from keywd_scrapy.text.words import fold

SUPPORTED = ("de", "en", "fr", "zh")
"""The languages that come with a stop list, and with a stemmer or segmenter."""

_COMMENT = re.compile(r"(?<!\S)#.*")
_SEPARATOR = re.compile(r"[,;，；、\t\n]")


class StopList:
    """What is no keyword on a page in one language. Raises `UsageError` for an unreadable list.

    Pages mix languages, so the lists of all supported languages hold. Only the page's own list
    can exempt a spelling: "!war" in the English one, "!Not" in the German one.
    """

    def __init__(self, code: str) -> None:
        entries = (entry for other in SUPPORTED if other != code for entry in _entries(other))
        self.foreign = {fold(entry) for entry in entries if not entry.startswith("!")}
        """The entries that only other languages' lists have."""
        self.entries = set(self.foreign)
        """All words and phrases, folded."""
        exempt: dict[str, str] = {}
        for entry in _entries(code):
            if entry.startswith("!"):
                exempt[fold(entry[1:])] = entry[1:]
            else:
                self.entries.add(fold(entry))
                self.foreign.discard(fold(entry))
                exempt.pop(fold(entry), None)
        self._exempt = set(exempt.values())

    def stops(self, word: str, folded: str) -> bool:
        """Whether a word, given as written and as folded, is a stop word."""
        return folded in self.entries and not (word in self._exempt or folded in self._exempt)


def stop_list_paths() -> list[Path]:
    """Every stop list in force, by name."""
    names = {path.name for root in roots() for path in root.glob("res/stopwords*.txt")}
    return [locate(f"res/{name}") for name in sorted(names)]


def _entries(code: str) -> Iterator[str]:
    name = "stopwords.txt" if code == "de" else f"stopwords-{code}.txt"
    for path in stop_list_paths():
        if path.name == name:
            text = _COMMENT.sub("", unicodedata.normalize("NFC", read_text(path)))
            yield from filter(None, (" ".join(entry.split()) for entry in _SEPARATOR.split(text)))
