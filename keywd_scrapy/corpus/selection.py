"""Which documents a query selects. Unlike a search it never guesses: every part must hold."""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import NamedTuple, Protocol

from keywd_scrapy.corpus.annotations import StoredAnnotations
from keywd_scrapy.corpus.filters import Filter, Has, Row, Test, passes, tests_of
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.query import And, Not, Or, Part, Query, Text, with_undated
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.vocabulary import Vocabulary

__all__ = ["Row", "Selection", "Selector", "annotated_rows"]


class Selection(NamedTuple):
    """How a corpus was selected. The default stands for a whole corpus."""

    query: str = ""
    """With its dates resolved."""
    undated: int = 0
    """How many pages a date filter left out only because they have no date."""
    emptied_by: str = ""
    """If no page is left, the part of the query that left none."""
    reached: int = 0
    """How many pages the parts before that one had left."""


class Selectable(Protocol):
    """What selecting needs of a `Corpus`."""

    annotations: StoredAnnotations

    @property
    def store(self) -> Store:
        """Where its documents are."""
        ...

    @property
    def whole(self) -> "Selectable":
        """The corpus that it is part of."""
        ...

    @property
    def vocabulary(self) -> Vocabulary:
        """The forms of its store."""
        ...

    def rows(self) -> Mapping[str, Row]:
        """Each document's fields by its URL, in order."""
        ...

    def positions(self, titles: bool = False) -> Positions:
        """The tokens of the documents, in the same order."""
        ...


class Selector:
    """Finds the URLs of a corpus's pages. It reads their tokens only if it has to, and once."""

    def __init__(self, corpus: Selectable) -> None:
        self._corpus, self._rows = corpus, corpus.rows()
        self._passing = cache(self._passing_once)

    def select(self, query: Query) -> tuple[set[str], Selection]:
        """The pages that pass every part of a query."""
        urls, if_dated = set(self._rows), set(self._rows)
        for part in query.in_order():
            kept = urls & self._passing(part)
            if_dated &= self._passing(with_undated(part))
            if urls and not kept:
                return kept, Selection(str(query), len(if_dated), str(part), len(urls))
            urls = kept
        return urls, Selection(str(query), len(if_dated - urls))

    def with_text(self, text: str, *, exactly: bool = False, in_title: bool = False) -> set[str]:
        """The pages whose title or text has these words in a row, or whose copy's has."""
        found: set[str] = set()
        for urls, positions in self._texts:
            matches = find(positions, [text], any_form=not exactly)
            pages = (matches.where(matches.in_title) if in_title else matches).pages()
            found.update(map(urls.__getitem__, pages))
        return found

    @cached_property
    def _texts(self) -> list[tuple[list[str], Positions]]:
        """The documents' tokens and their copies', each with the URLs that they stand for."""
        own = self._corpus.positions(titles=True)
        if not (copies := differing_copies(self._corpus)):
            return [([*self._rows], own)]
        others = Positions(self._corpus.vocabulary, [text for _, text in copies], titles=True)
        return [([*self._rows], own), ([url for url, _ in copies], others)]

    def _passing_once(self, part: Part) -> set[str]:
        match part:
            case Not(own):
                return self._rows.keys() - self._passing(own)
            case And(parts):
                return set(self._rows).intersection(*map(self._passing, parts))
            case Or(parts):
                return set[str]().union(*map(self._passing, parts))
            case Text(text, quoted, whole):
                return self.with_text(text, exactly=quoted and not whole and " " not in text)
            case Filter("intitle", value):
                return self.with_text(value, in_title=True)
        langs = {row["lang"] for row in self._corpus.whole.rows().values()}
        tests = tests_of(part, langs, lambda test: bool(self._tested(test)))
        return self._rows.keys() & set[str]().union(*map(self._tested, tests))

    def _tested(self, test: Test) -> set[str]:
        """Names are tried on the whole corpus, so that a name means the same in any selection."""
        rows, is_passed = self._rows, passes(test)
        if isinstance(test, Has) and test.field.startswith(("name", "topic")):
            rows = annotated_rows(self._corpus.whole, labels=test.field == "topic.label")
        return {url for url, row in rows.items() if is_passed(row)}


def annotated_rows(corpus: Selectable, labels: bool = True) -> dict[str, Row]:
    """Each document's row with its `topic`, `names` and, if wanted, its `topic_label`."""
    annotations, rows = corpus.annotations, dict[str, Row]()
    for url, row in corpus.rows().items():
        topic, names = annotations.fields(row["text_digest"]).values()
        label = annotations.topics[topic].label if topic and labels else None
        own = {"topic": topic, "topic_label": label, "names": [name._asdict() for name in names]}
        rows[url] = {**row, **own}
    return rows


def differing_copies(corpus: Selectable) -> list[tuple[str, str]]:
    """Each document's URL with the digest of each other text that a duplicate of it has."""
    texts, rows = corpus.store.documents.duplicate_texts(), corpus.rows()
    pairs = {(url, texts[copy]) for url, row in rows.items() for copy in row["duplicates"]}
    return sorted((url, text) for url, text in pairs if text != rows[url]["text_digest"])
