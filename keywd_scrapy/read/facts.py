"""What an HTML page's tags state, as the audit needs it. `markup/targets.py` reads them."""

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

    @classmethod
    def from_json(cls, values: list[Any] | None) -> Self | None:
        """The reverse of `list(facts)`, for a page that may have none."""
        return cls(*values) if values else None
