"""A file to read, and the captures in it."""

import gzip
import os
import re
import shutil
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple, cast
from urllib.parse import quote
from zipfile import BadZipFile, ZipFile, ZipInfo

from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.ingest.archives import warc_captures
from keywd_scrapy.ingest.capture import MAX_RECORD_BYTES, TOO_LARGE, Capture
from keywd_scrapy.ingest.day_order import with_day_order
from keywd_scrapy.ingest.formats import (
    PAGE_TYPES,
    Format,
    format_of,
    is_hidden,
    is_wanted,
    passed_over,
)
from keywd_scrapy.ingest.jsonl import jsonl_captures
from keywd_scrapy.ingest.tables import Table
from keywd_scrapy.ingest.warc import GZIP_MAGIC, WARC_MAGIC
from keywd_scrapy.read.page import Page, UnreadablePage
from keywd_scrapy.read.readers.plain import decode_text_file

STDIN = "-"
READ_ERRORS = (OSError, EOFError, zlib.error, UnicodeError)
REMOTE = re.compile(r"https?://", re.IGNORECASE)

_HEAD_BYTES = 2**18
_BEGINNINGS = {WARC_MAGIC: Format.WARC, b"{": Format.JSONL, b"<": Format.HTML, b"%PDF-": Format.PDF}
_BEGINNINGS |= dict.fromkeys((b"---", b"+++"), Format.MARKDOWN)
_HAS_PASSWORD, _IS_UTF8, _UNIX = 0x1, 0x800, 3  # two flags of a zip's entry, and a system's number


class Source(NamedTuple):
    """A file. `name` is as the user would call it; a remote one has no size or date."""

    name: str
    url: str
    size: int = 0
    modified: float = 0.0

    @property
    def is_remote(self) -> bool:
        """Whether it is downloaded."""
        return bool(REMOTE.match(self.url))

    @property
    def format(self) -> Format | None:
        """What it holds, by its name."""
        return format_of(self._file_name)

    @property
    def is_one_page(self) -> bool:
        """Whether its name is that of a single page, such as an HTML or a text file."""
        return self.format in PAGE_TYPES

    def open(self) -> IO[bytes]:
        """Its bytes. Raises `OSError`."""
        if self.name == STDIN:
            return sys.stdin.buffer
        if not self.is_remote:
            return Path(self.name).open("rb")
        from keywd_scrapy.ingest.download import Download

        return cast(IO[bytes], Download(self.url))

    def unpacked(self, stream: IO[bytes]) -> IO[bytes]:
        """The stream of a text file, which may be gzipped."""
        is_packed = self._file_name.lower().endswith(".gz")
        return cast(IO[bytes], gzip.open(stream)) if is_packed else stream

    def captures(self, stream: IO[bytes], text_column: str = "") -> Iterator[Capture]:
        """The captures in its bytes, the same on every reading. Raises one of `READ_ERRORS`."""
        kind, stream = _sniffed(stream) if self.name == STDIN else (self.format, stream)
        if kind in (None, Format.WARC):
            yield from warc_captures(self.name, stream)
        elif kind is Format.JSONL:
            lines = jsonl_captures(self.name, self.unpacked(stream), self.modified)
            yield from with_day_order(lines)
        else:
            with _seekable(stream) as file:
                yield from self._whole(kind, file, text_column)

    def failure(self, error: Exception) -> Capture:
        """The capture that says why the file could not be read to its end."""
        reason = getattr(error, "strerror", None) or str(error)
        return Capture(Visit("", Outcome.FAILED, reason), place=self.name)

    @property
    def _file_name(self) -> str:
        """Without a URL's query, unless only that tells what the file holds."""
        path = re.split("[?#]", self.name)[0] if self.is_remote else self.name
        return path if format_of(path) else self.name

    def _whole(self, kind: Format, file: IO[bytes], text_column: str) -> Iterator[Capture]:
        table = Table(self.name, self.url, self.modified, text_column)
        if kind in (Format.ZIP, Format.WACZ):
            yield from self._members(file, text_column)
        elif kind is Format.WORKBOOK:
            yield from with_day_order(table.workbook(file))
        elif kind is Format.TABLE or (kind is Format.TEXT and table.is_in(_head(file))):
            yield from with_day_order(table.separated(self.unpacked(file)))
        elif len(body := file.read(MAX_RECORD_BYTES + 1)) > MAX_RECORD_BYTES:
            yield Capture.skipped(TOO_LARGE, self.name)
        else:
            visit = Visit(self.url, Outcome.PAGE, fetched=self.modified)
            yield Capture(visit, Page.received(self.url, body, PAGE_TYPES[kind]), self.name)

    def _members(self, file: IO[bytes], text_column: str) -> Iterator[Capture]:
        """A zip is read as a folder, and a WACZ file as a folder of its WARC files."""
        try:
            with ZipFile(file) as package:
                for entry in sorted(filter(_is_shown, package.infolist()), key=_name_of):
                    name = _name_of(entry)
                    url = f"{self.url}/{quote(name)}"
                    member = self._replace(name=f"{self._file_name}/{name}", url=url)
                    if self.format is Format.WACZ and member.format is not Format.WARC:
                        continue
                    if not is_wanted(name) or member.format in (Format.ZIP, Format.WACZ):
                        yield Capture.skipped(passed_over(name))
                        continue
                    if entry.flag_bits & _HAS_PASSWORD:
                        raise OSError("it has a password; unpack it first")
                    try:
                        with package.open(entry) as stream:
                            yield from member.captures(stream, text_column)
                    except (*READ_ERRORS, BadZipFile) as error:
                        yield member.failure(error)
        except (BadZipFile, RuntimeError) as error:
            kind = "WACZ" if self.format is Format.WACZ else "zip"
            raise OSError(f"cut or damaged {kind} file ({error})") from None


def file_url(path: Path) -> str:
    """The URL of a local file or folder. Like links to it, it follows no symlinks."""
    return Path(os.path.abspath(path)).as_uri()  # noqa: PTH100


def _sniffed(stream: IO[bytes]) -> tuple[Format, IO[bytes]]:
    """What a stream without a name holds, by its first bytes."""
    if cast(BufferedReader, stream).peek(1).startswith(GZIP_MAGIC):
        stream = cast(IO[bytes], gzip.open(stream))  # noqa: SIM115
    head = cast(BufferedReader, stream).peek(64).lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if head.startswith(b"PK\x03\x04"):
        raise OSError("a zip or an office file is read by its name, and not from standard input")
    kinds = (kind for start, kind in _BEGINNINGS.items() if head.startswith(start))
    return next(kinds, Format.TEXT), stream


@contextmanager
def _seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    if stream.seekable() and not isinstance(stream, gzip.GzipFile):  # which always says so
        yield stream
        return
    with TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


def _head(file: IO[bytes]) -> str:
    """The first lines of a text file. It is then read from its start again."""
    head = file.read(_HEAD_BYTES)
    file.seek(0)
    try:
        return decode_text_file(head)
    except UnreadablePage:
        return ""


def _is_shown(entry: ZipInfo) -> bool:
    *folders, name = _name_of(entry).removeprefix("./").split("/")
    return bool(name) and not any(map(is_hidden, [*folders, name]))


def _name_of(entry: ZipInfo) -> str:
    """As links spell it. A Mac writes decomposed UTF-8 unflagged, and Windows backslashes."""
    name = entry.filename.replace("\\", "/")
    if entry.create_system == _UNIX and not entry.flag_bits & _IS_UTF8:
        name = name.encode("cp437", "replace").decode(errors="replace")
    return unicodedata.normalize("NFC", name)
