"""The checks by name, and what they find."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from keywd_scrapy.questions.audit.referrers import Sources

NAMED_IN_DETAIL = 5
"""A detail names so many other pages, and counts the rest."""


class Severity(StrEnum):
    """How much a finding matters."""

    ERROR = "error"
    """A visitor or a search engine does not get what the site points to."""
    WARNING = "warning"
    NOTICE = "notice"
    """It may well be meant."""


WORDING = tomllib.loads(Path(__file__).with_name("checks.toml").read_text(encoding="utf-8"))
CHECKS = {check: Severity(entry["severity"]) for check, entry in WORDING.items()}
"""Each check with its severity, in the order in which findings are listed."""
ADVICE = ("competing-pages", "missing-link")
TRIFLE = "trifle"
"""The cause of a finding that is worth no task."""
NO_SOURCES = Sources.of({})


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault. `url` is the address as linked, and `sources` are the pages that link to it."""

    check: str
    url: str
    detail: str
    """What is wrong, in an English sentence."""
    sources: Sources = NO_SOURCES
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
    cause: str = ""
    """Which of its check's tasks it belongs to, such as `template`. @private"""
    excess: int = 0
    """By how much it passes its check's limit, where that can be measured. @private"""

    @property
    def touched(self) -> Sequence[str]:
        """The pages that have the fault, or that hold the link which has it."""
        linking = () if self.check == "bad-sitemap-entry" else self.pages or self.sources.urls
        has_moved = self.check in ("missing-redirect", "temporary-redirect")
        return linking or (self.related if has_moved else [self.url])

    @property
    def severity(self) -> Severity:
        """That of its check."""
        return CHECKS[self.check]

    def record(self) -> dict[str, Any]:
        """The finding as JSON has it. `anchors` runs parallel to `from`."""
        return self._head() | {
            "from": list(self.sources.urls),
            "anchors": [source.anchor for source in self.sources[:]],
            "pages": list(self.pages),
        }

    def rows(self) -> list[dict[str, Any]]:
        """The finding as CSV has it: a row for each place to mend, a page or else a link."""
        row = self._head() | {"from": "", "anchor": ""}
        if len(self.pages) > 1:
            return [row | {"url": url} for url in self.pages]
        sources = self.sources[:1] if self.pages else self.sources[:]
        return [row | {"from": url, "anchor": anchor} for url, anchor in sources] or [row]

    def _head(self) -> dict[str, Any]:
        values = self.check, self.severity.value, self.url, self.detail, self.new
        return dict(zip(COLUMNS, values, strict=False))


COLUMNS = ("check", "severity", "url", "detail", "new", "from", "anchor")
"""Those of `Finding.rows`."""


def shortest_first(urls: Iterable[str]) -> tuple[str, ...]:
    """The order of a finding's pages."""
    return tuple(sorted(urls, key=lambda url: (len(url), url)))


def listed(urls: Sequence[str]) -> str:
    """The first few URLs, and how many more there are."""
    more = len(urls) - NAMED_IN_DETAIL
    return ", ".join(urls[:NAMED_IN_DETAIL]) + (f" and {more:,} more" if more > 0 else "")
