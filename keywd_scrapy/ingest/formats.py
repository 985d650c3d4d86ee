"""What a file holds, by its name."""

import re
from enum import Enum
from functools import lru_cache
from pathlib import PurePosixPath

from keywd_scrapy.read.readers import DOCX, ODT

ENDINGS = (
    ".warc, .wet, .jsonl, .csv, .tsv or .paths (each may be .gz), "
    ".wacz, .zip, .xlsx, .ods, .html, .txt, .md, .docx, .odt or .pdf"
)


class Format(Enum):
    """What a file holds, by the pattern that its name ends in."""

    WARC = r"(warc|wet|wat)(\.gz)?"
    WACZ = "wacz"
    ZIP = "zip"
    JSONL = r"(jsonl|ndjson|json)(\.gz)?"
    TABLE = r"(csv|tsv|tab)(\.gz)?"
    WORKBOOK = "xls[xmb]?|ods"
    HTML = "[sx]?html?"
    TEXT = "txt|text"
    MARKDOWN = "md|markdown|mdown|mkd"
    DOCX = "docx"
    ODT = "odt"
    PDF = "pdf"
    LIST = r"paths(\.gz)?"


PAGE_TYPES = {
    Format.HTML: "text/html",
    Format.TEXT: "text/plain",
    Format.MARKDOWN: "text/markdown",
    Format.DOCX: DOCX,
    Format.ODT: ODT,
    Format.PDF: "application/pdf",
}
"""The media type of each format whose file is one page."""

_PATTERNS = {kind: re.compile(rf"\.({kind.value})$") for kind in Format}


@lru_cache(maxsize=16)
def format_of(name: str) -> Format | None:
    """What a file of this name holds."""
    ending = name[-16:].lower()
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.search(ending)), None)


def is_hidden(name: str) -> bool:
    """Whether a file or folder is a system's or an office program's own."""
    return name.startswith((".", "~$", "__MACOSX"))


def is_wanted(name: str) -> bool:
    """Whether a file of this name is read when it is found in a folder or a zip."""
    is_json = name.lower().removesuffix(".gz").endswith(".json")  # few of those are JSON Lines
    return not is_json and format_of(name) not in (None, Format.LIST)


def passed_over(name: str) -> str:
    """The reason for a file that is not wanted: its kind."""
    ending = PurePosixPath(name).suffix.lower()
    return f"{ending} file" if re.fullmatch(r"\.[a-z\d]{1,10}", ending) else "file of no known kind"
