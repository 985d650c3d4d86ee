"""What the commands that answer for each record of some files share: options and output."""

import argparse
import csv
import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from tempfile import TemporaryFile
from typing import Any

from keywd_scrapy.cli.arguments import add_text_column, add_workers
from keywd_scrapy.ingest.reading import ReadOptions
from keywd_scrapy.ingest.records import Record, Records
from keywd_scrapy.questions.cells import as_cell, flat
from keywd_scrapy.terminal import printable

Answer = tuple[Record, Sequence[str], Mapping[str, Any]]
"""A record, its terms, and the fields that follow its `id` in JSON."""

_NUMBER = re.compile(r"[-+]?\d[\d.,]*")


def add_record_options(parser: argparse.ArgumentParser) -> None:
    """`--format`, `--text-column`, `--pdf` and `--workers`."""
    formats = ("text", "jsonl", "csv")
    parser.add_argument(
        "--format", type=str.lower, choices=formats, default="text", help="default: text"
    )
    add_text_column(parser)
    parser.add_argument("--pdf", action="store_true", help="read PDF files in folders and archives")
    add_workers(parser)


def records_of(
    paths: Sequence[str], arguments: argparse.Namespace, text_only: bool = False
) -> Records:
    """The records in some files. `text_only` spares HTML pages all but their title and text."""
    pdf = arguments.pdf or any(path.lower().endswith(".pdf") or path == "-" for path in paths)
    options = ReadOptions(pdf=pdf, text_column=arguments.text_column, text_only=text_only)
    return Records(paths, options, arguments.workers)


def print_answers(answers: Iterable[Answer], form: str, column: str) -> None:
    """A line for each record. In CSV, the terms are in a column after the input's own."""
    if form == "csv":
        _print_csv(answers, column)
        return
    for record, terms, fields in answers:
        if form == "jsonl":
            print(json.dumps({"id": record.id, **fields}, ensure_ascii=False))
        else:
            name = "" if record.id == "-" else f"{record.id}: "
            print(printable(name + ", ".join(terms)).rstrip())


def _print_csv(answers: Iterable[Answer], column: str) -> None:
    """The rows wait on disk, since the last may bring a column of its own."""
    names: dict[str, None] = {}
    with TemporaryFile("w+", encoding="ascii") as waiting:
        for record, terms, _ in answers:
            names |= dict.fromkeys(own := record.columns)
            print(json.dumps([own, terms]), file=waiting)
        if not waiting.tell():
            return
        waiting.seek(0)
        table = csv.writer(sys.stdout)
        header = [f"{name} (input)" if name.lower() == column else name for name in names]
        table.writerow(map(as_cell, [*header, column]))
        for own, terms in map(json.loads, waiting):
            table.writerow([*(_own_cell(own.get(name)) for name in names), as_cell(terms)])


def _own_cell(value: object) -> object:
    return value if isinstance(value, str) and _NUMBER.fullmatch(value) else as_cell(flat(value))
