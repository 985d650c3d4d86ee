"""What an HTML page's tags state, as the audit needs it. `markup/targets.py` reads them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self


class Facts(NamedTuple):
    """A page's own words, with nothing derived. A missing value is the empty string."""

    title: str
    h1: str
    description: str
    lang: str
    forwards: bool
    """Whether the page only leads elsewhere: it is a frameset, or refreshes to another URL."""
    ids: list[str] | None
    """What a fragment may name. None if there are too many to keep."""
    fragments: dict[str, str]
    """The anchor of each link to `URL#fragment`. A link within the page has no URL."""
    images: dict[str, str]
    """The `alt` text of each image's URL."""
    without_alt: Sequence[str] = ()
    """The URL of each image that has no `alt` at all, and is not marked as decoration."""
    resources: Sequence[tuple[str, str]] = ()
    """The URL of each file that the page loads, with `script`, `stylesheet`, `audio` or `video`."""
    alternates: Sequence[tuple[str, str]] = ()
    """The `hreflang`, as written, and the URL of each language version, its own among them."""
    json_errors: Sequence[str] = ()
    """What is wrong with each block of JSON-LD that does not parse."""

    def lasting(self) -> Self:
        """Without what a server may make up anew for each response or each release of its own."""
        return self._replace(
            ids=None,
            images={url.partition("?")[0]: "" for url in self.images},
            without_alt=[url.partition("?")[0] for url in self.without_alt],
            resources=(),
        )

    @classmethod
    def from_json(cls, values: list[Any] | None) -> Self | None:
        """The reverse of `list(facts)`, for a page that may have none."""
        if not values:
            return None
        facts = cls(*values)
        return facts._replace(
            resources=list(map(tuple, facts.resources)),  # type: ignore[arg-type]
            alternates=list(map(tuple, facts.alternates)),  # type: ignore[arg-type]
        )
