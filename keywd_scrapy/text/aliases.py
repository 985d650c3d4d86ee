"""`res/aliases.txt`, the user's own list that merges and renames keywords and names."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from keywd_scrapy.errors import UsageError
from keywd_scrapy.text.analysis import word_key
from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.stopwords import per_stop_lists, stop_lists
from keywd_scrapy.text.tokens import segment

_COMMENT = re.compile(r"(?<!\S)#.*")
_SIGN = re.compile(r"(=>|->|→|[=＝])")
_SEPARATOR = re.compile(r"[,;，；、\t]")


class Aliases:
    """The spelling to show for each entry of a list, which matches in any case and inflection.

    It is false if the list has no entry. Raises `UsageError` for a line that it cannot read.
    """

    def __init__(self, text: str) -> None:
        self.entries = dict(_entries(text))
        """The spelling to show, for each one that the list has. The last line on it wins."""
        self._by_language: dict[str, dict[str, str]] = {}

    def __bool__(self) -> bool:
        return bool(self.entries)

    def shown(self, term: str, lang: str) -> str:
        """The spelling that the list gives a keyword or a name, else its own."""
        if not self.entries:
            return term
        return self.by_key(lang).get(phrase_key(term, lang), term)

    def merged(self, keywords: Iterable[tuple[str, float]], lang: str) -> list[tuple[str, float]]:
        """Keywords under their aliases. Of those that become one, the first keeps its score."""
        if not self.entries:
            return list(keywords)
        scores: dict[str, float] = {}
        for term, score in keywords:
            scores.setdefault(self.shown(term, lang), score)
        return list(scores.items())

    def by_key(self, lang: str) -> dict[str, str]:
        """The spelling to show for each `phrase_key`, after following `A = B` and `B = C` to A."""
        if lang not in self._by_language:
            table = {phrase_key(entry, lang): shown for entry, shown in self.entries.items()}
            table = {phrase_key(shown, lang): shown for shown in self.entries.values()} | table
            table.pop("", None)
            self._by_language[lang] = {key: _followed(key, table, lang) for key in table}
        return self._by_language[lang]


@per_stop_lists
def aliases() -> Aliases:
    """The list in force, which a corpus carries with its stop lists. Raises `UsageError`."""
    return Aliases(stop_lists().get("aliases.txt", ""))


@per_stop_lists
def phrase_key(phrase: str, lang: str) -> str:
    """The keys of a phrase's words with spaces between: the same in any case and inflection."""
    return " ".join(word_key(word, lang) for word in segment(clean(phrase), lang)[1::2])


def _followed(key: str, table: dict[str, str], lang: str) -> str:
    """The end of a chain of entries. A circle ends at its first spelling by the alphabet."""
    chain = [table[key]]
    while (shown := table.get(phrase_key(chain[-1], lang), chain[-1])) not in chain:
        chain.append(shown)
    return min(chain[chain.index(shown) :])


def _entries(text: str) -> Iterator[tuple[str, str]]:
    lines = _COMMENT.sub("", unicodedata.normalize("NFC", text)).splitlines()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        parts = _SIGN.split(line)
        if len(parts) == 3 and parts[1] in ("=>", "->", "→"):
            parts.reverse()
        shown, others = " ".join(parts[0].split()), _spellings(parts[-1])
        if len(parts) != 3 or not shown or not others:
            raise UsageError(
                f"res/aliases.txt, line {number}: write `NAME = OTHER, OTHER`,"
                f" not {line.strip()!r:.60}"
            )
        yield from ((other, shown) for other in others)


def _spellings(text: str) -> list[str]:
    return list(filter(None, (" ".join(entry.split()) for entry in _SEPARATOR.split(text))))
