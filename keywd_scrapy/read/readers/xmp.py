"""The XMP metadata of a PDF, for which PDFium has no call."""

import re
import zlib
from contextlib import suppress
from html import unescape

_MAX_BYTES = 1_000_000
_MAX_STREAMS = 200
_STREAM = re.compile(rb"/Subtype\s*/XML\b[^\0]{,200}?stream\r?\n")
_NAMES = {
    "Title": "dc:title",
    "Author": "dc:creator",
    "Subject": "dc:description",
    "CreationDate": "xmp:CreateDate",
    "ModDate": "xmp:ModifyDate",
}


def xmp_info(data: bytes) -> dict[str, str]:
    """The values by the keys of a PDF's own information. Authors are separated by semicolons."""
    starts = [match.end() for match in _STREAM.finditer(data)][-_MAX_STREAMS:]
    packets = (_packet(data[start : start + _MAX_BYTES]) for start in reversed(starts))
    # Pictures bring packets of their own.
    packet = next((each for each in packets if not re.search("dc:format.{,3}image/", each)), "")
    return {key: _value(packet, name) for key, name in _NAMES.items()}


def _packet(stream: bytes) -> str:
    with suppress(zlib.error):
        stream = zlib.decompressobj().decompress(stream, _MAX_BYTES)
    return stream.partition(b"endstream")[0].decode(errors="replace")


def _value(packet: str, name: str) -> str:
    if attribute := re.search(rf"""\s{name}=(["'])(.{{,2000}}?)\1""", packet):
        return unescape(attribute[2])
    element = packet.partition(f"<{name}")[2].partition(f"</{name}>")[0][:10_000]
    values = [unescape(text).strip() for text in re.findall(r">([^<>]+)", element) if text.strip()]
    return "; ".join(values if name == "dc:creator" else values[:1])
