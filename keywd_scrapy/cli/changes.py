"""Compare the last two crawls."""

import argparse
import json
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from keywd_scrapy.cli.arguments import add_corpus
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.terminal import printable, say

if TYPE_CHECKING:
    from keywd_scrapy.analysis.changes.compare import Changes, PageChange

_PAGE_LISTS = {"new": "New", "changed": "Changed", "gone": "Gone", "unlinked": "No longer linked"}
_TERM_LISTS = {"rising": "Rising", "falling": "Falling"}
_TERMS_SHOWN = 10
_PASSAGES_SHOWN = 3
_PASSAGE_WIDTH = 90


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd changes`."""
    parser.add_argument("--json", action="store_true", help="write one JSON object")
    add_corpus(parser)


def run(arguments: argparse.Namespace) -> None:
    """Print the changes."""
    from keywd_scrapy.analysis.changes.compare import compare
    from keywd_scrapy.corpus.corpus import Corpus

    with Corpus.open(arguments.corpus) as corpus:
        changes, latest = compare(corpus), corpus.store.crawls.latest()
    if latest and latest.number > 1 and not latest.finished:
        say("A refresh is unfinished; run `keywd crawl --refresh` again, and it takes effect.")
    if changes is None:
        raise KeywdError(
            f"{arguments.corpus} has no two crawls to compare; run `keywd crawl --refresh` first"
        )
    if arguments.json:
        print(json.dumps(_as_json(changes), ensure_ascii=False))
    else:
        print("\n".join(map(printable, _as_lines(changes))))


def _as_json(changes: "Changes") -> dict[str, object]:
    pages = {name: [page.url for page in getattr(changes, name)] for name in _PAGE_LISTS}
    terms = {
        name: [
            {"term": shift.term, "score": shift.score, "pages": [url for url, _ in shift.pages]}
            for shift in getattr(changes, name)
        ]
        for name in _TERM_LISTS
    }
    return {**pages, **terms, "unchecked": changes.unchecked}


def _as_lines(changes: "Changes") -> Iterator[str]:
    yield f"From the crawl of {_date(changes.before)} to that of {_date(changes.after)}"
    if count := changes.unchecked:
        yield f"{count:,} page{'s' * (count > 1)} could not be checked."
    if not any(getattr(changes, name) for name in _PAGE_LISTS):
        yield "No change was found on the others." if count else "Nothing has changed."
    for name, heading in _PAGE_LISTS.items():
        if pages := getattr(changes, name):
            yield from ("", f"{heading} ({len(pages):,})")
            yield from (line for page in pages for line in _page_lines(page))
    for name, heading in _TERM_LISTS.items():
        if shifts := getattr(changes, name)[:_TERMS_SHOWN]:
            yield from ("", heading)
            yield from (f"  {s.term:<32}{s.before:>6,} → {s.after:,}" for s in shifts)


def _page_lines(page: "PageChange") -> Iterator[str]:
    yield f"  {page.title}  {page.url}" + (f"  ({page.reason})" if page.reason else "")
    for passage in page.passages[:_PASSAGES_SHOWN]:
        for sign, words in (("-", passage.removed.strip()), ("+", passage.added.strip())):
            if words:
                yield f"    {sign} {words[:_PASSAGE_WIDTH]}" + "…" * (len(words) > _PASSAGE_WIDTH)


def _date(unix_time: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(unix_time))
