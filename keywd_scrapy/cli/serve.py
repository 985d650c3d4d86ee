"""`keywd serve`."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Thread

from keywd_scrapy.cli.arguments import (
    add_corpus,
    add_opensearch,
    add_settings,
    setting,
    whole_number,
)
from keywd_scrapy.corpus.folder import STORE
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.search.backend import Backend
from keywd_scrapy.search.local.store import open_index, reopen_index
from keywd_scrapy.search.opensearch.server import Server
from keywd_scrapy.server.app import make_app
from keywd_scrapy.server.daemon import listen, serve
from keywd_scrapy.server.live import LiveIndex
from keywd_scrapy.server.service import Service

_Opener = Callable[[], Backend]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd serve`."""
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="H", help="default: 127.0.0.1, this machine only"
    )
    parser.add_argument(
        "--port",
        type=whole_number(0, 65535),
        default=8000,
        metavar="N",
        help="default: 8000; 0 takes any free one",
    )
    add_opensearch(parser, "serve what was loaded there")
    add_corpus(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Serve until stopped. Without a corpus in the folder, wait for one."""
    folder, live = None if arguments.opensearch else arguments.corpus, LiveIndex()
    open_first, open_again = _embedded(folder) if folder else _remote(arguments.opensearch)
    service = Service(live, folder, setting(arguments, "KEYWD_REPORT_LANGUAGE"))
    with listen(arguments.host, arguments.port) as listener:
        live.refresh(open_first)
        Thread(target=live.follow, args=[open_again], daemon=True).start()
        serve(make_app(service), listener, arguments.host)


def _embedded(folder: Path) -> tuple[_Opener, _Opener]:
    if (folder / STORE).exists():
        Store.for_reading(folder).close()  # waiting would not make a foreign library readable
    return partial(open_index, folder), partial(reopen_index, folder)


def _remote(server: Server) -> tuple[_Opener, _Opener]:
    from keywd_scrapy.search.opensearch.index import OpenSearchIndex

    first = OpenSearchIndex(server)  # waiting would not correct an address or a password
    return lambda: first, partial(OpenSearchIndex, server)
