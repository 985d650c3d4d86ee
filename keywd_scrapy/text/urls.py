"""One spelling for each URL, and the site that it belongs to."""

from urllib.parse import urljoin, urlsplit

from w3lib.url import canonicalize_url


def normalise(url: str, base: str = "") -> str | None:
    """The absolute, fetchable spelling of a link, or None unless it is valid http or https."""
    try:
        url = urljoin(base, url.strip())
        return canonicalize_url(url) if urlsplit(url).scheme in ("http", "https") else None
    except ValueError:
        return None


def site_of(url: str) -> str:
    """The host without `www.`, with its port unless that is the default. Empty if there is none."""
    try:
        return urlsplit(url).netloc.lower().removeprefix("www.")
    except ValueError:
        return ""
