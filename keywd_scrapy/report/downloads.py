"""The report's tables as CSV for a German Excel: a byte order mark, semicolons, decimal commas."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from keywd_scrapy.questions.audit.findings import COLUMNS as FINDING_COLUMNS
from keywd_scrapy.questions.audit.tasks import COLUMNS as TASK_COLUMNS
from keywd_scrapy.questions.cells import MAX_CELL_LENGTH, as_cell, cut
from keywd_scrapy.questions.changes.compare import COLUMNS as CHANGE_COLUMNS
from keywd_scrapy.report.content import Content
from keywd_scrapy.report.status import Faults, Status

Rows = Iterable[Iterable[object]]
Table = tuple[Sequence[str], Rows]

_NEEDS_QUOTES = re.compile('[;"\r\n]')


def of_content(content: Content) -> Iterator[tuple[str, str]]:
    """Each file's name and text. Unlike the lists on the pages, no table is cut short."""
    tables: dict[str, Table] = {
        "documents": _documents(content),
        "keywords": (
            ("keyword", "keyword_of_pages", "df", "occurrences"),
            ((k.term, k.keyword_of, k.df, k.total) for k in content.leading.values()),
        ),
        "hosts": (("host", "pagerank", "pages", "linking_pages"), content.hosts),
        "duplicates": (
            ("url", "copy_of"),
            ((url, entry.url) for entry in content.entries for url in entry.duplicates),
        ),
    }
    if content.comparisons:
        columns = "site", "keyword", "pages", "other_pages", "g2", "log_ratio"
        tables["sites"] = columns, _differences(content)
    yield from files(tables)
    yield "document-keywords.csv", _document_keywords(content)


def of_faults(faults: Faults) -> Iterator[tuple[str, str]]:
    """Like `of_content`."""
    found = faults.audit
    tables: dict[str, Table] = {
        "tasks": _picked(TASK_COLUMNS, (task.record() for task in found.tasks)),
        "audit": _picked(FINDING_COLUMNS, (row for f in found.findings for row in f.rows())),
        "competing-pages": (("keyword", "url", "title", "pagerank"), _competing_pages(faults)),
        "missing-links": (
            ("from", "to", "keyword", "tf", "sentence"),
            ((m.source, m.target, m.term, m.tf, m.sentence) for m in found.missing_links),
        ),
        "skipped": (("url", "outcome", "reason"), (visit[:3] for visit in faults.omissions)),
    }
    return files(tables)


def of_status(status: Status) -> Iterator[tuple[str, str]]:
    """Like `of_content`."""
    changes = status.changes
    return files({"changes": _picked(CHANGE_COLUMNS, changes.rows())} if changes else {})


def files(tables: dict[str, Table]) -> Iterator[tuple[str, str]]:
    """The name and text of each table's file."""
    for name, (columns, rows) in tables.items():
        yield f"{name}.csv", _csv(columns, (map(_cell, row) for row in rows))


def _documents(content: Content) -> Table:
    fields = "published", "modified", "authors", "section", "media_type"
    topics = {page: topic.name for topic in content.topics for page in topic.pages}
    incoming, finders = content.links.incoming.tolist(), range(len(content.keywords.extractors))
    rows = (
        (
            *(entry.url, entry.title, entry.lang, entry.kind),
            *(content.pageranks[page], incoming[page]),
            *(", ".join(content.keywords.terms_of(page, finder)) for finder in finders),
            *(getattr(entry, field) for field in fields),
            topics.get(page),
        )
        for page, entry in enumerate(content.entries)
    )
    first = "url", "title", "lang", "kind", "pagerank", "incoming_links"
    return (*first, *content.keywords.extractors, *fields, "topic"), rows


def _document_keywords(content: Content) -> str:
    """The largest table by far. It is made by columns, and each distinct cell once."""
    keywords = content.keywords
    urls = [_written(entry.url) for entry in content.entries]
    names = list(map(_written, keywords.extractors))
    numbers = (map(cache(str), n.tolist()) for n in (keywords.ranks, keywords.tf, keywords.df))
    rows = zip(
        map(urls.__getitem__, keywords.pages.tolist()),
        map(names.__getitem__, keywords.finders.tolist()),
        next(numbers),
        map(cache(_written), keywords.terms),
        *numbers,
        map(cache(lambda score: _decimal(score, 4)), keywords.scores),
        strict=True,
    )
    header = _csv(("url", "extractor", "rank", "keyword", "tf", "df", "score"), ())
    return header + "\r\n".join([*map(";".join, rows), ""])


def _written(text: str) -> str:
    """A cell as `csv` writes it."""
    cell = str(_cell(text))
    return _csv([text], ())[1:-2] if _NEEDS_QUOTES.search(cell) else cell


def _competing_pages(faults: Faults) -> Rows:
    rows = faults.corpus.whole.rows()  # a selected page may have rivals that are not selected
    for term, urls in faults.audit.rivalries:
        yield from ((term, url, rows[url]["title"], rows[url]["pagerank"]) for url in urls)


def _differences(content: Content) -> Rows:
    for site, comparison in content.comparisons:
        for row in comparison.terms:
            yield site.name, row.term, row.a, row.b, row.g2, row.log_ratio


def _picked(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> Table:
    return columns, (map(row.get, columns) for row in rows)


def _csv(columns: Sequence[str], rows: Rows) -> str:
    text = io.StringIO(newline="")
    table = csv.writer(text, delimiter=";")
    table.writerow(map(_cell, columns))
    table.writerows(rows)
    return f"\ufeff{text.getvalue()}"


def _cell(value: object) -> object:
    """Excel would spill a text that is too long for a cell into further rows, so it is cut."""
    if isinstance(value, float):
        return _decimal(value, 9)
    cell = as_cell(value)
    return cut(cell) if isinstance(cell, str) and 2 * len(cell) > MAX_CELL_LENGTH else cell


def _decimal(value: float, places: int) -> str:
    return f"{value:.{places}f}".rstrip("0").rstrip(".").replace(".", ",")
