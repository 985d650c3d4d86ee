"""The HTML report as a whole."""

import json
import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from keywd_scrapy.analysis.similar import similar_pages
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.dot import page_graph
from keywd_scrapy.corpus.folder import OVERVIEW, REPORT
from keywd_scrapy.corpus.site_graph import corpus_graph
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.rendering import Renderer, choose_language
from keywd_scrapy.report import paths
from keywd_scrapy.report.cards import Card
from keywd_scrapy.report.downloads import tables, write_csv
from keywd_scrapy.report.drawing import lay_out
from keywd_scrapy.report.profile import Profile
from keywd_scrapy.report.staging import staged
from keywd_scrapy.text.language import SUPPORTED
from keywd_scrapy.text.page import Link

ROWS_PER_LIST = 200
_WORTH_A_NOTICE = 300  # pages, which take some seconds

_SINGLE_FILES = (
    "style.css",
    "report.css",
    "report.js",
    "keywords.html",
    "advice.html",
    "skipped.html",
)

Files = Iterator[tuple[str, str]]
"""Each file's path in the corpus folder, and its text."""

logger = logging.getLogger(__name__)


def write_report(corpus: Corpus, extractors: Extractors, language: str = "auto") -> Path:
    """Write the report into the corpus's folder, which the caller has claimed.

    Returns the overview's path. Raises `KeywdError`, and then leaves the last report as it was.
    """
    renderer = Renderer(choose_language(language, corpus.lang))
    folder = corpus.store.folder
    if len(corpus) >= _WORTH_A_NOTICE:
        logger.info("Writing the report on %s pages", f"{len(corpus):,}")
    with staged(folder) as stage:
        profile = Profile(corpus, extractors)
        for path, text in _Pages(profile, renderer).files():
            (stage / path).write_bytes(text.encode(errors="replace"))
        for name, table in tables(profile).items():
            write_csv(stage / REPORT / f"{name}.csv", table)
    return folder / OVERVIEW


class _Pages:
    """Which template makes which file."""

    def __init__(self, profile: Profile, renderer: Renderer) -> None:
        self._profile = profile
        cards = profile.cards
        starts = range(0, len(cards), ROWS_PER_LIST) if len(cards) > ROWS_PER_LIST else ()
        self._lists = [cards[at : at + ROWS_PER_LIST] for at in starts]
        renderer.share(profile=profile, paths=paths, lay_out=lay_out, supported=SUPPORTED)
        self._render = partial(renderer.render, root="../", lists=len(self._lists))

    def files(self) -> Files:
        yield from self._overview()
        for name in _SINGLE_FILES:
            yield f"{REPORT}/{name}", self._render(name)
        if self._profile.changes:
            yield f"{REPORT}/changes.html", self._render("changes.html")
        for number, cards in enumerate(self._lists, 1):
            yield paths.list_path(number), self._render("list.html", cards=cards, number=number)
        for key, topic in self._profile.leading.items():
            yield paths.keyword_path(key), self._render("keyword.html", topic=topic)
        yield from self._documents()

    def _overview(self) -> Files:
        profile = self._profile
        graph = corpus_graph(profile.corpus, lambda page: profile.by_url[page.url].terms)
        first, rest = profile.cards[:ROWS_PER_LIST], profile.cards[ROWS_PER_LIST:]
        yield OVERVIEW, self._render("overview.html", root="", graph=graph, cards=first)
        yield f"{REPORT}/corpus.dot", graph.to_dot()
        # A script, because a page from file:// may not fetch().
        rows = json.dumps(self._render("rows.html", root="", cards=rest), ensure_ascii=False)
        yield f"{REPORT}/rows.js", f"window.moreRows = {rows};\n"

    def _documents(self) -> Files:
        profile = self._profile
        similar = similar_pages(profile.corpus)
        for document in profile.corpus:
            card = profile.by_url[document.url]
            links = [(link, profile.card_at(link.url)) for link in document.links]
            graph = page_graph(card.url, document.title, card.terms, _navigation_last(links))
            context = {"card": card, "links": links, "similar": similar.get(card.url, [])}
            yield (
                card.path,
                self._render("document.html", document=document, graph=graph, **context),
            )
            yield paths.document_path(card.url, "dot"), graph.to_dot()


def _navigation_last(links: list[tuple[Link, Card | None]]) -> list[Link]:
    """A graph has room for few links, and those that most pages have say least."""
    ordered = sorted(links, key=lambda pair: len(pair[1].linked_from) if pair[1] else 0)
    return [link for link, _ in ordered]
