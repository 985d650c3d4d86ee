"""`keywd changes`."""

import argparse
import time
from collections.abc import Iterator

from keywd_scrapy.cli import tables
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.dates import read_moment
from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.questions.changes.compare import COLUMNS, Changes, PageChange, compare_crawls
from keywd_scrapy.questions.changes.passages import ChangedPassage
from keywd_scrapy.terminal import counted, say

_PAGE_LISTS = {
    "new": "New",
    "changed": "Changed",
    "moved": "Moved",
    "gone": "Gone",
    "unlinked": "No longer linked",
}
_TERM_LISTS = {"rising": "Rising", "falling": "Falling"}
_TERMS_SHOWN, _RELATED_SHOWN = 10, 3
_LIMIT = 20
_PASSAGE_WIDTH = 400


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd changes`."""
    limit = f"{_LIMIT} passages of a page and pages of a shared edit, or all as JSON or CSV"
    tables.add_table_options(parser, limit)
    parser.add_argument(
        "--since", metavar="D", help="a date, or a time ago such as 24h (default: the last crawl)"
    )


def run(arguments: argparse.Namespace) -> None:
    """Print the changes."""
    try:
        since = read_moment(arguments.since).timestamp() if arguments.since else None
    except ValueError as error:
        raise UsageError(f"--since {arguments.since}: {error}") from None
    with Corpus.open_lazily(arguments.corpus) as corpus:
        query = " ".join(f"({query})" for query in arguments.where if query.strip())
        selection = corpus.select(query) if query else corpus
        changes, latest = compare_crawls(selection, since), corpus.store.crawls.latest()
    if latest and latest.number > 1 and not latest.finished:
        say("A refresh is unfinished; run `keywd crawl --refresh` again, and it takes effect.")
    if changes is None:
        raise KeywdError(
            f"{arguments.corpus} has no two crawls to compare; run `keywd crawl --refresh` first"
        )
    limit = tables.limit_of(arguments, _LIMIT)
    if arguments.json:
        tables.print_json(_as_json(changes, limit))
    elif arguments.csv:
        tables.print_csv((COLUMNS, list(changes.rows())[:limit]), arguments.csv)
    else:
        tables.print_lines(_as_lines(changes, limit))


def _as_json(changes: Changes, limit: int | None) -> dict[str, object]:
    pages: dict[str, object] = {n: [page.url for page in getattr(changes, n)] for n in _PAGE_LISTS}
    moves = (page.move for page in changes.moved if page.move)
    pages["moved"] = [{"from": old, "to": new, "status": status} for old, new, status in moves]
    terms = {
        name: [
            shift._asdict() | {"pages": [url for url, _ in shift.pages]}
            for shift in getattr(changes, name)
        ]
        for name in _TERM_LISTS
    }
    passages = [
        {"url": page.url, "title": page.title, **passage._asdict()}
        for page in changes.changed
        for passage in page.passages[:limit]
    ]
    shared = [p._asdict() | {"pages": [page.url for page in some]} for p, some in changes.shared]
    return pages | terms | {"passages": passages, "shared": shared, "unchecked": changes.unchecked}


def _as_lines(changes: Changes, limit: int | None) -> Iterator[str]:
    yield f"From the crawl of {_date(changes.before)} to that of {_date(changes.after)}"
    if changes.unchecked:
        yield f"{counted(changes.unchecked, 'page')} could not be checked."
    if not any(getattr(changes, name) for name in _PAGE_LISTS):
        yield "No change was found." if changes.unchecked else "Nothing has changed."
    for name, heading in _PAGE_LISTS.items():
        if pages := getattr(changes, name):
            yield from ("", f"{heading} ({len(pages):,})")
            if name == "changed":
                yield from _shared_lines(changes, limit)
                pages = changes.changed_alone
            yield from (line for page in pages for line in _page_lines(page, limit))
    for name, heading in _TERM_LISTS.items():
        if shifts := getattr(changes, name)[:_TERMS_SHOWN]:
            yield from ("", heading)
        for term, _, before, after, _, related in shifts:
            others = f"with {', '.join(related[:_RELATED_SHOWN])}" if related else ""
            yield f"  {term:<32}{before:>6,} → {after:<6,}{others}".rstrip()


def _shared_lines(changes: Changes, limit: int | None) -> Iterator[str]:
    for passage, pages in changes.shared:
        yield f"  One change to {counted(len(pages), 'page')}"
        yield from _passage_lines(passage, limit)
        yield from (f"    {page.title}  {page.url}" for page in pages[:limit])
        yield from _more(len(pages), limit, "page")


def _page_lines(page: PageChange, limit: int | None) -> Iterator[str]:
    yield f"  {page.title}  {page.url}" + (f"  ({page.reason})" if page.reason else "")
    if page.move:
        how = f"HTTP {page.move.status}" if page.move.status else "by its text"
        yield f"    from {page.move.source}  ({how})"
    for passage in page.passages[:limit]:
        yield from _passage_lines(passage, limit)
    yield from _more(len(page.passages), limit, "passage")


def _passage_lines(passage: ChangedPassage, limit: int | None) -> Iterator[str]:
    for sign, words in (("-", passage.old), ("+", passage.new)):
        if words:
            is_cut = bool(limit) and len(words) > _PASSAGE_WIDTH
            yield f"    {sign} {words[:_PASSAGE_WIDTH] + '…' if is_cut else words}"


def _more(total: int, limit: int | None, noun: str) -> Iterator[str]:
    if limit and total > limit:
        yield f"    and {counted(total - limit, f'more {noun}')}; --limit 0 shows all"


def _date(unix_time: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(unix_time))
