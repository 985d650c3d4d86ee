"""Responses that are no page, and servers that misbehave."""

import gzip
import os
import ssl
import time
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from itertools import repeat

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from keywd_scrapy.corpus import reasons
from tests.support.command import exported
from tests.support.corpora import html_page
from tests.support.crawling import column, crawl, documents, page, reasons_in
from tests.support.server import Reply, in_turn, serve


def drip():
    while True:
        yield b"<p>"
        time.sleep(0.05)


def test_each_bad_response_is_recorded_and_only_passing_failures_are_tried_again(tmp_path):
    bomb = gzip.compress(b" " * 1_000_000) * 2_000
    pdf = {"Content-Type": "application/pdf"}
    lasting = {
        "/404": (Reply("", 404), "HTTP 404"),
        "/403": (Reply(page("403"), 403), "HTTP 403"),
        "/pdf": (Reply(repeat(b"%PDF-" * 1000), headers=pdf), reasons.PDF),
        "/disguised": (Reply(b"%PDF-1.4 Text"), reasons.PDF),
        "/binary": (Reply(b"PK\x03\x04\0\0\0\0"), "binary data, not HTML"),
        "/endless": (Reply(repeat(b"<p>Text" * 10_000)), reasons.TOO_LARGE),
        "/huge": (Reply(drip(), headers={"Content-Length": 10**10}), reasons.TOO_LARGE),
        "/bomb": (Reply(bomb, headers={"Content-Encoding": "gzip"}), reasons.TOO_LARGE),
    }
    for coding in ("gzip", "deflate", "br", "zstd"):
        headers = {"Content-Type": "application/json", "Content-Encoding": coding}
        lasting[f"/{coding}"] = Reply(b"unread", headers=headers), reasons.NOT_HTML
    passing = {
        "/500": (Reply("", 500), "HTTP 500"),
        "/drip": (Reply(drip()), reasons.TIMEOUT),
        "/hangs-up": (Reply(status=0), reasons.BROKEN),
        "/cut": (Reply(iter([b"<p>"]), headers={"Content-Length": 99}), reasons.BROKEN),
        "/corrupt": (Reply(b"no gzip", headers={"Content-Encoding": "gzip"}), reasons.BROKEN),
    }
    cases = lasting | passing
    with serve({path: reply for path, (reply, _) in cases.items()}) as site:
        site.pages["/"] = page("/", *cases, "/flaky")
        site.pages["/flaky"] = in_turn(Reply("", 502), page("flaky"))
        crawl(tmp_path, site.url(), DOWNLOAD_TIMEOUT=3)
        assert reasons_in(tmp_path, site) == {path: reason for path, (_, reason) in cases.items()}
        assert documents(tmp_path, site) == {"/", "/flaky"}
        assert site.fetched.count("/drip") == 1
        site.forget()
        site.pages |= {path: page(path) for path in passing}
        crawl(tmp_path, site.url())
    assert sorted(site.fetched) == sorted(passing)
    assert documents(tmp_path, site) == {"/", "/flaky", *passing}
    assert column(tmp_path, "outcome", site)["/404"] == "gone"


def test_umlauts_survive_any_declared_encoding(tmp_path):
    html = html_page("Größe", "Die Bürger {} wählen in Köln einen neuen Rat für fünf Jahre.")
    latin = html.replace("utf-8", "iso-8859-1").format("im Süden").encode("latin-1")
    pages = {
        "/meta": Reply(latin, headers={"Content-Type": None}),
        "/header": Reply(
            html.format("im Norden").encode("cp1252"),
            headers={"Content-Type": "TEXT/HTML; charset=windows-1252"},
        ),
    }
    with serve(pages) as site:
        crawl(tmp_path, *map(site.url, pages))
    assert rows_of(tmp_path) == {("Größe", "Die Bürger")}


def rows_of(corpus):
    return {(document["title"], document["text"][:10]) for document in exported(corpus)}


@pytest.fixture
def certificate(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=test"), timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    host = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    pem, secret = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    (path := tmp_path / "certificate.pem").write_bytes(
        builder.add_extension(host, critical=False).sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, secret, serialization.NoEncryption())
    )
    return path


def test_certifis_roots_count_where_the_system_has_none(tmp_path, certificate):
    (tmp_path / "certifi.py").write_text(f"def where(): return {str(certificate)!r}")
    empty = {
        "SSL_CERT_FILE": os.devnull,
        "SSL_CERT_DIR": str(tmp_path),
        "PYTHONPATH": str(tmp_path),
    }
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    with serve({"/": page("/")}, tls=tls) as site:
        crawl(tmp_path / "corpus", site.url(), env=empty)
    assert documents(tmp_path / "corpus", site) == {"/"}


def test_a_certificate_must_be_trusted(tmp_path, certificate):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    with serve({"/": page("/")}, tls=tls) as site:
        assert reasons.CERTIFICATE in crawl(tmp_path, site.url(), expect=1)
        assert not site.requests
        crawl(tmp_path, site.url(), env={"SSL_CERT_FILE": str(certificate)})
    assert documents(tmp_path, site) == {"/"}
