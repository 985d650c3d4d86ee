import gzip
import io
import json
import zlib

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.corpus.visit import Outcome
from keywd_scrapy.ingest.capture import MAX_RECORD_BYTES, REVISIT, TOO_LARGE
from keywd_scrapy.ingest.reading import TRUNCATED, ReadOptions, read_capture
from keywd_scrapy.ingest.responses import zstd
from keywd_scrapy.ingest.sources import Source
from tests.support.archives import record, response
from tests.support.corpora import html_page, prose
from tests.support.pdfs import make_pdf, scanned_pdf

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


def captures(name, data, **options):
    found = Source(name, f"file:///{name}").captures(io.BytesIO(data))
    return [read_capture(capture, ReadOptions(**options)) for capture in found]


def text_of(name, data, **options):
    (capture,) = captures(name, data, **options)
    assert (capture.visit.reason, capture.warning, capture.place) == ("", "", "")
    return capture.page.text


def message(head, body=HTML):
    return record("response", URL, head + body, "application/http")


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
    bomb = PACKERS[coding](bytes(MAX_RECORD_BYTES * 2))
    (capture,) = captures("a.warc", response(URL, bomb, headers={"Content-Encoding": coding}))
    assert (capture.visit.reason, capture.place) == (TOO_LARGE, "a.warc, offset 0")


@pytest.mark.parametrize("coding", ["gzip", "zstd"])
def test_a_body_of_two_members_is_read_whole(coding):
    body = PACKERS[coding](HTML[:-60]) + PACKERS[coding](HTML[-60:]) + b"\r\n"
    assert text_of("a.warc", response(URL, body, headers={"Content-Encoding": coding})) == GERMAN


@pytest.mark.parametrize(
    "interim", [b"100 Continue", b"103 Early Hints\r\nLink: </a.css>\r\n\r\nHTTP/1.1 100 Continue"]
)
def test_interim_responses_are_passed_over(interim):
    head = b"HTTP/1.1 %b\r\n\r\nHTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" % interim
    assert text_of("a.warc", message(head)) == GERMAN


def test_folded_headers_are_unfolded():
    head = b"HTTP/1.1 200 OK\r\nContent-Type:\r\n text/html;\r\n\tcharset=gbk\r\n\r\n"
    data = message(head, f"<p>{CHINESE}</p>".encode("gbk"))
    assert text_of("a.warc", data.replace(b"WARC-Type: ", b"WARC-Type:\r\n ")) == CHINESE


LONG = html_page("Lang", *map(prose, range(9))).encode()


@pytest.mark.parametrize(
    "data",
    [
        response(URL, LONG[:4000], Truncated="length"),
        response(URL, LONG[:4000], headers={"Content-Length": len(LONG)}),
        response(URL, chunked(LONG)[:4000], headers={"Transfer-Encoding": "chunked"}),
        response(URL, gzip.compress(LONG)[:1000], headers={"Content-Encoding": "gzip"}),
    ],
    ids=["marked", "length", "chunks", "gzip"],
)
def test_the_start_of_a_page_is_kept_with_a_warning(data):
    (capture,) = captures("a.warc", data)
    assert capture.page.text.startswith(prose(0))
    assert (capture.visit.truncated, capture.warning) == (True, TRUNCATED)


def segments():
    block = b"HTTP/1.1 200 OK\r\n\r\n" + HTML
    first = record("response", URL, block[:40], "application/http", Segment_Number=1)
    origin = {"Segment_Origin_ID": f"<urn:keywd:response:2026-03-01T12:00:00Z:{URL}>"}
    second = record("continuation", URL, block[40:-50], "", Segment_Number=2, **origin)
    total = {"Segment_Number": 3, "Segment_Total_Length": len(block)}
    return first, second, record("continuation", URL, block[-50:], "", **total, **origin)


def test_a_record_in_segments_is_read_whole():
    assert text_of("a.warc", b"".join(segments())) == GERMAN


@pytest.mark.parametrize("kept", [(0,), (0, 1), (0, 2), (1, 2)])
def test_a_record_with_a_segment_missing_is_named(kept):
    (capture,) = captures("a.warc", b"".join(segments()[number] for number in kept))
    assert (capture.page, capture.place) == (None, "a.warc, offset 0")
    assert "segments" in capture.visit.reason


@pytest.mark.parametrize(
    ("status", "outcome"), [(404, Outcome.GONE), (503, Outcome.FAILED), (403, Outcome.SKIPPED)]
)
def test_a_status_means_what_it_does_in_a_crawl(status, outcome):
    (capture,) = captures("a.warc", response(URL, HTML, status=status))
    assert (capture.visit.outcome, capture.visit.status) == (outcome, status)


def test_an_immediate_meta_refresh_is_a_redirect():
    html = html_page("Weiter", head='<meta http-equiv="refresh" content="0; url=/b">')
    (capture,) = captures("a.warc", response(URL, html))
    assert (capture.page, capture.visit.target) == (None, "http://zeitung.example.fr/b")


def test_a_pdf_in_an_archive_is_read_only_if_asked_for():
    pdf = make_pdf("Der Rat hat die Satzung beschlossen.")
    data = response(URL, pdf, headers={"Content-Type": "application/octet-stream"})
    data += record("resource", URL, scanned_pdf(), "application/pdf")
    assert [capture.visit.reason for capture in captures("a.warc", data)] == ["a PDF file"] * 2
    read, scanned = captures("a.warc", data, pdf=True)
    assert read.page.text == "Der Rat hat die Satzung beschlossen."
    assert read.page.media_type == "application/pdf"
    assert "scanned" in scanned.visit.reason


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
        (record("revisit", URL, b"", "application/http"), REVISIT),
        (record("resource", URL, b"PNG", "image/png"), "not HTML"),
        (response(URL, b"{}", headers={"Content-Type": "application/json"}), "not HTML"),
        (response(URL, HTML, status=404), "HTTP 404"),
        (response(URL, HTML, headers={"X-Robots-Tag": "keywd: noindex"}), "marked noindex"),
    ],
)
def test_what_is_no_page_has_its_reason(data, reason):
    (capture,) = captures("a.warc", data)
    assert (capture.page, capture.visit.reason) == (None, reason)


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"endings": ("com", "fr")}, True),
        ({"endings": ("example.fr",)}, True),
        ({"endings": ("r", "de")}, False),
        ({"languages": ("de", "zh")}, True),
        ({"languages": ("fr",)}, False),
    ],
)
def test_filters(options, kept):
    (capture,) = captures("a.warc", response(URL, HTML), **options)
    assert bool(capture.page) is kept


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


def test_a_json_array_is_named_as_such():
    (capture,) = captures("a.json", json.dumps([{"id": 1, "text": GERMAN}]).encode())
    assert capture.visit.reason.startswith("a JSON array")


_VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=2) | st.fixed_dictionaries({"url": inner}),
    max_leaves=3,
)
_NAMES = ["url", "id", "title", "text", "lang", "depth", "kind", "links", "duplicates"]
_NAMES += ["published", "fetched", "authors", "section", "meta", "names", "topic", "own"]


@given(st.dictionaries(st.sampled_from(_NAMES), _VALUES))
def test_any_json_line_is_a_page_or_is_named_with_a_plain_reason(fields):
    (capture,) = captures("a.jsonl", json.dumps({"id": "a", "text": GERMAN} | fields).encode())
    assert capture.page or capture.place == "a.jsonl, line 1"
    assert "parser error" not in capture.visit.reason
