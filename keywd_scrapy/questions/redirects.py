"""The redirect map of a relaunch: old → new for each page, with proposals for what is gone."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any
from urllib.parse import urlsplit

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.lang.tokens import tokenize
from keywd_scrapy.questions.cells import Table
from keywd_scrapy.questions.likeness import likeness_of, term_counts
from keywd_scrapy.questions.model import Limit, question
from keywd_scrapy.questions.options import OtherCorpus
from keywd_scrapy.questions.relaunch import (
    Redirect,
    destinations,
    is_start_page,
    on_staging,
    since_first_crawl,
)
from keywd_scrapy.questions.view import Block, Column, Cut, Line, Listing
from keywd_scrapy.read.page import Kind, Page
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.terminal import readable

LEAST_LIKENESS = 0.15
"""A page less like the old one is no successor, and the front of its section is proposed."""

_STAGING = OtherCorpus("", "the corpus of the new site, before the relaunch", name="against")
_COLUMNS = {
    "problems": Column("Problem", optional=True),
    "status": Column("Status", "number"),
    "from": Column("Old address"),
    "to": Column("New address"),
    "found_by": Column("Found by", optional=True),
}


@dataclass(frozen=True)
class Redirects:
    """What `redirects` returns. Rows with a problem come first, and else they go by old address."""

    total: int
    """The number of rows before the limit."""
    problems: dict[str, int]
    """How many of all rows have each."""
    rows: list[Redirect]
    made_with: dict[str, Any]

    def as_json(self) -> dict[str, Any]:
        """@private"""
        return vars(self) | {"rows": list(self.table()[1])}

    def table(self) -> Table:
        """@private"""
        columns = "from", "to", "found_by", "status", "problems", "title", "kept"
        return columns, (dict(zip(columns, vars(row).values(), strict=True)) for row in self.rows)

    def cut(self) -> Cut:
        """@private"""
        return Cut(len(self.rows), self.total, "row")

    def view(self, corpus: Corpus, limit: int) -> Iterator[Block]:
        """@private"""
        table = list(self.table()[1])
        sites = {end: {site_of(row[end]) for row in table if row[end]} for end in ("from", "to")}
        rows = [
            {**row, "problems": ", ".join(row["problems"])}
            | {end: _shown(row[end] or "", len(sites[end])) for end in sites}
            for row in table
        ]
        yield Listing(_COLUMNS, rows, empty="No page has moved or is gone.")
        if self.problems:
            counts = ", ".join(f"{count} × {name}" for name, count in self.problems.items())
            yield Line("Problems: {counts}.", counts=counts)
        yield self.cut()


@question("redirects", rows=50, data_rows=0)
def redirects(
    corpus: Corpus, staging: Annotated[Corpus | None, _STAGING] = None, limit: Limit = 0
) -> Redirects:
    """Where each page has gone since the first crawl, or where it is in the corpus of a new site.

    A page is followed by its redirects, or else by its text. A selection has the pages that have
    moved into it or, against `staging`, its own. Raises `KeywdError` if `staging` has no pages.
    """
    if staging is not None and not any(visit.content for visit in staging.store.visits):
        raise QuestionError("the corpus in {part} has no pages", part=str(staging.store.folder))
    relaunch = since_first_crawl(corpus) if staging is None else on_staging(corpus, staging)
    rows = destinations(relaunch)
    if any(row.target is None for row in rows):
        successors = _Successors(corpus.whole if staging is None else staging)
        rows = [
            row if row.target else successors.added(row, relaunch.old[row.source]) for row in rows
        ]
    if staging is None and corpus is not corpus.whole:
        rows = [row for row in rows if row.target and corpus.resolve(row.target)]
    rows.sort(key=lambda row: (not row.problems, row.problems))
    problems = Counter(problem for row in rows for problem in row.problems)
    return Redirects(len(rows), dict(problems), rows[: limit or None], corpus.made_with())


class _Successors:
    """Proposals for pages that are gone."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._likeness = corpus, likeness_of(corpus)
        fronts = [url for url, kind in corpus.column("kind").items() if kind == Kind.FRONT]
        self._is_article = [kind != Kind.FRONT for kind in corpus.column("kind").values()]
        titles, longest_first = corpus.column("title"), sorted(fronts, key=len, reverse=True)
        self._fronts = {_name(titles[u]): u for u in longest_first if not is_start_page(u)}

    def added(self, row: Redirect, page: Page) -> Redirect:
        """The row with the article most like its page, or else the front of its section or tag."""
        names = [page.title] if page.kind == Kind.FRONT else [page.section or "", *page.tags]
        target = next(filter(None, map(self._fronts.get, map(_name, filter(None, names)))), None)
        if page.kind != Kind.FRONT and len(self._corpus):
            counts = term_counts(tokenize(page.title, page.text, page.stated_lang))
            cosines = self._likeness.cosines(counts) * self._is_article
            if cosines.max() >= LEAST_LIKENESS:
                target = self._corpus.urls[cosines.argmax()]
        return replace(row, target=target, found_by="proposal") if target else row


def _shown(url: str, sites: int) -> str:
    """Where a column has one site, the path is enough."""
    path = urlsplit(url)._replace(scheme="", netloc="").geturl()
    return readable(url if sites > 1 else path)


def _name(title: str) -> str:
    """A front's title may begin with what it is, as in "Category: Sport"."""
    return title.rpartition(":")[2].strip().casefold()
