"""Keeps a public site from sending keywd to an address inside the user's own network."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any, cast
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from scrapy import Request
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.error import DNSLookupError

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.visit import Outcome
from keywd_scrapy.crawl.answers import LINKED_FROM, NotAsked
from keywd_scrapy.spiders.keywd import Component

Address = IPv4Address | IPv6Address


class PrivateAddressMiddleware(Component):
    """Guards the requests that may leave the crawl's scope: link checks, and those of scripts."""

    async def process_request(self, request: Request) -> None:
        """Raises `NotAsked` unless the request's source may lead to its address."""
        source = request.meta.get(LINKED_FROM)
        if not source or urlsplit(source).hostname == urlsplit(request.url).hostname:
            return
        target = await _address(request.url)
        if not (may_lead(None, target) or may_lead(await _address(source), target)):
            raise NotAsked(Outcome.SKIPPED, reasons.PRIVATE)


def may_lead(source: Address | None, target: Address | None) -> bool:
    """Whether a page on one host may have another asked. None is a name that is left to a proxy.

    No page may lead to a link-local address, where cloud machines keep their credentials.
    """
    target = getattr(target, "ipv4_mapped", None) or target
    if target is None or target.is_global:
        return True
    return source is not None and not source.is_global and not target.is_link_local


async def _address(url: str) -> Address | None:
    """Scrapy's resolver remembers it, so that the download goes to the same address."""
    from twisted.internet import reactor

    parts = urlsplit(url)
    host = (parts.hostname or "").rstrip(".")
    with suppress(ValueError):
        return ip_address("127.0.0.1" if host.rpartition(".")[2] == "localhost" else host)
    with suppress(OSError):
        return ip_address(socket.inet_aton(host))  # such as 2130706433 and 0x7f.1
    if parts.scheme in getproxies() and not proxy_bypass(host):
        return None
    with suppress(DNSLookupError):
        return ip_address(await maybe_deferred_to_future(cast(Any, reactor).resolve(host)))
    return None
