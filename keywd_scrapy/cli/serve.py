"""Serve the search page, its JSON API and the report."""

import argparse
from functools import partial
from threading import Thread

from keywd_scrapy.cli.arguments import add_corpus, add_settings, setting, whole_number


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
    add_corpus(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Serve until stopped. Without a corpus, wait for one."""
    from keywd_scrapy.corpus.folder import LIBRARY
    from keywd_scrapy.corpus.library import Library
    from keywd_scrapy.search.local.store import open_index, reopen_index
    from keywd_scrapy.search.web.app import make_app
    from keywd_scrapy.search.web.daemon import listen, serve
    from keywd_scrapy.search.web.live import Live
    from keywd_scrapy.search.web.pages import Pages

    folder, live = arguments.corpus, Live()
    if (folder / LIBRARY).exists():
        Library.for_reading(folder).close()  # waiting would not make a foreign library readable
    pages = Pages(live, folder, setting(arguments, "KEYWD_REPORT_LANGUAGE"))
    with listen(arguments.host, arguments.port) as listener:
        live.refresh(partial(open_index, folder))
        Thread(target=live.follow, args=[partial(reopen_index, folder)], daemon=True).start()
        serve(make_app(live, pages), listener, arguments.host)
