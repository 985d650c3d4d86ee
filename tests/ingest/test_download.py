import gzip
import io
import threading
import time
import zipfile
from collections import Counter
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from keywd_scrapy.ingest import download
from tests.support.archives import members, response
from tests.support.command import exported, keywd
from tests.support.corpora import html_page, prose

ARCHIVES = {
    f"/data/{name}.warc.gz": b"".join(
        members(
            response(f"http://{name}.example/{n}", html_page("T", prose(f"{name}{n}")))
            for n in range(6)
        )
    )
    for name in ("ranged", "whole")
}


class Flaky(BaseHTTPRequestHandler):
    """Answers 503 first, then breaks off halfway, then works. Or else gives `answers`."""

    def do_GET(self):
        self.server.asked[self.path] += 1
        if answers := self.server.answers:
            status, headers, body = answers.pop(0) if answers[1:] else answers[0]
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
            return
        attempt = self.server.asked[self.path]
        if self.path not in ARCHIVES or attempt == 1:
            self.send_error(503 if self.path in ARCHIVES else 404)
            return
        ranged = "ranged" in self.path and self.headers["Range"]
        body = ARCHIVES[self.path][int(ranged[6:-1]) if ranged else 0 :]
        self.send_response(206 if ranged else 200)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", '"1"')
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if attempt == 2 else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Flaky) as server:
        server.asked, server.answers = Counter(), []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_paths_list_is_downloaded_through_failures_and_read_only_once(server, tmp_path):
    listing = tmp_path / "warc.paths.gz"
    listing.write_bytes(gzip.compress(b"data/ranged.warc.gz\r\n\r\ngone.warc\ndata/whole.warc.gz"))
    base = f"http://127.0.0.1:{server.server_port}"
    command = ["ingest", listing, "--base-url", base, "--corpus", tmp_path / "c", "--no-report"]
    assert f"{base}/gone.warc: download failed: HTTP Error 404" in keywd(*command, expect=1).stderr
    assert len(exported(tmp_path / "c")) == 12
    assert "not read again: 2" in keywd(*command, expect=1).stderr
    assert server.asked == {**dict.fromkeys(ARCHIVES, 4), "/gone.warc": 2}


@pytest.mark.parametrize("headers", [{}, {"Last-Modified": formatdate(0, usegmt=True)}])
def test_a_remote_file_is_read_again_once_it_has_changed(server, tmp_path, headers):
    command = ["ingest", f"{server.url}/a.warc.gz?token=a.txt", "--corpus", tmp_path, "--no-report"]
    first, second = ARCHIVES.values()
    for body, status, size in ((b"<h1>Wartung</h1>", 1, 0), (first, 0, 6), (first + second, 0, 12)):
        server.answers = [(200, headers | {"Content-Length": len(body)}, body)]
        keywd(*command, expect=status)
        assert not size or len(exported(tmp_path)) == size


def test_a_wacz_file_is_downloaded_after_a_redirect(server, tmp_path):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as package:
        package.writestr("archive/a.warc.gz", ARCHIVES["/data/whole.warc.gz"])
    server.answers = [(302, {"Location": "/there"}, b""), (200, {}, data.getvalue())]
    keywd("ingest", f"{server.url}/a.wacz?download=1", "--corpus", tmp_path, "--no-report")
    assert len(exported(tmp_path)) == 6


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(download.time, "sleep", waits.append)
    return waits


def test_a_busy_server_is_waited_for_as_long_as_it_asks(server, waits):
    later = {"Retry-After": formatdate(time.time() + 200, usegmt=True)}
    server.answers = [(503, later, b""), (429, {"Retry-After": "70"}, b"")]
    server.answers += [(503, {"Retry-After": "soon"}, b"")] * 30 + [(200, {}, b"data")]
    with download.Download(server.url) as stream:
        assert stream.read() == b"data"
    assert waits[:4] == [pytest.approx(200, abs=20), 70, 2, 4]
    assert max(waits[2:]) == 15


@pytest.mark.parametrize(
    ("status", "headers", "waited"),
    [(503, {}, 885.5), (503, {"Retry-After": "901"}, 0), (500, {}, 15.5), (403, {}, 0)],
)
def test_patience_has_an_end(server, waits, status, headers, waited):
    server.answers = [(status, headers, b"")]
    with pytest.raises(OSError, match=f"download failed: HTTP Error {status}"):
        download.Download(server.url)
    assert sum(waits) == waited


def test_two_versions_of_a_file_are_not_joined(server, waits):
    server.answers = [(200, {"ETag": "1", "Content-Length": 9}, b"old"), (206, {"ETag": "2"}, b"w")]
    with download.Download(server.url) as stream, pytest.raises(OSError, match="has changed"):
        stream.read()


def test_the_proxy_of_the_environment_is_used(server, monkeypatch):
    server.answers = [(200, {}, b"data")]
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "other.example")
    with download.Download(f"{server.url}/a.warc") as stream:
        assert stream.read() == b"data"
    assert list(server.asked) == [f"{server.url}/a.warc"]


def test_a_paths_list_needs_a_base_url(tmp_path):
    (tmp_path / "warc.paths").write_text("data/a.warc.gz\n")
    assert "--base-url" in keywd("ingest", "warc.paths", cwd=tmp_path, expect=2).stderr
