"""The socket, the signals and the log of a running server."""

import gc
import ipaddress
import logging
import signal
import socket
import sys
from contextlib import suppress

import uvicorn
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp

from keywd_scrapy.errors import KeywdError

GRACE_SECONDS = 5
_YOUNG_OBJECTS = 20_000
_REUSED_BYTES = 8_000_000
_HEADERS = {
    # The report draws its bars with style attributes.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline';"
    " img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    # Or else any website could run a script of the report as its own, and read what that defines.
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}

logger = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    """Take an address, and let SIGTERM end the process with status 0. Raises `KeywdError`."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # TypeError is for a name that IDNA cannot encode
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise KeywdError(f"cannot listen on {host}, port {port}: {cause}") from None
    # asyncio does this only for its own sockets. Without it, each answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(app: ASGIApp, listener: socket.socket, host: str) -> None:
    """Answer until SIGTERM or Ctrl-C, then finish the requests that are under way."""
    address, port = listener.getsockname()[:2]
    name = f"[{host}]" if ":" in host else host
    if ipaddress.ip_address(address).is_loopback:
        # Or else any website could read the corpus, by pointing a name of its own at 127.0.0.1.
        app = TrustedHostMiddleware(app, ["localhost", "127.0.0.1", "[::1]", name])
    _log_requests()
    config = uvicorn.Config(
        app,
        log_config=None,
        lifespan="off",
        ws="none",
        server_header=False,
        headers=list(_HEADERS.items()),
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    logger.info("Search page: http://%s:%d/ (Ctrl-C stops it)", name, port)
    _tune_memory()
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _tune_memory() -> None:
    gc.freeze()  # or each full collection walks all that was imported, and delays an answer
    gc.set_threshold(_YOUNG_OBJECTS)  # a search makes thousands, and frees them itself
    # glibc keeps freed memory up to the largest block that it has seen freed. Without this one,
    # it hands a search's arrays back to the system, and the next search faults them in again.
    bytes(_REUSED_BYTES)


def _log_requests() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message).2000s", "%Y-%m-%d %H:%M:%S"))
    access = logging.getLogger("uvicorn.access")
    access.handlers, access.propagate = [handler], False
    access.setLevel(logging.INFO)
