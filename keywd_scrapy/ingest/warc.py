"""The records of a WARC file, plain or gzipped, read in one pass.

warcio and fastwarc hand out a record that is cut short without a word, and give up the rest of a
file at the first damaged one. This reader names the damage and finds the next good record.
"""

import re
import zlib
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple

from keywd_scrapy.ingest.items import MAX_ITEM_BYTES, Unreadable
from keywd_scrapy.ingest.window import Window

GZIP_MAGIC = b"\x1f\x8b\x08"
WARC_MAGIC = b"WARC/"

_MAX_HEADER_BYTES = 2**15
_INPUT_STEP = 2**14
_LOOK_BACK = 2**23
"""A damaged gzip member may swallow good ones before it fails. They are found this far back."""
_BLANK_LINE = re.compile(rb"\r?\n\r?\n")
_FIRST_LINE = re.compile(rb"WARC/[01]\.\d+\r?\n")
_CUT = "cut or damaged record"


class Record(NamedTuple):
    """A record at an offset in the file. Header names are lower case; a huge block is None."""

    offset: int
    headers: dict[str, str]
    block: bytes | None


class Damage(NamedTuple):
    """A stretch of the file that holds no readable record."""

    offset: int
    reason: str


def read_records(chunks: Iterable[bytes]) -> Iterator[Record | Damage]:
    """Every record, and one `Damage` for each stretch between them that is none."""
    file = Window(chunks)
    gzipped = file.read(0, len(GZIP_MAGIC)) == GZIP_MAGIC
    in_damage = False
    for found in _gzipped_records(file) if gzipped else _plain_records(file):
        if isinstance(found, Record) or not in_damage:
            yield found
        in_damage = isinstance(found, Damage)


def parse_headers(lines: Iterable[bytes]) -> dict[str, str]:
    """`Name: value` lines by their lower-case name. A repeated name gets a value a line."""
    headers: dict[str, str] = {}
    for line in lines:
        name, _, value = line.decode(errors="replace").partition(":")
        name, value = name.strip().lower(), value.strip()
        headers[name] = f"{headers[name]}\n{value}" if name in headers else value
    return headers


def split_head(data: bytes) -> tuple[list[bytes], int]:
    """The lines before the first blank one, and where the body starts. Raises `Unreadable`."""
    if blank := _BLANK_LINE.search(data):
        return data[: blank.start()].splitlines(), blank.end()
    raise Unreadable(_CUT)


def _gzipped_records(file: Window) -> Iterator[Record | Damage]:
    offset: int | None = 0
    while offset is not None:
        members = _Members(file, offset)
        for found in _plain_records(Window(members)):
            yield found._replace(offset=members.offset_of(found.offset))
        if members.damaged is None:
            return
        yield Damage(members.damaged, _CUT)
        offset = file.skip_to(GZIP_MAGIC, members.damaged + 1)


class _Members:
    """The unpacked bytes of gzip members, up to the end of the file or the first damaged one."""

    def __init__(self, file: Window, start: int) -> None:
        self.damaged: int | None = None
        self._file = file
        self._packed = start
        self._unpacked = 0
        self._starts: deque[tuple[int, int]] = deque()

    def __iter__(self) -> Iterator[bytes]:
        while self._file.read(start := self._packed, 1):
            self._starts.append((self._unpacked, start))
            try:
                yield from self._one_member()
            except (zlib.error, EOFError):
                self.damaged = start
                return

    def offset_of(self, unpacked: int) -> int:
        """Where in the file the member with this unpacked byte starts. Ask in rising order."""
        while len(self._starts) > 1 and self._starts[1][0] <= unpacked:
            self._starts.popleft()
        return self._starts[0][1]

    def _one_member(self) -> Iterator[bytes]:
        self._file.forget(self._packed)
        inflater = zlib.decompressobj(wbits=31)
        held = b""  # the end of a record must wait for the member's checksum
        while not inflater.eof and (packed := self._file.read(self._packed, _INPUT_STEP)):
            if piece := inflater.decompress(packed):
                yield held
                held = piece
            self._unpacked += len(piece)
            self._packed += len(packed) - len(inflater.unused_data)
            self._file.forget(self._packed - _LOOK_BACK)
        yield held
        if not inflater.eof:
            raise EOFError


def _plain_records(data: Window) -> Iterator[Record | Damage]:
    offset: int | None = 0
    while offset is not None and data.read(offset, 1):
        try:
            offset = yield from _record_at(data, offset)
        except Unreadable as error:
            yield Damage(offset, str(error))
            offset = data.skip_to(WARC_MAGIC, offset + 1)


def _record_at(data: Window, offset: int) -> Generator[Record, None, int]:
    """Yield one record, and return the offset of the next."""
    data.forget(offset)
    headers, start = _headers_at(data, offset)
    size = int(headers["content-length"])
    if size > MAX_ITEM_BYTES:
        data.forget(start + size - 1)
    if not data.read(start + size - 1, 1):
        raise Unreadable(_CUT)
    block = data.read(start, size) if size <= MAX_ITEM_BYTES else None
    after = data.read(start + size, 64)
    rest = after.lstrip(b"\r\n")
    if not (after.startswith(b"\r\n\r\n") or WARC_MAGIC.startswith(rest[: len(WARC_MAGIC)])):
        raise Unreadable("record with a wrong Content-Length")
    yield Record(offset, headers, block)
    return start + size + len(after) - len(rest)


def _headers_at(data: Window, offset: int) -> tuple[dict[str, str], int]:
    if not _FIRST_LINE.match(data.read(offset, 16)):
        raise Unreadable("not a WARC record")
    lines, length = split_head(data.read(offset, _MAX_HEADER_BYTES))
    headers = parse_headers(lines[1:])
    if not re.fullmatch("[0-9]{1,18}", headers.get("content-length", "")):
        raise Unreadable("record without a Content-Length")
    return headers, offset + length
