"""What the keywd spider needs otherwise than stock Scrapy has it. Other spiders get none of it."""

import os
from functools import lru_cache
from typing import Any, cast

from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings, default_settings
from twisted.internet._sslverify import IOpenSSLTrustRoot
from twisted.internet.ssl import optionsForClientTLS
from twisted.web._newclient import HTTPClientParser
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer

from keywd_scrapy import settings as project

MAX_HEADER_BYTES = 256 * 1024
"""For one line. Twisted's own limit of 16 KiB is less than some sites' security policy."""

_COMPONENTS = ("ITEM_PIPELINES", "DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "EXTENSIONS")
# The walk decides on depth, and every status and redirect reaches the spider.
_REPLACED = (
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware",
    "scrapy.spidermiddlewares.depth.DepthMiddleware",
    "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware",
    "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware",
)
_CACHE = "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware"
_SUBCLASSED = {
    _CACHE: "keywd_scrapy.crawl.cache.RefreshAwareCache",
    "scrapy.extensions.closespider.CloseSpider": "keywd_scrapy.crawl.scheduler.CloseOnNewItems",
}
# Scrapy would import these even while they are turned off, which is a tenth of the start-up.
_COSTLY = {
    "TELNETCONSOLE_ENABLED": "scrapy.extensions.telnet.TelnetConsole",
    "REMOTE_CONTROL_ENABLED": "scrapy.extensions.remote_control.RemoteControl",
}

# The cookie middleware would otherwise download a list of public suffixes. One comes with it.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")


class HttpHandler(HTTP11DownloadHandler):
    """Leaves retrying to the middlewares. Twisted would repeat a dropped request with no delay."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pool.retryAutomatically = False
        HTTPClientParser.MAX_LENGTH = MAX_HEADER_BYTES
        is_stock = hasattr(self._contextFactory, "_get_cert_options_kwargs")
        if is_stock and crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
            self._contextFactory = cast(Any, _TlsPolicy(self._contextFactory))


@implementer(IPolicyForHTTPS, IOpenSSLTrustRoot)
class _TlsPolicy:
    """Trusts certifi's roots beside OpenSSL's, of which Windows and macOS have none."""

    def __init__(self, stock: Any) -> None:
        self._stock = stock
        self._creator = lru_cache(maxsize=1000)(self._new_creator)

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:
        return self._creator(hostname.decode("ascii"))

    def _new_creator(self, hostname: str) -> Any:
        options = self._stock._get_cert_options_kwargs()
        return optionsForClientTLS(
            hostname, trustRoot=cast(Any, self), extraCertificateOptions=options
        )

    def _addCACertsToContext(self, context: Any) -> None:
        import certifi

        context.set_default_verify_paths()
        context.load_verify_locations(certifi.where())


def override(settings: BaseSettings) -> None:
    """Change the settings of one crawler.

    keywd's components join Scrapy's `_BASE` tables, so that `-s EXTENSIONS=…` adds to them.
    """
    unused = {*_REPLACED, *(path for name, path in _COSTLY.items() if not settings.getbool(name))}
    for name in _COMPONENTS:
        used = ((path, n) for path, n in settings[f"{name}_BASE"].items() if path not in unused)
        stock = {_SUBCLASSED.get(path, path): n for path, n in used}
        settings.set(f"{name}_BASE", stock | getattr(project, name, {}), "spider")
    settings.setdict(_OVERRIDES, "spider")
    settings.set("REFERER_ENABLED", False, "addon")


_OVERRIDES: dict[str, Any] = {
    "SCHEDULER": "keywd_scrapy.crawl.scheduler.Scheduler",
    "REDIRECT_ENABLED": False,
    "METAREFRESH_ENABLED": False,
    "DOWNLOAD_HANDLERS_BASE": {"http": HttpHandler, "https": HttpHandler},
    # A response has one item. Scrapy's 100 would be as many idle tasks for each.
    "CONCURRENT_ITEMS": 1,
    # A server that has used up the whole timeout gets its next try in the next run.
    "RETRY_EXCEPTIONS": [e for e in default_settings.RETRY_EXCEPTIONS if "Timeout" not in str(e)],
    "RETRY_GIVE_UP_LOG_LEVEL": "INFO",
}
