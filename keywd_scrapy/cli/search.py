"""Search the corpus."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd search`."""
    parser.add_argument(
        "query",
        nargs="*",
        type=as_typed,
        metavar="QUERY",
        help='words, "phrases", -exclusions, and filters such as site:, lang: and after:',
    )
    parser.add_argument(
        "--rank", type=str.lower, choices=RANKS, default="bm25", help="default: bm25"
    )
    parser.add_argument(
        "--page",
        type=whole_number(1, MAX_PAGE),
        default=1,
        metavar="N",
        help=f"which {PAGE_SIZE} hits to show (default: 1)",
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
    if arguments.queries:
        queries = list(_read_queries(arguments.queries))
        searcher = _searcher(arguments)
        for name, text in queries:
            _print_json(
                {"id": name, "results": searcher.urls(text, arguments.rank, arguments.page)}
            )
        return
    answer = _searcher(arguments).search(" ".join(arguments.query), arguments.rank, arguments.page)
    if arguments.json:
        _print_json(asdict(answer))
    else:
        _print_hits(answer, (arguments.page - 1) * PAGE_SIZE + 1, arguments.rank)
        _print_summary(answer)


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


def _print_summary(answer: Answer) -> None:
    summary = {0: "No page matches.", 1: "1 page matches."}.get(answer.total)
    say(summary or f"{answer.total:,} pages match.")
    if answer.total and not answer.results:
        say(f"The last of them are on --page {-(-answer.total // PAGE_SIZE)}.")
    for exclusion in answer.excluded:
        say(f'Left out: {counted(exclusion.pages, "page")} with "{exclusion.term}".')
    if answer.undated:
        say(f"Left out: {counted(answer.undated, 'page')} without a date.")
    if answer.did_you_mean:
        say(f"Did you mean: {answer.did_you_mean}")


def _marked(text: str, marks: list[Span]) -> str:
    bold = "\x1b[1m{}\x1b[0m" if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else "{}"
    parts = pieces(printable(text), marks)
    return "".join(bold.format(part) if marked else part for part, marked in parts)
