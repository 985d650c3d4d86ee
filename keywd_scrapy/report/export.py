"""Documents as JSON Lines or CSV."""

import csv
from typing import Any, TextIO

import orjson

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.document import Document
from keywd_scrapy.extractors.protocol import Keyword
from keywd_scrapy.extractors.registry import Extractors

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_record(document: Document, keywords: dict[str, list[Keyword]]) -> dict[str, Any]:
    """A document in the exported form, which `keywd ingest` also reads."""
    lists = {name: [keyword._asdict() for keyword in found] for name, found in keywords.items()}
    return document.record() | {"keywords": lists}


def write_jsonl(corpus: Corpus, extractors: Extractors, out: TextIO) -> None:
    """A document a line, in corpus order."""
    for document in corpus:
        record = as_record(document, extractors.keywords(document, corpus))
        out.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE).decode())


def write_csv(corpus: Corpus, extractors: Extractors, out: TextIO) -> None:
    """A document a row, in corpus order, with a column of keywords for each extractor."""
    table = csv.writer(out)
    columns = ["url", "title", "lang", "depth", "kind", "pagerank"]
    table.writerow(map(as_cell, [*columns, "duplicates", *extractors.names, "text"]))
    for document in corpus:
        lists = extractors.keywords(document, corpus).values()
        row = [getattr(document, column) for column in columns]
        row += [" ".join(document.duplicates), *("; ".join(k.term for k in ks) for ks in lists)]
        table.writerow(map(as_cell, [*row, document.text]))


def as_cell(value: object) -> object:
    """A CSV value that a spreadsheet will not run as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
