"""A real OpenSearch, at the URL in KEYWD_TEST_OPENSEARCH, and a proxy that can disturb it."""

import json
import os
import secrets
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple

import pytest
import urllib3

from keywd_scrapy.search.opensearch.server import Server

VARIABLE = "KEYWD_TEST_OPENSEARCH"


@contextmanager
def opensearch():
    """A `Server` with an alias of its own. Without one the test is skipped, or fails in CI."""
    if not (url := os.environ.get(VARIABLE)):
        reason = f"there is no OpenSearch: export {VARIABLE}=$(.ci/opensearch start)"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    server = Server.at(f"{url}/test-{secrets.token_hex(4)}")
    try:
        yield server
    finally:
        server.call("DELETE", f"{server.alias}*")


def indices(server):
    """The indices whose names start with the alias, each with its aliases."""
    found = server.call("GET", f"{server.alias}*/_alias")
    return {index: sorted(found[index]["aliases"]) for index in found}


def stored_pages(server):
    """The served pages' sources, by URL."""
    hits = server.call("GET", f"{server.alias}/_search?size=10000&sort=url")["hits"]["hits"]
    return [hit["_source"] for hit in hits]


class Request(NamedTuple):
    method: str
    path: str
    body: bytes
    headers: dict
    upstream: str

    def forward(self, body=None):
        """The real server's status and answer."""
        response = urllib3.request(
            self.method,
            self.upstream + self.path,
            body=body or self.body,
            headers={"Content-Type": "application/json"},
            timeout=120,
        )
        return response.status, response.json()


@contextmanager
def proxy(server, answer):
    """`server` behind `answer(request)`, which gives a status and JSON, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if reply := answer(Request(self.command, self.path, body, self.headers, server.url)):
                self.send_response(reply[0])
                self.end_headers()
                self.wfile.write(json.dumps(reply[1]).encode())

        do_GET = do_PUT = do_POST = do_DELETE = handle_any

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as front:
        Thread(target=front.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Server.at(f"http://127.0.0.1:{front.server_port}/{server.alias}")
        finally:
            front.shutdown()
