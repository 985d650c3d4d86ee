"""Consent and login pages that a site puts in the place of its articles."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from urllib.parse import parse_qsl, urlsplit

from keywd_scrapy.corpus.library import Library
from keywd_scrapy.corpus.records import Visit
from keywd_scrapy.text.urls import normalise

_MIN_REDIRECTS = 3
_OPENING = 500  # characters of a page in which a wall says what it wants

_GATE_NAME = re.compile(
    r"(?:^|/)(?:(?:cookie|privacy)[-_]?)?(?:consent|zustimmung|einwilligung|cookies?|cookiewall"
    r"|(?:wp-)?log[-_]?in|sign[-_]?in|anmeld(?:en|ung)|connexion|paywall|auth|sso)(?:[./]|$)",
    re.IGNORECASE,
)
_WAY_BACK = re.compile(r"ur[il]|return|redir|next|from|target|continue|goto|back|dest", re.I)
_DEMAND = re.compile(
    r"\b(?:cookies|consent|zustimmen|stimmen sie|einwilligung|anmelden|melden sie sich|einloggen"
    r"|log ?in|sign in|passwor[dt]|consentement|connectez-vous)\b|登录",
    re.IGNORECASE,
)


def is_gate(url: str, target: str) -> bool:
    """Whether a redirect's target is named like a wall, or is told the way back to the URL."""
    if _has_gate_name(target) and not _has_gate_name(url):
        return True
    return any(
        _WAY_BACK.search(name) and value.startswith(("/", "http")) and normalise(value, url) == url
        for name, value in parse_qsl(urlsplit(target).query)
    )


def behind_walls(visits: Mapping[str, Visit], library: Library) -> Iterator[str]:
    """The walls that no URL gives away, and the URLs that led to them.

    Such a wall is a page that several others redirect to, and that opens with its demand.
    """
    redirects: defaultdict[str, list[tuple[Visit, Visit]]] = defaultdict(list)
    for visit in visits.values():
        if (end := visits.get(visit.target or "")) and end.content and end.depth:
            redirects[end.url.partition("?")[0]].append((visit, end))
    for pairs in redirects.values():
        if len({urlsplit(visit.url).path for visit, _ in pairs}) >= _MIN_REDIRECTS:
            for visit, end in pairs:
                if _demands(end, library):
                    yield from (visit.url, end.url)


def _has_gate_name(url: str) -> bool:
    parts = urlsplit(url)
    return bool(_GATE_NAME.search(parts.netloc) or _GATE_NAME.search(parts.path))


def _demands(visit: Visit, library: Library) -> bool:
    page = library.page(visit.content or "")
    opening = " ".join([page.title, *(block.text for block in page.blocks)])[:_OPENING]
    return _has_gate_name(visit.url) or bool(_DEMAND.search(opening))
