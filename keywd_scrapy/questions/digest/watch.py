"""The watch list, `res/watch.txt`, and where its selections match."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.query import QUOTES, And, Query, QueryError, Text, leaves, parse
from keywd_scrapy.corpus.selection import Selector, differing_copies
from keywd_scrapy.errors import UsageError
from keywd_scrapy.questions.digest.articles import Archive
from keywd_scrapy.questions.digest.stories import Entry
from keywd_scrapy.questions.quoting import Sentence, sentence_at
from keywd_scrapy.resources import read_text

WATCH_LIST = Path("res/watch.txt")

_LITERAL = re.compile(rf"[{QUOTES}][^{QUOTES}]*[{QUOTES}]|(?:url:|://)\S*[^\s,;]|\d,\d")
_COMMENT = re.compile(r"^\s*#|\s#(?!\S)")
_ALTERNATIVE = re.compile(r"[,;]|(?<!\S)(?:or|oder|ODER)(?=\s+\S)")
_EQUALS = re.compile("=")


@dataclass(frozen=True)
class Match:
    """An article, and the first sentence with a watched word: `before + words + after`.

    For a selection without words, `after` is the article's first sentence.
    """

    article: Entry
    before: str
    words: str
    after: str


@dataclass(frozen=True)
class Watched:
    """A line of the watch list, with its matches, the latest first."""

    name: str
    pages: list[str]
    matches: list[Match]


def read_watch_list(path: Path | None = None) -> dict[str, str]:
    """The selections of a file by name, by default of `WATCH_LIST`. Raises `UsageError`.

    A line without `=` is its own name. Lines with one name are alternatives, and so are the parts
    of a list with commas.
    """
    if path is None and not WATCH_LIST.exists():
        return {}
    found: dict[str, str] = {}
    for number, line in enumerate(read_text(path or WATCH_LIST).splitlines(), 1):
        if entry := _split(line, _COMMENT)[0]:
            name, *rest = _split(entry, _EQUALS)
            query = _any_of(_split("=".join(rest) if rest else name, _ALTERNATIVE))
            try:
                selection(name, query)
            except QueryError as error:
                raise UsageError(f"{path or WATCH_LIST}, line {number}: {error}") from None
            found[name] = _any_of([found.get(name, ""), query])
    return found


def _split(text: str, separator: re.Pattern[str]) -> list[str]:
    """Not within quotes, an address or a number."""
    masked = _LITERAL.sub(lambda literal: "_" * len(literal[0]), text)
    ends = [0, *(end for found in separator.finditer(masked) for end in found.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(ends[::2], ends[1::2], strict=True)]


def _any_of(queries: list[str]) -> str:
    given = list(filter(None, queries))
    return " OR ".join(f"({query})" if given[1:] else query for query in given)


def selection(name: str, query: str) -> Query:
    """A watched selection. Raises `QueryError`."""
    if not (name and (parsed := parse(query, strict=True)).parts):
        raise QueryError("a watched selection is written as name = words or filters")
    return parsed


class Watcher:
    """Finds selections among some articles."""

    def __init__(self, archive: Archive, urls: Iterable[str]) -> None:
        self._archive, self._corpus = archive, archive.corpus.only(set(urls))
        self._selector = Selector(self._corpus)

    def matching(self, query: Query) -> set[str]:
        """The URLs of the articles that a query selects."""
        return self._selector.select(query)[0] if len(self._corpus) else set()

    def watched(self, name: str, query: Query, urls: set[str]) -> Watched:
        """Some of those, each with its sentence."""
        articles = sorted(map(self._archive.articles.__getitem__, urls), key=lambda a: a.url)
        articles.sort(key=lambda article: article.span.last, reverse=True)
        own = self._corpus.only(urls)
        found = dict(_sentences(own, query))
        matches = [
            Match(
                Entry.of(one, self._archive),
                *found.get(one.url) or ("", "", self._archive.lead(one.url)),
            )
            for one in articles
        ]
        return Watched(name, [article.url for article in articles], matches)


def _sentences(corpus: Corpus, query: Query) -> Iterator[tuple[str, Sentence]]:
    """Each URL with sentences, the best last: from its own text, else its title, else a copy."""
    wanted = [leaf for leaf, is_wanted in leaves(And(query.parts)) if is_wanted]
    words = [
        leaf.text if isinstance(leaf, Text) else leaf.value for leaf in wanted if _is_text(leaf)
    ]
    texts = [*differing_copies(corpus), *corpus.column("text_digest").items()]
    positions = Positions(corpus.vocabulary, [text for _, text in texts], titles=True)
    matches = find(positions, words)
    best_last = np.lexsort((-matches.first, ~matches.in_title, matches.page))
    for page, number in dict(zip(matches.page[best_last].tolist(), best_last, strict=True)).items():
        yield texts[page][0], sentence_at(matches, number)[0]


def _is_text(leaf: object) -> bool:
    return isinstance(leaf, Text) or getattr(leaf, "name", "") == "intitle"
