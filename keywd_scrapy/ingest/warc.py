"""The records of a WARC file, plain or gzipped, read in one pass.

warcio and fastwarc hand out a record that is cut short without a word, and give up the rest of a
file at the first damaged one. This reader names the damage and finds the next good record.
"""

import re
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from math import inf
from typing import NamedTuple

from isal import isal_zlib

from keywd_scrapy.ingest.capture import MAX_RECORD_BYTES
from keywd_scrapy.read.page import UnreadablePage

GZIP_MAGIC = b"\x1f\x8b\x08"
WARC_MAGIC = b"WARC/"
NOT_WARC = "not a WARC record"

_MAX_HEADER_BYTES = 2**15
_INPUT_STEP = 2**14
_LOOK_BACK = 2**23
"""A damaged gzip member may swallow good ones before it fails. They are found this far back."""
_BLANK_LINE = re.compile(rb"\r?\n\r?\n")
_FIRST_LINE = re.compile(rb"WARC/[01]\.\d+\r?\n")
_FOLD = re.compile(rb"\r?\n[ \t]+")
_PADDING = b"\0\t\n\r "
_MAX_PADDING = 2**16
_CUT = "cut or damaged record"
_SEGMENTS_MISSING = "record in segments, not all of which are in this file"


class Record(NamedTuple):
    """A record at an offset in the file. Header names are lower case; a huge block is None."""

    offset: int
    headers: dict[str, str]
    block: bytes | None


class Damage(NamedTuple):
    """A stretch of the file that holds no readable record."""

    offset: int
    reason: str
    is_last: bool = False
    """Whether it reaches to the end of the file."""


def read_records(chunks: Iterable[bytes]) -> Iterator[Record | Damage]:
    """Every record, and one `Damage` for each stretch between them that is none."""
    file = _Window(chunks)
    gzipped = file.read(0, len(GZIP_MAGIC)) == GZIP_MAGIC
    damage = None
    for found in _gzipped_records(file) if gzipped else _plain_records(file):
        if isinstance(found, Damage):
            damage = damage or found
        else:
            yield from (damage, found) if damage else (found,)
            damage = None
    if damage:
        yield damage._replace(is_last=True)


def join_segments(records: Iterable[Record | Damage]) -> Iterator[Record | Damage]:
    """The same, with each record that is written in segments made one, or named as damage."""
    segments: list[Record] = []
    size = 0
    for found in records:
        if isinstance(found, Damage) or not _is_segment(found):
            yield found
            continue
        if segments and not _continues(segments, found):
            yield Damage(segments[0].offset, _SEGMENTS_MISSING)
            segments, size = [], 0
        size += int(found.headers["content-length"])
        segments.append(found if size <= MAX_RECORD_BYTES else found._replace(block=None))
        if "warc-segment-total-length" in found.headers:
            yield _joined(segments, size)
            segments, size = [], 0
    if segments:
        yield Damage(segments[0].offset, _SEGMENTS_MISSING)


def read_head(data: bytes, start: int = 0) -> tuple[dict[str, str], int]:
    """The headers below the first line, by lower-case name, and where the body starts.

    A repeated name gets a value a line. Raises `UnreadablePage` if the headers have no end.
    """
    if not (blank := _BLANK_LINE.search(data, start)):
        raise UnreadablePage(_CUT)
    headers: dict[str, str] = {}
    for line in _FOLD.sub(b" ", data[start : blank.start()]).splitlines()[1:]:
        name, _, value = line.decode(errors="replace").partition(":")
        name, value = name.strip().lower(), value.strip()
        headers[name] = f"{headers[name]}\n{value}" if name in headers else value
    return headers, blank.end()


def _is_segment(record: Record) -> bool:
    kind = record.headers.get("warc-type", "").lower()
    return kind == "continuation" or "warc-segment-number" in record.headers


def _continues(segments: list[Record], record: Record) -> bool:
    first = segments[0].headers
    origin = first.get("warc-segment-origin-id") or first.get("warc-record-id")
    return record.headers.get("warc-segment-origin-id") == origin


def _joined(segments: list[Record], size: int) -> Record | Damage:
    first, last = segments[0], segments[-1]
    numbers = [segment.headers.get("warc-segment-number") for segment in segments]
    in_order = numbers == [str(number + 1) for number in range(len(segments))]
    if not in_order or last.headers["warc-segment-total-length"] != str(size):
        return Damage(first.offset, _SEGMENTS_MISSING)
    blocks = (segment.block or b"" for segment in segments)
    return first._replace(block=b"".join(blocks) if size <= MAX_RECORD_BYTES else None)


class _Window:
    """A stream to read by offset. It keeps what has been asked for and not yet forgotten."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = iter(chunks)
        self._kept = bytearray()
        self._end = 0
        self._forgotten = 0

    def read(self, start: int, size: int) -> bytes:
        """`size` bytes from `start`, or fewer at the end of the stream."""
        while self._end < start + size and self._fill():
            pass
        at = start - self._end + len(self._kept)
        return bytes(memoryview(self._kept)[at : at + size])

    def forget(self, before: int) -> None:
        """Give up everything before an offset, even if it has not been read yet."""
        self._forgotten = max(self._forgotten, before)
        del self._kept[: max(0, self._forgotten - self._end + len(self._kept))]

    def skip_to(self, needle: bytes, start: int, within: float = inf) -> int | None:
        """The next offset of `needle` that is not forgotten. What comes before it then is."""
        self.forget(start)
        while (at := self._kept.find(needle)) < 0:
            self.forget(self._end - len(needle))
            if self._end - start > within or not self._fill():
                return None
        return self._end - len(self._kept) + at

    def skip_padding(self, start: int) -> int | None:
        """The offset after some white space or zeros, if any. None at the stream's end."""
        first = self.read(start, 1)
        if first and first in _PADDING:
            data = self.read(start, _MAX_PADDING)
            padding = len(data) - len(data.lstrip(_PADDING))
            start += padding if padding < _MAX_PADDING else 0
        return start if self.read(start, 1) else None

    def _fill(self) -> bool:
        chunk = next(self._chunks, None)
        if chunk is None:
            return False
        self._kept += chunk
        self._end += len(chunk)
        self.forget(self._forgotten)
        return True


def _gzipped_records(file: _Window) -> Iterator[Record | Damage]:
    offset: int | None = 0
    while offset is not None:
        members = _Members(file, offset)
        for found in _plain_records(_Window(members)):
            yield found._replace(offset=members.offset_of(found.offset))
        if members.damaged is None:
            return
        yield Damage(members.damaged, _CUT)
        offset = file.skip_to(GZIP_MAGIC, members.damaged + 1)


class _Members:
    """The unpacked bytes of gzip members, up to the end of the file or the first damaged one."""

    def __init__(self, file: _Window, start: int) -> None:
        self.damaged: int | None = None
        self._file = file
        self._packed = start
        self._unpacked = 0
        self._starts: deque[tuple[int, int]] = deque()

    def __iter__(self) -> Iterator[bytes]:
        while (start := self._file.skip_padding(self._packed)) is not None:
            self._packed = start
            self._starts.append((self._unpacked, start))
            try:
                yield from self._one_member()
            except (isal_zlib.error, EOFError):  # type: ignore[misc]
                self.damaged = start
                return

    def offset_of(self, unpacked: int) -> int:
        """Where in the file the member with this unpacked byte starts. Ask in rising order."""
        while len(self._starts) > 1 and self._starts[1][0] <= unpacked:
            self._starts.popleft()
        return self._starts[0][1]

    def _one_member(self) -> Iterator[bytes]:
        self._file.forget(self._packed)
        inflater = isal_zlib.decompressobj(wbits=31)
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


def _plain_records(data: _Window) -> Iterator[Record | Damage]:
    offset: int | None = 0
    while offset is not None and (offset := data.skip_padding(offset)) is not None:
        try:
            offset = yield from _record_at(data, offset)
        except UnreadablePage as error:
            yield Damage(offset, str(error))
            # What starts with no record and has none soon is no archive, and may be a bomb.
            within = MAX_RECORD_BYTES if (offset, str(error)) == (0, NOT_WARC) else inf
            offset = data.skip_to(WARC_MAGIC, offset + 1, within)


def _record_at(data: _Window, offset: int) -> Generator[Record, None, int]:
    """Yield one record, and return the offset of the next."""
    data.forget(offset)
    headers, start = _headers_at(data, offset)
    size = int(headers["content-length"])
    if size > MAX_RECORD_BYTES:
        data.forget(start + size - 1)
    if not data.read(start + size - 1, 1):
        raise UnreadablePage(_CUT)
    block = data.read(start, size) if size <= MAX_RECORD_BYTES else None
    after = data.read(start + size, 64)
    rest = after.lstrip(_PADDING)
    if not (after.startswith(b"\r\n\r\n") or WARC_MAGIC.startswith(rest[: len(WARC_MAGIC)])):
        raise UnreadablePage("record with a wrong Content-Length")
    yield Record(offset, headers, block)
    return start + size + len(after) - len(rest)


def _headers_at(data: _Window, offset: int) -> tuple[dict[str, str], int]:
    if not _FIRST_LINE.match(data.read(offset, 16)):
        raise UnreadablePage(NOT_WARC)
    headers, length = read_head(data.read(offset, _MAX_HEADER_BYTES))
    if not re.fullmatch("[0-9]{1,18}", headers.get("content-length", "")):
        raise UnreadablePage("record without a Content-Length")
    return headers, offset + length
