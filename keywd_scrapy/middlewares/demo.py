"""Serves the bundled demo site on loopback for as long as a crawl lasts."""

from functools import partial
from http.server import SimpleHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Thread
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler

from keywd_scrapy import resources
from keywd_scrapy.crawl.seeds import DEMO


class DemoMiddleware:
    """The server acts as the proxy for the demo's address, which thus needs no fixed port."""

    def __init__(self) -> None:
        self._server: ThreadingTCPServer | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """The middleware for one crawl."""
        middleware = cls()
        crawler.signals.connect(middleware._stop, signals.spider_closed)
        return middleware

    def process_request(self, request: Request) -> None:
        """Send a request for the demo to its server, which starts with the first."""
        if request.url.startswith(DEMO):
            self._server = self._server or _serve()
            request.meta["proxy"] = f"http://127.0.0.1:{self._server.server_address[1]}"

    def _stop(self) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        self.path = "/" + self.path.removeprefix(DEMO)
        super().do_GET()

    def log_message(self, *_: Any) -> None:
        pass


def _serve() -> ThreadingTCPServer:
    # `HTTPServer` would look up the machine's name, which takes long without a network.
    handler = partial(_Handler, directory=str(resources.locate("res/demo")))
    server = ThreadingTCPServer(("127.0.0.1", 0), handler)
    server.daemon_threads = True
    Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    return server
