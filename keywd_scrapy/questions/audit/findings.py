"""The checks by name, and what they find."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

NAMED_IN_DETAIL = 5
"""A detail names so many other pages, and counts the rest."""


class Severity(StrEnum):
    """How much a finding matters."""

    ERROR = "error"
    """A visitor or a search engine does not get what the site points to."""
    WARNING = "warning"
    NOTICE = "notice"
    """It may well be meant."""


CHECKS = {
    "broken-link": Severity.ERROR,
    "redirect-loop": Severity.ERROR,
    "broken-image": Severity.ERROR,
    "soft-404": Severity.ERROR,
    "broken-canonical": Severity.ERROR,
    "missing-title": Severity.ERROR,
    "broken-fragment": Severity.WARNING,
    "bad-sitemap-entry": Severity.WARNING,
    "redirect-chain": Severity.WARNING,
    "wrong-language": Severity.WARNING,
    "duplicate-content": Severity.WARNING,
    "duplicate-title": Severity.WARNING,
    "missing-h1": Severity.WARNING,
    "orphan": Severity.WARNING,
    "linked-redirect": Severity.NOTICE,
    "missing-description": Severity.NOTICE,
    "duplicate-description": Severity.NOTICE,
    "noindex": Severity.NOTICE,
    "competing-pages": Severity.NOTICE,
    "missing-link": Severity.NOTICE,
    "thin-page": Severity.NOTICE,
}
"""Each check with its severity, in the order in which findings are listed."""


class Source(NamedTuple):
    """A page that links to a finding's address, and the text of that link."""

    url: str
    anchor: str = ""


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault. `url` is the address as linked, and `sources` are the pages that link to it."""

    check: str
    url: str
    detail: str
    """What is wrong, in an English sentence."""
    sources: tuple[Source, ...] = ()
    reason: str = ""
    """What the address gave, such as `HTTP 404`."""
    quote: str = ""
    """The site's own words that the finding is about, or a measured value."""
    related: tuple[str, ...] = ()
    """Where redirects lead, in order, or the original of a copy."""
    pages: tuple[str, ...] = ()
    """Every page that has the fault, if the finding is about pages. `url` is the first."""
    new: bool = False
    """Whether the crawl before the last one did not have it. False after a first crawl."""

    @property
    def severity(self) -> Severity:
        """That of its check."""
        return CHECKS[self.check]

    def record(self) -> dict[str, Any]:
        """The finding as JSON has it. `anchors` runs parallel to `from`."""
        return {
            "check": self.check,
            "severity": self.severity.value,
            "url": self.url,
            "detail": self.detail,
            "new": self.new,
            "from": [source.url for source in self.sources],
            "anchors": [source.anchor for source in self.sources],
            "pages": list(self.pages),
        }

    def rows(self) -> list[dict[str, Any]]:
        """The finding as CSV has it: a row for each place to mend, a page or else a link."""
        row = self.record() | {"from": "", "anchor": ""}
        del row["anchors"], row["pages"]
        if len(self.pages) > 1:
            return [row | {"url": url} for url in self.pages]
        sources = self.sources[:1] if self.pages else self.sources
        return [row | {"from": url, "anchor": anchor} for url, anchor in sources] or [row]


COLUMNS = ("check", "severity", "url", "detail", "new", "from", "anchor")
"""Those of `Finding.rows`."""


def listed(urls: Sequence[str]) -> str:
    """The first few URLs, and how many more there are."""
    more = len(urls) - NAMED_IN_DETAIL
    return ", ".join(urls[:NAMED_IN_DETAIL]) + (f" and {more:,} more" if more > 0 else "")
