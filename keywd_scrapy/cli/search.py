"""`keywd search`."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from keywd_scrapy.cli.arguments import add_corpus, add_opensearch, whole_number
from keywd_scrapy.errors import UsageError
from keywd_scrapy.resources import read_text
from keywd_scrapy.search.answer import (
    MAX_PAGE,
    MAX_QUERY_LENGTH,
    PAGE_SIZE,
    RANKS,
    Answer,
    Rank,
    Span,
    pieces,
)
from keywd_scrapy.terminal import as_typed, counted, printable, say

if TYPE_CHECKING:
    from keywd_scrapy.search.client import Client
    from keywd_scrapy.search.engine import Engine

MAX_HITS = MAX_PAGE * PAGE_SIZE

Hit = TypeVar("Hit")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd search`."""
    parser.add_argument(
        "query",
        nargs="*",
        type=as_typed,
        metavar="QUERY",
        help='words, "phrases", -exclusions, OR, AND, NOT, and filters such as site: and after:',
    )
    parser.add_argument(
        "--rank", type=str.lower, choices=RANKS, default="bm25", help="default: bm25"
    )
    parser.add_argument(
        "--page",
        type=whole_number(1, MAX_PAGE),
        default=1,
        metavar="N",
        help="which page of hits to show (default: 1)",
    )
    parser.add_argument(
        "--limit",
        type=whole_number(0, MAX_HITS),
        default=PAGE_SIZE,
        metavar="N",
        help=f"hits on a page, 0 for all up to {MAX_HITS:,} (default: {PAGE_SIZE})",
    )
    parser.add_argument("--json", action="store_true", help="answer as the API does")
    parser.add_argument(
        "--queries",
        type=Path,
        metavar="FILE",
        help='read {"id", "query"} lines and write {"id", "results"} lines',
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--server", metavar="URL", help="ask a running `keywd serve`")
    add_opensearch(source, "search what was loaded there")
    add_corpus(parser)


def run(arguments: argparse.Namespace) -> None:
    """Answer one query, or a file of them."""
    if bool(arguments.query) == bool(arguments.queries):
        raise UsageError("give either a query or --queries FILE (see `keywd search --help`)")
    size = arguments.limit or MAX_HITS
    places = range((arguments.page - 1) * size, min(arguments.page * size, MAX_HITS))
    if arguments.queries:
        queries = list(_read_queries(arguments.queries))
        searcher = _searcher(arguments)
        for name, text in queries:
            urls = _hits_at(places, partial(searcher.urls, text, arguments.rank))
            _print_json({"id": name, "results": urls})
        return
    answer = _answer(_searcher(arguments), " ".join(arguments.query), arguments.rank, places)
    if arguments.json:
        _print_json(asdict(answer))
    else:
        _print_hits(answer, places.start + 1, arguments.rank)
        _print_summary(answer, size)


def _answer(searcher: "Engine | Client", text: str, rank: Rank, places: range) -> Answer:
    search = cache(partial(searcher.search, text, rank))
    first = search(min(places.start // PAGE_SIZE + 1, MAX_PAGE))
    return replace(first, results=_hits_at(places, lambda page: search(page).results))


def _hits_at(places: range, hits_on: Callable[[int], list[Hit]]) -> list[Hit]:
    """The hits at some places from 0, out of the pages of ten that every searcher gives."""
    hits: list[Hit] = []
    skipped = places.start % PAGE_SIZE
    for start in range(places.start - skipped, places.stop, PAGE_SIZE):
        hits += (found := hits_on(start // PAGE_SIZE + 1))
        if len(found) < PAGE_SIZE:
            break
    return hits[skipped : skipped + len(places)]


def _searcher(arguments: argparse.Namespace) -> "Engine | Client":
    if arguments.server:
        from keywd_scrapy.search.client import Client

        return Client(arguments.server)
    from keywd_scrapy.search.engine import Engine

    if arguments.opensearch:
        from keywd_scrapy.search.opensearch.index import OpenSearchIndex

        return Engine(OpenSearchIndex(arguments.opensearch))
    from keywd_scrapy.search.local.store import open_index

    return Engine(open_index(arguments.corpus))


def _read_queries(path: Path) -> Iterator[tuple[object, str]]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        match record:
            case {"id": name, "query": str(text)} if len(text) <= MAX_QUERY_LENGTH:
                yield name, _checked(text, f"{path}, line {number}")
            case _:
                raise UsageError(
                    f'{path}, line {number}: expected a JSON object with an "id" and a "query"'
                    f" of up to {MAX_QUERY_LENGTH} characters"
                )


def _checked(query: str, place: str) -> str:
    from keywd_scrapy.corpus.query import QueryError, parse

    try:
        parse(query)
    except QueryError as error:
        raise UsageError(f"{place}: {error}") from None
    return query


def _print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False))


def _print_hits(answer: Answer, first: int, rank: Rank) -> None:
    for place, result in enumerate(answer.results, first):
        print(f"{place:>2}. {_marked(result.title or result.url, result.title_marks)}")
        score = "" if rank == "date" else f"  ({result.score:.3g})"
        print(f"    {printable(result.url)}{score}")
        byline = ((result.published or "")[:10], ", ".join(result.authors), result.section)
        if any(byline):
            print(f"    {printable(' · '.join(filter(None, byline)))}")
        print(f"    {_marked(result.snippet, result.snippet_marks)}\n")
    sys.stdout.flush()


def _print_summary(answer: Answer, size: int) -> None:
    summary = {0: "No page matches.", 1: "1 page matches."}.get(answer.total)
    say(summary or f"{answer.total:,} pages match.")
    if answer.total and not answer.results:
        say(f"The last of them are on --page {-(-min(answer.total, MAX_HITS) // size)}.")
    for exclusion in answer.excluded:
        say(f'Left out: {counted(exclusion.pages, "page")} with "{exclusion.term}".')
    if answer.undated:
        say(f"Left out: {counted(answer.undated, 'page')} without a date.")
    if answer.in_other_languages:
        say(f"{counted(answer.in_other_languages, 'hit')} in other languages.")
    if answer.did_you_mean:
        say(f"Did you mean: {answer.did_you_mean}")


def _marked(text: str, marks: list[Span]) -> str:
    bold = "\x1b[1m{}\x1b[0m" if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else "{}"
    parts = pieces(printable(text), marks)
    return "".join(bold.format(part) if marked else part for part, marked in parts)
