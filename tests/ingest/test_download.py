import gzip
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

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
    """Answers 503 first, then breaks off halfway, then works."""

    def do_GET(self):
        self.server.asked[self.path] += 1
        attempt = self.server.asked[self.path]
        if self.path not in ARCHIVES or attempt == 1:
            self.send_error(503 if self.path in ARCHIVES else 404)
            return
        ranged = "ranged" in self.path and self.headers["Range"]
        body = ARCHIVES[self.path][int(ranged[6:-1]) if ranged else 0 :]
        self.send_response(206 if ranged else 200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if attempt == 2 else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Flaky) as server:
        server.asked = Counter()
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_a_paths_list_is_downloaded_through_failures_and_only_once(server, tmp_path):
    listing = tmp_path / "warc.paths.gz"
    listing.write_bytes(gzip.compress(b"data/ranged.warc.gz\r\n\r\ngone.warc\ndata/whole.warc.gz"))
    base = f"http://127.0.0.1:{server.server_port}"
    command = ["ingest", listing, "--base-url", base, "--corpus", tmp_path / "c", "--no-report"]
    assert f"{base}/gone.warc: download failed: HTTP Error 404" in keywd(*command, expect=1).stderr
    assert len(exported(tmp_path / "c")) == 12
    keywd(*command, expect=1)
    assert server.asked == {**dict.fromkeys(ARCHIVES, 3), "/gone.warc": 2}


def test_a_paths_list_needs_a_base_url(tmp_path):
    (tmp_path / "warc.paths").write_text("data/a.warc.gz\n")
    assert "--base-url" in keywd("ingest", "warc.paths", cwd=tmp_path, expect=2).stderr
