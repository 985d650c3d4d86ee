"""Seeds as people type them."""

import os
import re

from keywd_scrapy import resources
from keywd_scrapy.errors import UsageError
from keywd_scrapy.read.urls import normalise, site_of

DEMO = "http://demo.keywd.example/"
"""What the seed `demo` stands for. The name is reserved, so no real site has it."""
DEMO_SITE = site_of(DEMO)
MAX_SEEDS = 1_000

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
# Hosts that seldom have a certificate.
_LOCAL = re.compile(r"(?:localhost|[\d.]+|\[.*\]|[^/]+:(?!443\b)\d+)(?:[/?#]|$)", re.IGNORECASE)
_HOST = r"(?:localhost|\d+(?:\.\d+){3}|(?:[\w-]+\.)+(?![sx]?html?\b|php|aspx?\b|jsp\b)[a-z]{2,})"
_NEW_SEED = re.compile(rf"{_SCHEME.pattern}|demo$|{_HOST}(?::\d+)?(?:/|$)", re.IGNORECASE)
_PASSWORD = re.compile(rf"(?:{_SCHEME.pattern}|(?!mailto:)[^/?#:]+:)[^/?#]*@", re.IGNORECASE)
_QUOTES = "\"'<>„“”"


def parse_seeds(text: str) -> tuple[str, ...]:
    """The normalised URLs in a list, each once. Raises `ValueError`.

    A comma or semicolon separates, unless it is part of a path such as `/0,1518,7,00.html`.
    """
    words = (url for word in text.split() for url in with_subscriptions(word))
    written = [seed for word in words for seed in _split(word)]
    if len(written) > MAX_SEEDS:
        raise ValueError(f"there are more than {MAX_SEEDS:,}")
    return tuple(dict.fromkeys(map(_url, written)))


def with_subscriptions(seed: str) -> list[str]:
    """The feeds of an OPML file, or else the seed itself. Raises `UsageError`."""
    if _SCHEME.match(seed) or not seed.lower().endswith((".opml", ".xml")):
        return [seed]
    path = resources.user_path(seed)
    # `Path.is_file` raises for a long address.
    if seed.lower().endswith(".xml") and not os.path.isfile(path):  # noqa: PTH113
        return [seed]
    from keywd_scrapy.read.readers.subscriptions import opml_feeds

    if not (feeds := opml_feeds(resources.read_text(path))):
        raise UsageError(f"{seed} lists no feed")
    return [url.replace(" ", "%20").replace("feed://", "https://") for url in feeds]


def _split(word: str) -> list[str]:
    seeds: list[str] = []
    for separator, written in re.findall(r"([,;]*)([^,;]+)", word):
        piece = written.strip(_QUOTES)
        if seeds and "/" in seeds[-1].split("://")[-1] and not _NEW_SEED.match(piece):
            seeds[-1] += separator + piece
        elif piece:
            seeds.append(piece)
    return seeds


def _url(seed: str) -> str:
    if seed.lower() == "demo":
        return DEMO
    if _PASSWORD.match(seed):
        raise ValueError(
            "keep the password out of the address, and pass it with"
            " -s KEYWD_HEADERS='Authorization: Basic BASE64', where BASE64 encodes USER:PASSWORD"
        )
    if _SCHEME.match(seed):
        url = normalise(seed)
    elif _LOCAL.match(seed):
        url = normalise(f"http://{seed}")
    else:
        url = normalise(f"https://{seed}") if re.match(r"[\w-]+\.\w", seed) else None
    if url is None:
        raise ValueError(f"{seed[:200]!r} is not an http or https address")
    return url
