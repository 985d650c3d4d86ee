"""The command of a declared question: its options, and its answer in a terminal."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import ceil
from typing import Any

from keywd_scrapy.cli import tables
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.questions.model import Output, Parameter, Question, QuestionAnswer, Reply
from keywd_scrapy.questions.options import Choice, FreeText, PageQuery, Switch, TextList
from keywd_scrapy.questions.view import (
    Block,
    Chart,
    Column,
    Course,
    Cut,
    Hint,
    Listing,
    Notice,
    Total,
)

_BARS = "▁▂▃▄▅▆▇█"
_BAR_LENGTH = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of a question, and those that all have."""
    question = Question(parser.get_default("command_name"))
    for parameter in question.parameters.values():
        if parameter.name not in ("where", "limit"):
            _add_parameter(parser, parameter, is_optional=bool(question.answering({})))
    limits = (question.limit({}, output) or "all" for output in ("terminal", "json", "csv"))
    tables.add_table_options(parser, "{}, as JSON {}, as CSV {}".format(*limits))
    parser.set_defaults(question=question)


def run(arguments: argparse.Namespace, **read: object) -> QuestionAnswer:
    """Print the answer as a table, JSON or CSV, and return it. `read` overrides some values."""
    question: Question = arguments.question
    given = ((p, getattr(arguments, p.name)) for p in question.parameters.values())
    values = {p.name: _value(p, value) for p, value in given if value not in (None, [])}
    output: Output = "json" if arguments.json else "csv" if arguments.csv else "terminal"
    with (
        Corpus.open_lazily(arguments.corpus) as corpus,
        question.ask(corpus, values | read, output) as reply,
    ):
        if output == "json":
            tables.print_json(reply.as_json())
        elif output == "csv":
            tables.print_csv(reply.answer.table(), arguments.csv)
        _print_blocks(reply.blocks() if output == "terminal" else _cautions(reply))
    return reply.answer


def _add_parameter(parser: argparse.ArgumentParser, own: Parameter, is_optional: bool) -> None:
    option, flag = own.option, own.outer.replace("_", "-")
    words = option.help.replace("%", "%%")
    if own.default not in (None, "", ()) and not (own.is_required or isinstance(option, Switch)):
        words += f" (default: {own.default})"
    if option.argument:
        many = "+" if own.is_required and not is_optional else "*"
        nargs = many if isinstance(option, FreeText | TextList) else "?"
        parser.add_argument(own.name, nargs=nargs, metavar=option.argument, help=words)
    elif isinstance(option, Switch):
        value = not own.default
        parser.add_argument(
            f"--{flag}", dest=own.name, action="store_const", const=value, help=words
        )
    else:
        metavar = "|".join(option.choices) if isinstance(option, Choice) else option.metavar
        read = partial(option.read, f"--{flag}")
        parser.add_argument(f"--{flag}", dest=own.name, type=read, metavar=metavar, help=words)


def _value(parameter: Parameter, parsed: Any) -> Any:
    """argparse has read all but the arguments without a flag."""
    option, read = parameter.option, partial(parameter.option.read, parameter.outer)
    if not option.argument:
        return parsed
    if isinstance(option, TextList):
        return [text for typed in parsed for text in read(typed)]
    return read(parsed if isinstance(option, PageQuery) else " ".join(parsed))


def _cautions(reply: Reply) -> Iterator[Block]:
    """What goes to standard error beside JSON and CSV."""
    yield from (block for block in reply.blocks() if isinstance(block, Notice))
    yield reply.cut()


def _print_blocks(blocks: Iterable[Block]) -> None:
    """Sums and cuts come last, where the eye is after a long table."""
    has_printed = False
    for block in sorted(blocks, key=lambda block: isinstance(block, Total | Cut)):
        if isinstance(block, Cut):
            tables.note_limit(block.shown, block.total, block.noun)
        elif isinstance(block, Notice | Total):
            tables.note(str(block))
        elif isinstance(block, Listing):
            has_printed |= _print_listing(block, has_printed)
        elif isinstance(block, Chart):
            _print_chart(block)
        elif not isinstance(block, Hint):
            tables.print_line(str(block))
            has_printed = True


def _print_listing(listing: Listing, after_others: bool) -> bool:
    """Returns whether there was anything to print."""
    if not (listing.rows or listing.empty):
        return False
    if after_others:
        print()
    if not listing.rows:
        tables.print_line(listing.empty)
        return True
    columns, cells = list(listing.columns.values()), []
    if not columns[0].heading:
        columns[0] = columns[0]._replace(heading=listing.heading)
    elif listing.heading:
        tables.print_line(listing.heading)
    for place, (name, column) in enumerate(listing.columns.items()):
        cells.append([_trimmed(row[name]) for row in listing.rows])
        if column.align == "bar":
            top = max(cells[-1]) or 1
            cells[-1] = [_BARS[-1] * round(_BAR_LENGTH * value / top) for value in cells[-1]]
            columns[place] = column._replace(align="left")
    tables.print_table(columns, zip(*cells, strict=True))
    return True


def _trimmed(cell: Any) -> Any:
    return cell.strip() if isinstance(cell, str) else cell


def _print_chart(chart: Chart) -> None:
    """A row of bars for each term."""
    periods = chart.courses[0].periods
    step = ceil(len(periods) / max(10, min(60, (tables.terminal_width() or 100) - 30)))
    unit = f"a {chart.unit}" if step == 1 else f"{step} {chart.unit}s"
    tables.print_line(f"Share of pages, {periods[0]} to {periods[-1]}; a bar is {unit}")
    rows = [(course.term, sum(course.pages), _bars(course, step)) for course in chart.courses]
    tables.print_table([Column("Term"), Column("Pages", "number", ","), Column("")], rows)


def _bars(course: Course, step: int) -> str:
    """A bar for every `step` periods, as high as the term's share of their pages."""

    def sums(counts: Sequence[int]) -> list[int]:
        return [sum(counts[start : start + step]) for start in range(0, len(counts), step)]

    shares = [n / max(1, of) for n, of in zip(sums(course.pages), sums(course.of), strict=True)]
    top = max(shares)
    return "".join(_BARS[ceil(share / top * len(_BARS)) - 1] if share else "·" for share in shares)
