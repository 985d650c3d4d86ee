"""What the commands that answer for each record of some files share: options and output."""

import argparse
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from tempfile import TemporaryFile
from typing import Any

from keywd_scrapy.cli.arguments import add_text_column, add_workers
from keywd_scrapy.ingest.reading import ReadOptions
from keywd_scrapy.ingest.records import Record, Records
from keywd_scrapy.questions.cells import flat, row_writer
from keywd_scrapy.terminal import printable

RecordTerms = tuple[Record, Sequence[str], Mapping[str, Any]]
"""A record, its terms, and the fields that follow its `id` in JSON."""


def add_record_options(parser: argparse.ArgumentParser) -> None:
    """`--format`, `--excel`, `--text-column`, `--pdf` and `--workers`."""
    formats = ("text", "jsonl", "csv")
    form = parser.add_mutually_exclusive_group()
    form.add_argument(
        "--format", type=str.lower, choices=formats, default="text", help="default: text"
    )
    excel = "CSV for a German Excel"
    form.add_argument("--excel", action="store_const", const="excel", dest="format", help=excel)
    add_text_column(parser)
    parser.add_argument("--pdf", action="store_true", help="read PDF files in folders and archives")
    add_workers(parser)


def records_of(arguments: argparse.Namespace) -> Records:
    """The records in the files that are named. Of an HTML page, only title and text are read."""
    paths = arguments.paths
    pdf = arguments.pdf or any(path.lower().endswith(".pdf") or path == "-" for path in paths)
    options = ReadOptions(pdf=pdf, text_column=arguments.text_column, text_only=True)
    return Records(paths, options, arguments.workers)


def print_answers(answers: Iterable[RecordTerms], form: str, column: str) -> None:
    """A line for each record. In CSV, the terms are in a column after the input's own."""
    if form in ("csv", "excel"):
        _print_csv(answers, column, form == "excel")
        return
    for record, terms, fields in answers:
        if form == "jsonl":
            print(json.dumps({"id": record.id, **fields}, ensure_ascii=False))
        else:
            name = "" if record.id == "-" else f"{record.id}: "
            print(printable(name + ", ".join(terms)).rstrip())


def _print_csv(answers: Iterable[RecordTerms], column: str, excel: bool) -> None:
    """The rows wait on disk, since the last may bring a column of its own."""
    names: dict[str, None] = {}
    with TemporaryFile("w+", encoding="ascii") as waiting:
        for record, terms, _ in answers:
            names |= dict.fromkeys(own := record.columns)
            print(json.dumps([own, terms]), file=waiting)
        if not waiting.tell():
            return
        waiting.seek(0)
        write = row_writer(sys.stdout, excel)
        header = [f"{name} (input)" if name.lower() == column else name for name in names]
        write([*header, column])
        for own, terms in map(json.loads, waiting):
            write([*(flat(own.get(name)) for name in names), terms])
