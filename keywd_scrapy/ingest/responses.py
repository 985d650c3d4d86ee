"""An HTTP response as an archive holds it: still chunked and compressed."""

import io
import re
import sys
import zlib
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Self

import brotli

from keywd_scrapy.ingest.capture import MAX_RECORD_BYTES, TOO_LARGE
from keywd_scrapy.ingest.warc import GZIP_MAGIC, read_head
from keywd_scrapy.read.page import UnreadablePage

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_STATUS_LINE = re.compile(rb"[\r\n]*HTTP/[\d.]+ +(\d{3})")
_CHUNK_HEAD = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]*)?\r?\n")
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_LIMIT = MAX_RECORD_BYTES + 1
_INPUT_STEP = 2**14

_Body = tuple[bytes, bool]
"""Bytes, and whether their end was reached."""


class Response(NamedTuple):
    """A status, headers by their lower-case name, and the body as it was sent."""

    status: int
    headers: dict[str, str]
    payload: bytes

    @classmethod
    def parse(cls, message: bytes) -> Self:
        """The final response of a message, past any 100 or 103. Raises `UnreadablePage`."""
        start = 0
        while line := _STATUS_LINE.match(message, start):
            headers, start = read_head(message, line.end())
            if int(line[1]) >= 200 or start == len(message):
                return cls(int(line[1]), headers, message[start:])
        raise UnreadablePage("not an HTTP response")

    def body(self) -> _Body:
        """The payload, joined and unpacked, and whether it is whole. Raises `UnreadablePage`."""
        if "chunked" in self.headers.get("transfer-encoding", "").lower():
            body, is_whole = _join_chunks(self.payload)
        else:
            length = re.fullmatch(r"[0-9]{1,18}", self.headers.get("content-length", ""))
            body, is_whole = self.payload, not length or len(self.payload) >= int(length[0])
        codings = re.findall(r"\w+", self.headers.get("content-encoding", "").lower())
        for coding in filter(_UNPACKERS.__contains__, reversed(codings)):
            body, has_end = _unpack(body, coding)
            is_whole &= has_end
        return body, is_whole


def status_of(message: bytes) -> int | None:
    """The status in a message's first line, if that is a status line."""
    return int(line[1]) if (line := _STATUS_LINE.match(message)) else None


def _join_chunks(payload: bytes) -> _Body:
    chunks, position = [], 0
    while (head := _CHUNK_HEAD.match(payload, position)) and (size := int(head[1], 16)):
        position = min(head.end() + size, len(payload))
        chunks.append(payload[head.end() : position])
    # Some archivers store the joined body and leave the header as it was.
    return (b"".join(chunks), bool(head)) if chunks or head else (payload, True)


def _unpack(packed: bytes, coding: str) -> _Body:
    try:
        body, is_whole = _UNPACKERS[coding](packed)
    except (zlib.error, brotli.error, zstd.ZstdError):
        is_unpacked = b"<" in packed[:64] or packed.startswith(b"%PDF-")
        if not is_unpacked or packed.startswith(GZIP_MAGIC):
            raise UnreadablePage(f"damaged {coding} body") from None
        return packed, True  # stored unpacked, with the header left as it was
    if len(body) > MAX_RECORD_BYTES:
        raise UnreadablePage(TOO_LARGE)
    return body, is_whole


def _members(new_decompressor: Callable[[], Any], magic: bytes, packed: bytes) -> _Body:
    """Unpack one member or frame after another, for as long as each starts with `magic`."""
    body, stream = bytearray(), io.BytesIO(packed)
    while True:
        decompressor = new_decompressor()
        while not decompressor.eof and len(body) < _LIMIT and (piece := stream.read(_INPUT_STEP)):
            body += decompressor.decompress(piece, _LIMIT - len(body))
        end = stream.seek(-len(decompressor.unused_data), io.SEEK_CUR)
        if not (decompressor.eof and len(body) < _LIMIT and packed.startswith(magic, end)):
            return bytes(body), decompressor.eof


def _inflate(packed: bytes) -> _Body:
    # Servers send "deflate" both with and without zlib's header.
    has_header = packed.startswith(GZIP_MAGIC) or int.from_bytes(packed[:2]) % 31 == 0
    return _members(partial(zlib.decompressobj, 47 if has_header else -15), GZIP_MAGIC, packed)


def _unbrotli(packed: bytes) -> _Body:
    decompressor = brotli.Decompressor()
    return decompressor.process(packed, output_buffer_limit=_LIMIT), decompressor.is_finished()


_UNPACKERS: dict[str, Callable[[bytes], _Body]] = {
    "gzip": partial(_members, partial(zlib.decompressobj, 31), GZIP_MAGIC),
    "deflate": _inflate,
    "br": _unbrotli,
    "zstd": partial(_members, zstd.ZstdDecompressor, _ZSTD_MAGIC),
}
