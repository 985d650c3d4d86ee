"""An HTTP response as an archive holds it: still chunked and compressed."""

import re
import sys
import zlib
from collections.abc import Callable
from typing import NamedTuple, Self

import brotli

from keywd_scrapy.ingest.items import MAX_ITEM_BYTES, TOO_LARGE, Unreadable
from keywd_scrapy.ingest.warc import GZIP_MAGIC, parse_headers, split_head

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_STATUS_LINE = re.compile(rb"HTTP/[\d.]+ +(\d{3})")
_CHUNK_HEAD = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]*)?\r?\n")
_LIMIT = MAX_ITEM_BYTES + 1


class Response(NamedTuple):
    """A status, headers by their lower-case name, and the body as it was sent."""

    status: int
    headers: dict[str, str]
    payload: bytes

    @classmethod
    def parse(cls, message: bytes) -> Self:
        """Split a recorded message. Raises `Unreadable`."""
        if not (status := _STATUS_LINE.match(message)):
            raise Unreadable("not an HTTP response")
        lines, start = split_head(message)
        return cls(int(status[1]), parse_headers(lines[1:]), message[start:])

    def body(self) -> bytes:
        """The payload, joined and unpacked. Raises `Unreadable`."""
        body = self.payload
        if "chunked" in self.headers.get("transfer-encoding", "").lower():
            body = _join_chunks(body)
        for coding in reversed(
            re.findall(r"\w+", self.headers.get("content-encoding", "").lower())
        ):
            body = _unpack(body, coding) if coding in _UNPACKERS else body
        return body


def _join_chunks(payload: bytes) -> bytes:
    chunks, position = [], 0
    while (head := _CHUNK_HEAD.match(payload, position)) and (size := int(head[1], 16)):
        position = min(head.end() + size, len(payload))
        chunks.append(payload[head.end() : position])
    # Some archivers store the joined body and leave the header as it was.
    return b"".join(chunks) if chunks or head else payload


def _unpack(packed: bytes, coding: str) -> bytes:
    try:
        body = _UNPACKERS[coding](packed)
    except (zlib.error, brotli.error, zstd.ZstdError):
        if b"<" not in packed[:64] or packed.startswith(GZIP_MAGIC):
            raise Unreadable(f"damaged {coding} body") from None
        return packed  # stored unpacked, with the header left as it was
    if len(body) > MAX_ITEM_BYTES:
        raise Unreadable(TOO_LARGE)
    return body


def _inflate(packed: bytes) -> bytes:
    # Servers send "deflate" both with and without zlib's header.
    has_header = packed.startswith(GZIP_MAGIC) or int.from_bytes(packed[:2]) % 31 == 0
    return zlib.decompressobj(wbits=47 if has_header else -15).decompress(packed, _LIMIT)


_UNPACKERS: dict[str, Callable[[bytes], bytes]] = {
    "gzip": lambda packed: zlib.decompressobj(wbits=31).decompress(packed, _LIMIT),
    "deflate": _inflate,
    "br": lambda packed: brotli.Decompressor().process(packed, output_buffer_limit=_LIMIT),
    "zstd": lambda packed: zstd.ZstdDecompressor().decompress(packed, _LIMIT),
}
