"""The digest in the report of a corpus of feeds. A refresh of a large one renews nothing else."""

import logging
import re
from typing import NamedTuple

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.folder import OVERVIEW, REPORT, replacing
from keywd_scrapy.errors import UsageError
from keywd_scrapy.questions.digest import digest
from keywd_scrapy.questions.digest.articles import DAY
from keywd_scrapy.questions.digest.outline import MAX_ITEMS, Outline
from keywd_scrapy.questions.digest.watch import read_watch_list
from keywd_scrapy.rendering import Renderer

PAGE = "digest.html"
LARGE_ARCHIVE, MAX_GROWTH, MAX_AGE = 2000, 1.25, 7 * DAY
"""From so many documents on, the rest of the report waits until it has grown or aged so much."""

_ON_OVERVIEW = 5  # items under each heading
_CARD = re.compile(r"<!--digest (\w+) (\d+) (\d+)-->.*<!--/digest-->", re.DOTALL)

logger = logging.getLogger(__name__)


class Edition(NamedTuple):
    """A whole report: the digest of its templates and rules, its documents, its crawl's start."""

    made_with: str
    size: int
    moment: int


def edition_of(corpus: Corpus, made_with: str) -> Edition:
    """That of a report which is written now."""
    crawls = corpus.store.crawls.in_effect(1)
    return Edition(made_with, len(corpus), int(crawls[0].started) if crawls else 0)


def render_digest(
    corpus: Corpus, renderer: Renderer, edition: Edition, lags: bool = False
) -> tuple[str, str]:
    """Its page, and its card for the overview. A slip in the watch list must not fail a crawl."""
    try:
        watch = read_watch_list()
    except UsageError as error:
        logger.warning("The report's digest watches nothing: %s", error)
        watch = {}
    found = digest(corpus, watch=watch)
    page = renderer.render(PAGE, outline=Outline(found, renderer, MAX_ITEMS))
    context = {"outline": Outline(found, renderer, _ON_OVERVIEW), "edition": edition, "lags": lags}
    return page, renderer.render("digest-card.html", base=f"{REPORT}/", **context)


def renew_digest(corpus: Corpus, renderer: Renderer, now: Edition) -> bool:
    """Replace the digest alone, if the rest of the last report may wait. Returns whether it may."""
    overview, page = corpus.store.folder / OVERVIEW, corpus.store.folder / REPORT / PAGE
    text = overview.read_text("utf-8", "replace") if overview.is_file() and page.is_file() else ""
    if not (card := _CARD.search(text)):
        return False
    last = Edition(card[1], int(card[2]), int(card[3]))
    is_recent = (
        last.size <= now.size < MAX_GROWTH * last.size and now.moment < last.moment + MAX_AGE
    )
    if not (is_recent and last.size >= LARGE_ARCHIVE and last.made_with == now.made_with):
        return False
    whole, own = render_digest(corpus, renderer, last, lags=True)
    for path, content in (page, whole), (overview, text[: card.start()] + own + text[card.end() :]):
        with replacing(path) as file:
            file.write(content.encode(errors="replace"))
    return True
