"""Documents as JSON Lines, as CSV, or as text files with a table of their metadata."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import orjson

from keywd_scrapy.corpus.corpus import Corpus, dictionary_order
from keywd_scrapy.corpus.document import Document
from keywd_scrapy.corpus.filters import META
from keywd_scrapy.corpus.folder import replacing
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.extractors.protocol import Keyword
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.questions import cells
from keywd_scrapy.questions.cells import MAX_CELL_LENGTH, as_cell, cell_length, cut, flat
from keywd_scrapy.read.page import digest_of

logger = logging.getLogger(__name__)

METADATA = "metadata.csv"
MAX_OWN_COLUMNS = 200

_FIRST = ("url", "title", "lang", "depth", "kind", "pagerank", "duplicates")
_DETAILS = (
    *("published", "modified", "fetched", "authors", "section", "description", "media_type"),
    *("words", "topic", "names", "tags"),
)
_FILE_NAME = re.compile(r"[a-z\d-]+-[\da-f]{12}\.txt")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def as_record(document: Document, keywords: dict[str, list[Keyword]]) -> dict[str, Any]:
    """A document in the exported form, which `keywd ingest` also reads."""
    lists = {name: [keyword._asdict() for keyword in found] for name, found in keywords.items()}
    return document.record() | {"keywords": lists}


def write_jsonl(corpus: Corpus, extractors: Extractors, out: TextIO) -> None:
    """A document a line, in corpus order."""
    for document in corpus:
        record = as_record(document, extractors.keywords(document, corpus.whole))
        out.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE).decode())


def write_csv(
    corpus: Corpus,
    extractors: Extractors,
    out: TextIO,
    cut_cells: bool = False,
    excel: bool = False,
) -> None:
    """A document a row, in corpus order, with a column of keywords for each extractor.

    A cell that is too long for a spreadsheet is counted in a notice, and may be cut.
    """
    write, details, too_long = cells.row_writer(out, excel), [*_DETAILS, *_own_columns(corpus)], 0
    write([*_FIRST, *extractors.names, "text", *details])
    for document, row in _described(corpus):
        lists = extractors.keywords(document, corpus.whole).values()
        terms = [[keyword.term for keyword in keywords] for keywords in lists]
        values = [*map(row.get, _FIRST), *terms, document.text, *map(row.get, details)]
        values = list(map(as_cell, values))
        too_long += sum(cell_length(value) > MAX_CELL_LENGTH for value in values)
        write(map(cut, values) if cut_cells else values)
    if too_long:
        remedy = (
            "They were cut." if cut_cells or excel else "They are whole; --cut-cells cuts them."
        )
        limit = f"the {MAX_CELL_LENGTH:,} characters that Excel can hold"
        logger.warning("Cells longer than %s: %d. %s", limit, too_long, remedy)


def write_texts(corpus: Corpus, folder: Path) -> None:
    """A file for each document's text, and `METADATA`. They replace an earlier such export.

    Raises `KeywdError` if the folder has another file of that name.
    """
    earlier = _exported_files(folder / METADATA)
    folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for document, row in _described(corpus):
        rows.append(row | {"file": file_name(document)})
        with replacing(folder / rows[-1]["file"]) as file:
            file.write(f"{document.text}\n".encode())
    table = io.StringIO()
    cells.write_csv(table, (["file", *_FIRST, *_DETAILS, *_own_columns(corpus)], rows))
    for name in earlier.difference(row["file"] for row in rows):
        (folder / name).unlink(missing_ok=True)
    with replacing(folder / METADATA) as file:
        file.write(table.getvalue().encode())


def file_name(document: Document) -> str:
    """The title in ASCII and a digest of the URL: safe on any system, and the same every time."""
    title = dictionary_order(document.title.lower().translate(_UMLAUTS))
    slug = "-".join(re.findall("[a-z0-9]+", title))[:60].rstrip("-")
    return f"{slug or 'page'}-{digest_of(document.url)[:12]}.txt"


def _described(corpus: Corpus) -> Iterator[tuple[Document, dict[str, Any]]]:
    """Each document with its metadata as a table has them."""
    for document, words in zip(corpus, corpus.word_counts(), strict=True):
        row = {name: getattr(document, name, None) for name in (*_FIRST, *_DETAILS)}
        row |= {"duplicates": " ".join(document.duplicates), "words": words}
        row["names"] = [found.name for found in document.names]
        yield document, row | {META + key: flat(value) for key, value in document.meta.items()}


def _own_columns(corpus: Corpus) -> list[str]:
    """A column for each of a user's own fields, or for the most used ones."""
    uses = Counter(key for meta in corpus.column("meta").values() for key in meta)
    if len(uses) > MAX_OWN_COLUMNS:
        message = "Only %d of your %d own fields get a column; --format jsonl has them all."
        logger.warning(message, MAX_OWN_COLUMNS, len(uses))
    return sorted(META + key for key, _ in uses.most_common(MAX_OWN_COLUMNS))


def _exported_files(table: Path) -> set[str]:
    """The files that an earlier export lists in its table."""
    if not table.exists():
        return set()
    header, *lines = table.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    if not header.startswith(",".join(["file", *_FIRST])):
        raise KeywdError(f"{table} is not keywd's, or has been edited; choose another folder")
    return {name for line in lines if _FILE_NAME.fullmatch(name := line.partition(",")[0])}
