"""One record, line or file of the input, on its way from its source to the store."""

from collections import Counter
from typing import Any, NamedTuple, Self

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.read.page import Page
from keywd_scrapy.terminal import counted

MAX_RECORD_BYTES = 32 * 2**20
"""The most that one record, line or file may hold, unpacked."""

# The reasons that only an ingest has.
TOO_LARGE = f"larger than {MAX_RECORD_BYTES >> 20} MiB"
OTHER_DOMAIN = "domain not chosen by --tld"
OTHER_LANGUAGE = "language not chosen by --lang"
SUPERSEDED = "another capture of the same URL"
REVISIT = "revisit of no page in the input"

# The content types of bodies that hold a page, but that no reader takes as they are.
HTTP_MESSAGE = "application/http"
JSON_LINE = "application/jsonl"
WET_TEXT = "text/x-wet"

OFFSET = ", offset "
"""It stands between an archive's name and a record's offset."""


class Capture(NamedTuple):
    """A visit and its page. A source gives the page as received, and a worker reads it."""

    visit: Visit
    """Without a URL it is only counted."""
    page: Page | None = None
    place: str = ""
    """The file, with the offset or line. Once read, only a capture with a fault has it."""
    keys: tuple[str, ...] = ()
    """What a revisit record may call it. For a revisit, what it refers to, the surest first."""
    aliases: tuple[str, ...] = ()
    """Other URLs that lead to the page."""
    warning: str = ""
    """What is wrong with a page that is kept all the same, or what to do about a skip."""
    packed: dict[str, Any] | None = None
    """The page as the store takes it, once it has been read."""
    month_first: bool | None = None
    """How a row's or a line's file spells its dates, if that is known."""

    @classmethod
    def skipped(cls, reason: str, place: str = "") -> Self:
        """Something that is no page and has no URL."""
        return cls(Visit("", Outcome.SKIPPED, reason), place=place)

    @property
    def visits(self) -> list[Visit]:
        """Its visit, and a redirect for each alias. A real capture of the alias beats that."""
        own = self.visit
        redirect = Visit("", Outcome.REDIRECT, target=own.url, checksum=own.checksum)
        return [own, *(redirect._replace(url=url) for url in self.aliases)] if own.url else []

    @property
    def reason(self) -> str:
        """Why it is no page, for a summary."""
        return self.visit.reason or "redirect"

    @property
    def fault(self) -> str:
        """The line that names a capture without a page."""
        return f"{self.place}: {self.reason}; {self.warning or 'skipped'}"

    @property
    def is_archived(self) -> bool:
        """Whether it is a record of an archive. Ask before it is read."""
        return self.place.rpartition(OFFSET)[2].isdecimal()

    @property
    def has_failed(self) -> bool:
        """Whether reading it again may give more. That is not so of an archived 503."""
        return self.visit.outcome is Outcome.FAILED and self.visit.status is None

    def without_page(self, reason: str, outcome: Outcome = Outcome.SKIPPED) -> Self:
        """This capture, once it has turned out to be no page."""
        visit = self.visit._replace(outcome=outcome, reason=reason)
        return self._replace(visit=visit, page=None, keys=())


def listed(counts: Counter[str]) -> str:
    """Reasons with their counts, the commonest first."""
    told = ", ".join(f"{count:,} × {reason}" for reason, count in counts.most_common())
    return told + pdf_hint(counts[reasons.PDF])


def pdf_hint(count: int) -> str:
    """The sentence to put after the reasons if PDF files were left out, with its full stops."""
    return f". With --pdf, {counted(count, 'PDF file')} would be read." if count else ""


def revisited(original: Visit, revisit: Visit) -> Visit:
    """What a revisit record stands for: the page that it refers to, at its own URL and time."""
    return original._replace(url=revisit.url, fetched=revisit.fetched, as_of=None)
