"""Every text that a page has had."""

from collections import defaultdict
from dataclasses import dataclass

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.document import iso_time
from keywd_scrapy.corpus.store.versions import StoredVersion
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.read.page import Page
from keywd_scrapy.read.urls import normalise


@dataclass(frozen=True)
class Version:
    """One title and text of a page. Times are ISO 8601, in UTC."""

    first_seen: str
    last_seen: str
    title: str
    text: str
    shown: bool
    """Whether it is the one that the corpus has."""
    url: str
    """Where it was last seen, which differs from the page's address if that has moved."""
    reason: str
    """Why it was held back, if it is a notice or a stub."""


@dataclass(frozen=True)
class History:
    """What `history` returns: a page's address and its versions, the oldest first."""

    url: str
    versions: list[Version]


def history(corpus: Corpus, url: str) -> History:
    """Every version of the page at a URL, also if it has moved or left the corpus.

    Raises `KeywdError` if the URL has never given a text.
    """
    store = corpus.store
    url = url if store.versions.at(url) else normalise(url) or url
    moves = store.moves()
    url = moves.get(url, url)
    addresses = url, *(old for old, new in moves.items() if new == url)
    stored = [version for address in addresses for version in store.versions.at(address)]
    if not stored:
        raise KeywdError(f"the corpus in {store.folder} has never had a text at {url}")
    return History(url, versions_of(corpus, url, stored))


def versions_of(corpus: Corpus, url: str, stored: list[StoredVersion]) -> list[Version]:
    """The versions among some rows, without the lines that the corpus takes for template."""
    store, shown, template = corpus.store, None, set[str]()

    def wording(page: Page) -> tuple[str, str]:
        own = "\n".join(line for line in page.text.split("\n") if line not in template)
        return page.title, own or page.text

    if (
        (visit := store.visits.get(url))
        and visit.content
        and (text := store.documents.text_at(url))
    ):
        page = store.pages.get(visit.content)
        template.update(set(page.text.split("\n")).difference(text.split("\n")))
        shown = wording(page)
    groups: defaultdict[tuple[str, str], list[StoredVersion]] = defaultdict(list)
    for version in sorted(stored, key=lambda version: version.first_seen):
        groups[wording(store.pages.get(version.content))].append(version)
    return [_merged(rows, *own, own == shown) for own, rows in groups.items()]


def _merged(rows: list[StoredVersion], title: str, text: str, is_shown: bool) -> Version:
    last = max(rows, key=lambda version: version.last_seen)
    times = iso_time(rows[0].first_seen) or "", iso_time(last.last_seen) or ""
    return Version(*times, title, text, is_shown, last.url, last.reason)
