"""Regular expressions over the wording in each language's `reading.toml`.

A page is read before its language is known, so the lists of all languages are joined.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from keywd_scrapy.lang.folders import in_every_language

_LIST = re.compile(r"<<(\w+)>>")
_GROUP = re.compile(r"(?<!\\)\((?!\?)(?![^\[\]]*\])")
_INNERMOST = re.compile(r"\[[^\]]*\]|\\.|\{[^}]*\}|\([^()\[\\]*\)")
_NOT_LITERAL = re.compile(r".[?*]|[.+^$\0]")


def listed(name: str) -> list[str]:
    """The patterns of one name, in all languages. `month` gives the names of the months."""
    if name == "month":
        return sorted(months(), key=len, reverse=True)
    return [each for data in in_every_language("reading").values() for each in data.get(name, ())]


@cache
def months() -> dict[str, int]:
    """The number of each month, by each of its spellings."""
    years = (data.get("months", ()) for data in in_every_language("reading").values())
    return {name: n for year in years for n, names in enumerate(year, 1) for name in names.split()}


class Wording:
    """A pattern in which `<<name>>` stands for any of a list. It is compiled on first use."""

    def __init__(self, template: str, flags: int = re.IGNORECASE) -> None:
        self._template, self._flags = template, flags

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """The groups of the lists capture nothing."""
        return re.compile(_LIST.sub(_any_of, self._template), self._flags)

    @cached_property
    def search(self) -> Callable[[str], re.Match[str] | None]:
        """As that of `pattern`."""
        return self.pattern.search

    @cached_property
    def match(self) -> Callable[[str], re.Match[str] | None]:
        """As that of `pattern`."""
        return self.pattern.match

    @cached_property
    def fullmatch(self) -> Callable[[str], re.Match[str] | None]:
        """As that of `pattern`."""
        return self.pattern.fullmatch


class Phrases:
    """Many patterns that are looked for in many lines, and that few lines hold."""

    def __init__(self, *names: str) -> None:
        self._names = names

    def holding(self, lines: Iterable[str]) -> set[str]:
        """The lines that hold one of the phrases, in any letter case."""
        lowered = {line: line.lower() for line in lines}
        text = "\n".join(lowered.values())
        return {
            line
            for cue, pattern in self._cued
            if cue in text
            for line, low in lowered.items()
            if cue in low and re.search(pattern, low)
        }

    @cached_property
    def _cued(self) -> list[tuple[str, str]]:
        return [(_cue(pattern), pattern) for name in self._names for pattern in listed(name)]


def _any_of(name: re.Match[str]) -> str:
    return f"(?:{'|'.join(_GROUP.sub('(?:', each) for each in listed(name[1])) or '(?!)'})"


def _cue(pattern: str) -> str:
    """The longest run of characters that every match of a pattern holds."""
    while (simpler := _INNERMOST.sub("\0", pattern)) != pattern:
        pattern = simpler
    return "" if "|" in pattern else max(_NOT_LITERAL.split(pattern), key=len)
