"""`res/aliases.txt`, the user's own list that merges and renames keywords and names."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from keywd_scrapy.errors import UsageError
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.matching import keyword_key
from keywd_scrapy.lang.stopwords import per_stop_lists, stop_lists

_COMMENT = re.compile(r"(?<!\S)#.*")
_SIGN = re.compile(r"(=>|->|→|[=＝])")
_SEPARATOR = re.compile(r"[,;，；、\t]")


class Aliases:
    """The spelling to show for each entry of a list, which matches in any case and inflection.

    It is false if the list has no entry. Raises `UsageError` for a line that it cannot read.
    """

    def __init__(self, text: str) -> None:
        lines = spelling_lines(text, "res/aliases.txt")
        self.entries = {o: shown for shown, others in lines for o in others}
        """The spelling to show, for each one that the list has. The last line on it wins."""
        self._listed = {shown: shown for shown in self.entries.values()} | self.entries
        self._starts = set(map(_start, self._listed))
        self._by_language: dict[str, dict[str, str]] = {}

    def __bool__(self) -> bool:
        return bool(self.entries)

    def shown(self, term: str, lang: str) -> str:
        """The spelling that the list gives a keyword or a name, else its own."""
        return self.listed(term, lang) or term

    def listed(self, term: str, lang: str) -> str | None:
        """The list's spelling, if it has one. `A = B` and `B = C` make A of C.

        A circle of entries ends at its first spelling by the alphabet.
        """
        chain: list[str] = []
        while (shown := self._next(chain[-1] if chain else term, lang)) and shown not in chain:
            chain.append(shown)
        return min(chain[chain.index(shown) :]) if shown else None

    def spellings(self, term: str, lang: str) -> list[str]:
        """A keyword, and the entries of the list that it stands for."""
        shown = self.listed(term, lang)
        if shown is None or keyword_key(shown, lang) != keyword_key(term, lang):
            return [term]
        return [term, *(entry for entry in self.entries if self.shown(entry, lang) == shown)]

    def merged(self, keywords: Iterable[tuple[str, float]], lang: str) -> list[tuple[str, float]]:
        """Keywords under their aliases. Of those that become one, the first keeps its score."""
        if not self.entries:
            return list(keywords)
        scores: dict[str, float] = {}
        for term, score in keywords:
            scores.setdefault(self.shown(term, lang), score)
        return list(scores.items())

    def _next(self, term: str, lang: str) -> str | None:
        if not self.entries or _start(term) not in self._starts:
            return None
        if lang not in self._by_language:
            items = self._listed.items()
            keyed = {key: shown for entry, shown in items for key in typed_keys(entry, lang)}
            self._by_language[lang] = keyed | {entry.casefold(): shown for entry, shown in items}
        table = self._by_language[lang]
        return table.get(term.casefold()) or table.get(keyword_key(term, lang))


@per_stop_lists
def aliases() -> Aliases:
    """The list in force, which a corpus carries with its stop lists. Raises `UsageError`."""
    return Aliases(stop_lists().get("aliases.txt", ""))


def typed_keys(typed: str, lang: str) -> set[str]:
    """The `keyword_key`s that a user may have meant, who need not mind capitals."""
    readings = (
        [typed, typed.lower(), typed.title()] if typed.islower() or typed.isupper() else [typed]
    )
    return {keyword_key(clean(reading), lang) for reading in readings} - {""}


def _start(term: str) -> str:
    """What no inflection changes, so that most terms need no key. It is "" in other scripts."""
    return unicodedata.normalize("NFD", term[:2].casefold()).encode("ascii", "ignore").decode()[:2]


def spelling_lines(text: str, name: str, bare: bool = False) -> Iterator[tuple[str, list[str]]]:
    """Each `NAME = OTHER, OTHER` of a user's list, and with `bare` each name that stands alone.

    Raises `UsageError` for any other line.
    """
    lines = _COMMENT.sub("", unicodedata.normalize("NFC", text)).splitlines()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        parts = _SIGN.split(line)
        if bare and (len(parts) == 1 or (len(parts) == 3 and not parts[2].strip())):
            yield from ((shown, []) for shown in _spellings(parts[0]))
            continue
        if len(parts) == 3 and parts[1] in ("=>", "->", "→"):
            parts.reverse()
        shown, others = " ".join(parts[0].split()), _spellings(parts[-1])
        if len(parts) != 3 or not shown or not others:
            raise UsageError(
                f"{name}, line {number}: write `NAME = OTHER, OTHER`, not {line.strip()!r:.60}"
            )
        yield shown, others


def _spellings(text: str) -> list[str]:
    return list(filter(None, (" ".join(entry.split()) for entry in _SEPARATOR.split(text))))
