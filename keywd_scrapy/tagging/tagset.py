"""The tags that may be proposed: those of `res/tags.txt`, and those that the site has used."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from keywd_scrapy.arrays import Mask
from keywd_scrapy.lang.aliases import aliases, spelling_lines
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.matching import keyword_key
from keywd_scrapy.lang.stopwords import stop_lists
from keywd_scrapy.lang.synonyms import territory, territory_names
from keywd_scrapy.resources import project_folder, read_text

_OWN_LIST = Path("res/tags.txt")
_SPACES = re.compile(r"[\s_‐‑-]+")


class Tag(NamedTuple):
    """A tag in the user's spelling, or else in the site's most frequent."""

    name: str
    spellings: list[str]
    """Those that stand for it on a page, its own first."""
    is_listed: bool


@dataclass
class TagSet:
    """Tags by number. Spellings that differ in case or in hyphens are one tag."""

    tags: list[Tag]
    lang: str

    def __post_init__(self) -> None:
        self.tags = tags = list(map(Tag._make, self.tags))  # a stored one is a list
        self.has_list = any(tag.is_listed for tag in tags)
        self._words: dict[str, list[list[str]]] = {}
        self._numbers = {plain(one): n for n, tag in enumerate(tags) for one in tag.spellings}
        self._numbers |= {plain(tag.name): number for number, tag in enumerate(tags)}

    @classmethod
    def of(cls, used: Iterable[str], lang: str) -> Self:
        """The listed tags, then the others of those `used`. Raises `UsageError` for a bad list."""
        listed: dict[str, Tag] = {}
        for name, others in spelling_lines(own_list(), _OWN_LIST.as_posix(), bare=True):
            listed.setdefault(plain(name), Tag(name, [name], True)).spellings.extend(others)
        taken = {plain(one) for tag in listed.values() for one in tag.spellings}
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for spelling, count in sorted(Counter(used).items()):
            counts[plain(spelling)][spelling] = count
        names = [counts[key].most_common(1)[0][0] for key in sorted(counts.keys() - taken - {""})]
        return cls([*listed.values(), *(Tag(name, [name], False) for name in names)], lang)

    def __len__(self) -> int:
        return len(self.tags)

    def is_allowed(self, number: int | None) -> bool:
        """Whether a tag, or with None a new keyword, may be proposed by default."""
        return not self.has_list or (number is not None and self.tags[number].is_listed)

    def numbers(self, names: Iterable[str]) -> list[int]:
        """The tags among some spellings, each once."""
        found = map(self._numbers.get, map(plain, names))
        return list(dict.fromkeys(number for number in found if number is not None))

    def number(self, keyword: str) -> int | None:
        """The tag that a keyword is, in any inflection or under another name."""
        found = self._numbers.get(plain(keyword))
        return self._by_key.get(self.key(keyword)) if found is None else found

    def key(self, keyword: str) -> str:
        """What all inflections of a tag share, with or without spaces and hyphens."""
        return _SPACES.sub("", keyword_key(_SPACES.sub(" ", keyword), self.lang))

    @cached_property
    def phrases(self) -> list[list[str]]:
        """What to look for in a text, for each tag."""
        return [sorted({way for one in t.spellings for way in self._ways(one)}) for t in self.tags]

    def words(self, lang: str) -> list[list[str]]:
        """The keys of the words of each tag's name, but for stop words."""
        if lang not in self._words:
            tokens = (language(lang).tokens(_SPACES.sub(" ", tag.name)) for tag in self.tags)
            self._words[lang] = [[word.key for word in own if not word.stop] for own in tokens]
        return self._words[lang]

    @cached_property
    def has_other_words(self) -> Mask:
        """Which tags may be named without any word of their name."""
        return np.array([len(set(map(plain, phrases))) > 1 for phrases in self.phrases], bool)

    @cached_property
    def _by_key(self) -> dict[str, int]:
        return {self.key(one): n for n, phrases in enumerate(self.phrases) for one in phrases}

    def _ways(self, spelling: str) -> list[str]:
        """A site may write "open-data" for "Open Data", and "USA" for "Vereinigte Staaten"."""
        country = territory_names(self.lang).get(territory(spelling, self.lang) or "", ())
        joined = (_SPACES.sub(joint, spelling) for joint in " -")
        return [*aliases().spellings(spelling, self.lang), *joined, *country]


def own_list() -> str:
    """The text of the `res/tags.txt` in force, which a corpus carries with its stop lists."""
    if _OWN_LIST.is_file() and not project_folder():  # it needs no `keywd init`
        return read_text(_OWN_LIST)
    return stop_lists().get(_OWN_LIST.name, "")


def plain(spelling: str) -> str:
    """A spelling in lower case, with spaces for hyphens."""
    return _SPACES.sub(" ", spelling.casefold()).strip()
