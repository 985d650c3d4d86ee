"""`keywd crawl`."""

import argparse

from keywd_scrapy.cli.arguments import add_corpus, add_selectors, add_settings
from keywd_scrapy.errors import UsageError

_SWITCHES = {
    "sitemaps": "also read the sitemaps that robots.txt names, else /sitemap.xml",
    "follow": "follow each site by the feed that it names, or else by its front page",
    "keep": "keep a page when no link leads to it any more",
    "pdf": "read PDF files",
    "render": "run JavaScript; needs the extra `browser`",
    "check-links": "also ask for images, and for targets past the depth or on other sites",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd crawl`."""
    parser.add_argument(
        "urls",
        nargs="*",
        metavar="URL",
        help="a page, feed, sitemap or OPML file, or `demo` (default: the properties file's)",
    )
    parser.add_argument(
        "--config", metavar="FILE", help="the properties file (default: res/keywd.properties)"
    )
    parser.add_argument(
        "--depth",
        metavar="N",
        help="links to follow from a seed; 0 for none (default: all)",
    )
    parser.add_argument(
        "--refresh", action="store_true", help="crawl again, to find out what has changed"
    )
    parser.add_argument(
        "--accept-losses", action="store_true", help="let this refresh drop most of a site"
    )
    parser.add_argument("--add", action="store_true", help="keep the seeds that the corpus has")
    parser.add_argument("--max-pages", metavar="N", help="the most pages to take from each site")
    for name, verb in (("include", "only"), ("exclude", "no")):
        text = f"follow {verb} links that match this regular expression; may be repeated"
        parser.add_argument(f"--{name}", action="append", metavar="PATTERN", help=text)
    for name, text in _SWITCHES.items():
        parser.add_argument(f"--{name}", action=argparse.BooleanOptionalAction, help=text)
    add_selectors(parser)
    add_corpus(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Run the spider as `scrapy crawl keywd` does, from any folder."""
    # This module inspects the stack, which takes a tenth of a second less while that is shallow.
    import scrapy.core.downloader.contextfactory  # noqa: F401
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.settings import Settings

    from keywd_scrapy.commands.crawl import run_crawl
    from keywd_scrapy.crawl.plan import ARGUMENTS
    from keywd_scrapy.crawl.seeds import with_subscriptions

    settings = Settings()
    settings.setmodule("keywd_scrapy.settings", "project")
    settings.setdict(dict(arguments.settings), "cmdline")
    given = {name: getattr(arguments, name) for name in ARGUMENTS if name != "seeds"}
    given["seeds"] = [url for seed in arguments.urls for url in with_subscriptions(seed)] or None
    given = {name: " ".join(v) if isinstance(v, list) else v for name, v in given.items()}
    try:
        process = AsyncCrawlerProcess(settings)
    except ValueError as error:  # such as an unknown LOG_LEVEL
        raise UsageError(f"wrong setting: {error}") from None
    spider_arguments = {name: str(value) for name, value in given.items() if value is not None}
    run_crawl(process, process.create_crawler("keywd"), spider_arguments)
