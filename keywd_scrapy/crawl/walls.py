"""Consent, login and maintenance pages that a site puts in the place of its articles."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from urllib.parse import parse_qsl, urlsplit

from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.visit import Visit
from keywd_scrapy.read.page import Page
from keywd_scrapy.read.patterns import Wording
from keywd_scrapy.read.urls import normalise

_MIN_REDIRECTS = 3
_OPENING = 500  # characters of a page in which a wall says what it wants

_GATE_NAME = Wording(r"(?:^|/)(?:(?:cookie|privacy)[-_]?)?<<gate>>(?:[./]|$)")
_OUTAGE_NAME = Wording(r"(?:^|[/_.-])(?:<<outage>>|503)(?:[_-](?:mode|page))?(?:\.\w+|/)?$")
_WAY_BACK = re.compile(r"ur[il]|return|redir|next|from|target|continue|goto|back|dest", re.I)
_DEMAND = Wording(r"\b<<demand>>\b")


def is_gate(url: str, target: str) -> bool:
    """Whether a redirect's target is named like a wall, or is told the way back to the URL."""
    if _has_gate_name(target) and not _has_gate_name(url):
        return True
    return any(
        _WAY_BACK.search(name) and value.startswith(("/", "http")) and normalise(value, url) == url
        for name, value in parse_qsl(urlsplit(target).query)
    )


def is_outage(url: str, target: str) -> bool:
    """Whether a redirect's target, and not the URL itself, is named like a maintenance page."""
    named = [bool(_OUTAGE_NAME.search(urlsplit(address).path)) for address in (url, target)]
    return named == [False, True]


def behind_walls(visits: Mapping[str, Visit], store: Store) -> Iterator[str]:
    """The walls that a single redirect did not give away, and the URLs that led to them.

    It takes two of three signs: a gate's address, several pages that redirect there, and a text
    that opens with the demand.
    """
    redirects: defaultdict[str, list[tuple[str, Visit]]] = defaultdict(list)
    for visit in visits.values():
        end = visits.get(visit.target or "")
        # Many sites send removed pages to the front page, which may well offer a login.
        if end and end.content and (end.depth or not visit.depth):
            redirects[end.url.partition("?")[0]].append((visit.url, end))
    for pairs in redirects.values():
        several = len({urlsplit(url).path for url, _ in pairs}) >= _MIN_REDIRECTS
        for url, end in pairs:
            signs = several + is_gate(url, end.url)
            if signs == 2 or (signs and _demands(store.pages.get(end.content or ""))):
                yield from (url, end.url)


def _has_gate_name(url: str) -> bool:
    parts = urlsplit(url)
    return bool(_GATE_NAME.search(parts.netloc) or _GATE_NAME.search(parts.path))


def _demands(page: Page) -> bool:
    opening = " ".join([page.title, *(block.text for block in page.blocks)])[:_OPENING]
    return bool(_DEMAND.search(opening))
