import gzip
import io
import json
import zlib

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.corpus.visit import unpack_page
from keywd_scrapy.ingest.arrivals import Recipe, arrive
from keywd_scrapy.ingest.items import MAX_ITEM_BYTES, TOO_LARGE
from keywd_scrapy.ingest.responses import zstd
from keywd_scrapy.ingest.sources import Source
from tests.support.archives import record, response
from tests.support.corpora import html_page

URL = "http://zeitung.example.fr/a"
GERMAN = "Die Häuser in München sind größer, als die Bürger es für möglich gehalten hätten."
CHINESE = "欧洲中央银行今天宣布提高利率，以应对持续的通货膨胀。"
HTML = html_page("Häuser", GERMAN).encode()
PACKERS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda data: brotli.compress(data, quality=1),
    "zstd": zstd.compress,
}


def arrivals(name, data, **recipe):
    items = Source(name, f"file:///{name}").items(io.BytesIO(data))
    return [arrive(item, Recipe("exact", **recipe)) for item in items]


def text_of(name, data):
    (arrival,) = arrivals(name, data)
    assert arrival.skip is None
    return "\n".join(block.text for block in unpack_page(arrival.content.page).blocks)


def chunked(data):
    parts = [data[at : at + 50] for at in range(0, len(data), 50)]
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in [*parts, b""])


@pytest.mark.parametrize("coding", PACKERS)
def test_chunked_and_compressed_bodies_decode(coding):
    headers = {"Content-Encoding": coding, "Transfer-Encoding": "chunked"}
    body = chunked(PACKERS[coding](HTML))
    assert text_of("a.warc", response(URL, body, headers=headers)) == GERMAN


@pytest.mark.parametrize("coding", PACKERS)
def test_a_body_that_was_stored_decoded_under_its_old_headers_is_read(coding):
    headers = {"Content-Encoding": coding, "Transfer-Encoding": "chunked"}
    assert text_of("a.warc", response(URL, HTML, headers=headers)) == GERMAN


@pytest.mark.parametrize("coding", PACKERS)
def test_a_decompression_bomb_is_refused(coding):
    bomb = PACKERS[coding](bytes(MAX_ITEM_BYTES * 2))
    (arrival,) = arrivals("a.warc", response(URL, bomb, headers={"Content-Encoding": coding}))
    assert arrival.skip == (TOO_LARGE, "a.warc, offset 0")


def test_the_declared_charset_is_used():
    body = f"<p>{GERMAN}</p>".encode("latin-1")
    headers = {"Content-Type": "text/html; charset=ISO-8859-1"}
    assert text_of("a.warc", response(URL, body, headers=headers)) == GERMAN


def test_a_wet_record_is_a_page():
    assert text_of("a.wet", record("conversion", URL, GERMAN.encode(), "text/plain")) == GERMAN


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (record("request", URL, b"GET / HTTP/1.1\r\n\r\n", "application/http"), "request record"),
        (record("revisit", URL, b"", "application/http"), "revisit record"),
        (record("resource", URL, b"PNG", "image/png"), "not HTML"),
        (response(URL, b"{}", headers={"Content-Type": "application/json"}), "not HTML"),
        (response(URL, HTML, status=404), "HTTP 404"),
        (response(URL, HTML, headers={"X-Robots-Tag": "keywd: noindex"}), "marked noindex"),
    ],
)
def test_what_is_no_page_has_its_reason(data, reason):
    (arrival,) = arrivals("a.warc", data)
    assert (arrival.content, arrival.skip.reason) == (None, reason)


@pytest.mark.parametrize(
    ("recipe", "kept"),
    [
        ({"endings": ("com", "fr")}, True),
        ({"endings": ("example.fr",)}, True),
        ({"endings": ("r", "de")}, False),
        ({"languages": ("de", "zh")}, True),
        ({"languages": ("fr",)}, False),
    ],
)
def test_filters(recipe, kept):
    (arrival,) = arrivals("a.warc", response(URL, HTML), **recipe)
    assert bool(arrival.content) is kept


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((GERMAN, name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        ("L’été à Paris coûte 5 € de plus que prévu.", "cp1252"),
        *((CHINESE, name) for name in ("utf-8", "utf-16", "gb18030")),
    ],
)
def test_text_files_in_any_usual_encoding(text, encoding):
    assert text_of("a.txt", f"{text}\r\n\r\n".encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_json_lines_as_editors_save_them(encoding, newline):
    line = json.dumps({"ID": 7, "Text": GERMAN}, ensure_ascii=False)
    assert text_of("a.jsonl", f"{newline} {line} {newline}{newline}".encode(encoding)) == GERMAN


_VALUES = st.recursive(
    st.none() | st.integers() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=2) | st.fixed_dictionaries({"url": inner}),
    max_leaves=3,
)
_NAMES = ["url", "id", "title", "text", "lang", "depth", "kind", "links", "duplicates"]


@given(st.dictionaries(st.sampled_from(_NAMES), _VALUES))
def test_any_json_line_is_a_page_or_is_named_with_a_plain_reason(fields):
    (arrival,) = arrivals("a.jsonl", json.dumps({"id": "a", "text": GERMAN} | fields).encode())
    assert arrival.content or arrival.skip.place == "a.jsonl, line 1"
    assert arrival.content or "parser error" not in arrival.skip.reason
