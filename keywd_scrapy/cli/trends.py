"""Show what rose and fell in a period, or the course of some terms over time."""

import argparse
from collections.abc import Iterator, Sequence
from math import ceil
from typing import TYPE_CHECKING

from keywd_scrapy.cli import tables
from keywd_scrapy.cli.tables import Column
from keywd_scrapy.terminal import as_typed, counted

if TYPE_CHECKING:
    from keywd_scrapy.questions.trends import Series, SeriesPoint, Trends

_ROWS, _PERIODS = 10, 24
_BARS = "▁▂▃▄▅▆▇█"
_DATED_BY = {
    "published": "by publication date",
    "first_seen": "by when keywd first saw each page, as they have no publication date",
    "both": "by publication date, or else by when keywd first saw the page",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd trends`."""
    terms = "words or quoted phrases to follow over time"
    parser.add_argument("terms", nargs="*", type=as_typed, metavar="TERM", help=terms)
    parser.add_argument(
        "--by",
        type=str.lower,
        choices=("day", "week", "month", "year"),
        help="the period (default: what --at names, or the shortest with enough pages)",
    )
    at = "a date in the period, such as 2024-03 or 7d (default: the last with a page)"
    parser.add_argument("--at", metavar="DATE", help=at)
    tables.add_table_options(parser, f"{_ROWS} stories or {_PERIODS} periods; all as JSON or CSV")


def run(arguments: argparse.Namespace) -> None:
    """Print the stories of a period, or a series for each term."""
    from keywd_scrapy.questions.trends import series, trends

    period = {"by": arguments.by, "at": arguments.at}
    with tables.open_selection(arguments) as corpus:
        if arguments.terms:
            limit = tables.limit_of(arguments, 0) if arguments.json or arguments.csv else 0
            _show_series(arguments, series(corpus, arguments.terms, **period, limit=limit))
        else:
            found = trends(corpus, **period, limit=tables.limit_of(arguments, _ROWS, 0))
            _show_trends(arguments, found, corpus.column("title"))


def _show_trends(arguments: argparse.Namespace, found: "Trends", titles: dict[str, str]) -> None:
    notes = [*_cautions(found), *_notes(found, found.period)]
    if tables.print_data(arguments, found, notes=notes):
        tables.note(" ".join(notes))
        return
    earlier = f"{found.baseline_pages:,} in the 8 {found.by}s before"
    tables.print_line(f"{found.period}: {counted(found.pages, 'page')}, against {earlier}")
    for line in notes:
        tables.print_line(line)
    _print_stories(found, titles)


def _print_stories(found: "Trends", titles: dict[str, str]) -> None:
    for heading, stories in ("Rising", found.rising), ("Falling", found.falling):
        tables.print_line()
        if not stories:
            tables.print_line(f"Nothing is {heading.lower()} on several pages.")
            continue
        columns = [Column(heading), Column("Now", "number", ","), Column("Before", "number", ",")]
        columns += [Column("With", optional=True), Column("For example", optional=True)]
        rows = []
        for story in stories:
            counts = (len(story.pages), story.other)[:: 1 if heading == "Rising" else -1]
            example = titles[story.pages[0]] or story.pages[0]
            rows.append((story.term, *counts, ", ".join(story.related[:3]), example))
        tables.print_table(columns, rows)


def _show_series(arguments: argparse.Namespace, found: "Series") -> None:
    notes = list(_notes(found, f"The last {found.by}"))
    if tables.print_data(arguments, found, notes=notes):
        tables.note(" ".join(notes))
        return
    for line in notes:
        tables.print_line(line)
    if any(found.series.values()):
        _print_series(found, tables.limit_of(arguments, _PERIODS))
    else:
        tables.print_line(f"No page is as old as {arguments.at}.")


def _print_series(found: "Series", limit: int) -> None:
    """A chart of all periods, and a table of the last ones in which a term occurs."""
    periods = list(zip(*found.series.values(), strict=True))
    step = ceil(len(periods) / max(10, min(60, (tables.terminal_width() or 100) - 30)))
    unit = found.by if step == 1 else f"{step} {found.by}s"
    span = f"{periods[0][0].period} to {periods[-1][0].period}"
    tables.print_line(f"Share of pages, {span}; a bar is {'a ' * (step == 1)}{unit}")
    charts = [(t, sum(p.pages for p in ps), _chart(ps, step)) for t, ps in found.series.items()]
    tables.print_table([Column("Term"), Column("Pages", "number", ","), Column("")], charts)
    rows = [(ps[0].period, ps[0].of, *(p.pages for p in ps)) for ps in periods]
    if limit and len(rows) > limit:
        rows = [row for row in rows if any(row[2:])][-limit:]
    columns = [Column(found.by.title()), Column("All", "number", ",")]
    tables.print_line()
    tables.print_table(columns + [Column(term[:20], "number", ",") for term in found.series], rows)
    tables.note_limit(len(rows), len(periods), found.by)


def _chart(points: Sequence["SeriesPoint"], step: int) -> str:
    """A bar for every `step` periods, as high as the term's share of their pages."""
    groups = [points[start : start + step] for start in range(0, len(points), step)]
    shares = [sum(p.pages for p in ps) / max(1, sum(p.of for p in ps)) for ps in groups]
    top = max(shares)
    return "".join(_BARS[ceil(share / top * len(_BARS)) - 1] if share else "·" for share in shares)


def _cautions(found: "Trends") -> Iterator[str]:
    if not found.baseline_pages:
        yield f"The 8 {found.by}s before have no page, so the data is too thin for any trend."
    elif found.thin:
        fewest = counted(min(found.pages, found.baseline_pages), "page")
        which = found.period if found.pages <= found.baseline_pages else "The time before"
        yield f"{which} is too thin to go by: it has {fewest}."


def _notes(found: "Trends | Series", period: str) -> Iterator[str]:
    if found.unfinished:
        yield f"{period} is unfinished: more pages may follow."
    left_out = f", without {counted(found.undated, 'undated page')}" if found.undated else ""
    yield f"Counted {_DATED_BY[found.dated_by]}{left_out}."
