"""A loopback web server that answers from a script and records what it is asked."""

import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from http.server import BaseHTTPRequestHandler
from itertools import pairwise
from socketserver import ThreadingTCPServer
from threading import Thread
from typing import NamedTuple


@dataclass
class Reply:
    """A response. The body is text, bytes, or an iterator of bytes that is sent as it comes.

    Status 0 hangs up without a word. A header set to None is left out.
    """

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(location, status=302, **headers):
    return Reply("", status, {"Location": location} | headers)


def in_turn(*replies):
    """Gives these replies one after the other, and the last one from then on."""
    left = list(replies)
    return lambda request: left.pop(0) if left[1:] else left[0]


class Request(NamedTuple):
    path: str
    headers: dict
    time: float


class Site(ThreadingTCPServer):
    """`pages` maps a path, with or without its query, to HTML, a `Reply` or a function of the
    `Request` that returns either. It may be changed at any time. Other paths give 404.
    """

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, pages, etags):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.etags = dict(pages), etags
        self.scheme = "http"
        self.requests = []
        self.statuses = []
        self.on_request = lambda request: None

    @property
    def port(self):
        return self.server_address[1]

    def url(self, path="/"):
        return f"{self.scheme}://127.0.0.1:{self.port}{path}"

    @property
    def fetched(self):
        """The paths asked for, in order, without robots.txt."""
        return [request.path for request in self.requests if request.path != "/robots.txt"]

    @property
    def gaps(self):
        """Seconds between each request and the next."""
        times = sorted(request.time for request in self.requests)
        return [later - earlier for earlier, later in pairwise(times)]

    def forget(self):
        self.requests.clear()
        self.statuses.clear()

    def reply_to(self, request):
        self.requests.append(request)
        self.on_request(request)
        pages, path = self.pages, request.path
        reply = pages.get(path, pages.get(path.partition("?")[0], Reply("", 404)))
        reply = reply(request) if callable(reply) else reply
        if not isinstance(reply, Reply):
            etag = f'"{sha256(reply.encode()).hexdigest()[:16]}"' if self.etags else None
            unchanged = etag and request.headers.get("If-None-Match") == etag
            reply = Reply("" if unchanged else reply, 304 if unchanged else 200, {"ETag": etag})
        self.statuses.append((path, reply.status))
        return reply

    def handle_error(self, request, client_address):
        """Clients are killed on purpose here."""


@contextmanager
def serve(pages=(), *, etags=False, tls=None):
    """A running `Site` on a free port. `tls` is an `ssl.SSLContext`."""
    with Site(pages, etags) as site:
        if tls:
            site.socket, site.scheme = tls.wrap_socket(site.socket, server_side=True), "https"
        Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        reply = self.server.reply_to(Request(self.path, dict(self.headers), time.monotonic()))
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        whole = isinstance(body, bytes)
        self.close_connection = not (whole and reply.status)
        if not reply.status:
            return
        headers = {"Content-Type": "text/html; charset=utf-8"}
        headers |= {"Content-Length": len(body)} if whole else {"Connection": "close"}
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            if value is not None:
                self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        with suppress(OSError):
            for chunk in [body] if whole else body:
                self.wfile.write(chunk)

    do_CONNECT = do_GET  # so that the site can stand in for a proxy

    def log_message(self, *_):
        pass
