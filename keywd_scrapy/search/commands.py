"""Telling a command's options from excluded words, by what the pages have."""

from collections.abc import Sequence
from itertools import takewhile

from keywd_scrapy.corpus.query import And, Not, Or, Part, Query, Text
from keywd_scrapy.search.analyser import Analyser
from keywd_scrapy.search.backend import AnyTerm, Backend
from keywd_scrapy.search.fields import IndexField
from keywd_scrapy.search.plan import Planner


class Commands:
    """Reads the commands of one query.

    `tar -xzf` is that phrase if a page has it. If none has, it is the word "tar", and the option
    only ranks, unless the pages know "xzf" as a word that can be excluded.
    """

    def __init__(self, backend: Backend, analyser: Analyser, planner: Planner) -> None:
        self._backend, self._analyser, self._planner = backend, analyser, planner
        self.options: list[str] = []
        """Those that only rank."""

    def read(self, query: Query) -> Query:
        """The query with each command as one part."""
        return Query(self._row(query.parts), query.has_operators)

    def _row(self, parts: Sequence[Part]) -> tuple[Part, ...]:
        left, row = [*parts], list[Part]()
        while left:
            part = left.pop(0)
            if isinstance(part, And | Or):
                part = type(part)(tuple(self._row([own])[0] for own in part.parts))
            elif isinstance(part, Text) and not part.quoted:
                part, taken = self._command(part, [*takewhile(bool, map(_as_option, left))])
                del left[:taken]
            row.append(part)
        return tuple(row)

    def _command(self, text: Text, following: list[str]) -> tuple[Text, int]:
        """A text with its options, and how many of the following parts are among those."""
        name, *sure = text.text.split()
        options = [*sure, *following]
        rows = (" ".join([name, *options[:count]]) for count in range(len(options), 0, -1))
        row = next(filter(self._pages, rows), name)
        found = len(row.split()) - 1
        known = max(found, len(sure))
        likely = [*takewhile(self._is_option, options[known:])] if name.islower() else []
        self.options += [*options[found:known], *likely]
        return Text(row, whole=bool(found)), known + len(likely) - len(sure)

    def _is_option(self, option: str) -> bool:
        """Whether at least half of the pages that have the word have it after a dash."""
        keys = frozenset(self._analyser.phrase(f" {option}").options)
        (dashed,) = self._backend.count([AnyTerm(IndexField.OPTIONS, keys)])
        return not option.istitle() and 2 * dashed >= self._pages(option.lstrip("-"))

    def _pages(self, row: str) -> int:
        return self._backend.count([self._planner.having(self._analyser.phrase(row))])[0]


def _as_option(part: Part) -> str:
    """A part as it was typed, if it may be an option."""
    match part:
        case Not(Text(word, quoted=False, whole=True)):
            return f"-{word}"
        case Text(word, quoted=False) if word.startswith("--"):
            return word
    return ""
