"""The HTML report as a whole: which template makes which file, and from what."""

import gc
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from keywd_scrapy.analysis.keyword_use import Quote, quotes
from keywd_scrapy.analysis.page_keywords import CountedKeyword
from keywd_scrapy.corpus.annotations import StoredAnnotations
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.folder import OVERVIEW, REPORT
from keywd_scrapy.corpus.site_graph import corpus_graph
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.rendering import Renderer, choose_language
from keywd_scrapy.report import paths
from keywd_scrapy.report.content import Content, Entry
from keywd_scrapy.report.downloads import downloads
from keywd_scrapy.report.drawing import bars, lay_out
from keywd_scrapy.report.publishing import Draft, drafting
from keywd_scrapy.report.scripts import ROWS_PER_SCRIPT, scripts
from keywd_scrapy.text.language import SUPPORTED
from keywd_scrapy.text.matching import Span
from keywd_scrapy.text.names import Name

ROWS_PER_LIST = 200
PLACES_SHOWN = 15
_WORTH_A_NOTICE = 1000  # pages, which take some seconds

_SINGLE_FILES = (
    *("style.css", "report.css", "report.js"),
    *("keywords.html", "trends.html", "audit.html", "advice.html", "skipped.html"),
)

logger = logging.getLogger(__name__)


class Place(NamedTuple):
    """A page that has a leading keyword, or mentions it `tf` times."""

    entry: Entry
    tf: int
    is_keyword: bool


def write_report(
    corpus: Corpus, extractors: Extractors, language: str = "auto", folder: Path | None = None
) -> Path:
    """Write the report into a folder, by default the corpus's, which the caller has claimed.

    Only the files that differ from the last report's are written. Returns the overview's path.
    Raises `KeywdError`, and then leaves the last report as it was.
    """
    renderer = Renderer(choose_language(language, corpus.lang))
    folder = folder or corpus.store.folder
    if len(corpus) >= _WORTH_A_NOTICE:
        logger.info("Writing the report on %s pages", f"{len(corpus):,}")
    with drafting(folder) as draft, _without_collecting():
        content = Content(corpus, extractors)
        _Pages(content, renderer, draft).add_all()
        for name, script in scripts(content):
            draft.add(name, script)
        for name, table in downloads(content):
            draft.add(name, table)
    return folder / OVERVIEW


@contextmanager
def _without_collecting() -> Iterator[None]:
    """The analyses make many small objects, which the collector would scan in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Pages:
    """Adds the HTML pages to a draft.

    The many pages about documents and keywords get no `content`. What they are given is all that
    they depend on, so they need rendering only when that has changed.
    """

    def __init__(self, content: Content, renderer: Renderer, draft: Draft) -> None:
        self._content, self._renderer, self._draft = content, renderer, draft
        frame = {"is_crawled": content.is_crawled, "selection": content.corpus.selection.query}
        renderer.share(paths=paths, bars=bars, supported=SUPPORTED, **frame)
        renderer.share(rows_per_script=ROWS_PER_SCRIPT)
        rules = version("keywd"), content.corpus.store.get("tokenizer")
        self._made_with = paths.file_id(renderer.fingerprint(), repr([*rules, frame]))
        self._name_files = {(name.name, name.detail): name.file for name in content.names}

    def add_all(self) -> None:
        content = self._content
        self._add_overview()
        optional = ["changes.html"] * content.is_crawled + ["sites.html"] * bool(content.sites)
        for name in [*_SINGLE_FILES, *optional]:
            self._add(name, name)
        for group in content.groups:
            self._add(group.file, "group.html", group=group)
        for keyword in content.leading.values():
            self._add_keyword(keyword)
        annotations = StoredAnnotations(content.corpus.store)
        for page, entry in enumerate(content.entries):
            self._add_document(page, annotations.names_of(entry.text_digest))

    def _add(self, name: str, template: str, **context: object) -> None:
        self._draft.add(name, self._renderer.render(template, content=self._content, **context))

    def _add_overview(self) -> None:
        content, order = self._content, self._content.by_title
        lists = [order[at : at + ROWS_PER_LIST] for at in range(0, len(order), ROWS_PER_LIST)]
        graph = corpus_graph(content.corpus, lambda page: content.terms(content.numbers[page.url]))
        context = {"graph": graph, "layout": lay_out(graph), "lists": len(lists)}
        self._add(
            OVERVIEW, "overview.html", base=f"{REPORT}/", pages=order[:ROWS_PER_LIST], **context
        )
        self._draft.add("corpus.dot", graph.to_dot())
        for number, pages in enumerate(lists if lists[1:] else (), 1):
            name = paths.list_name(number)
            self._add(name, "list.html", pages=pages, number=number, lists=len(lists))

    def _add_keyword(self, keyword: CountedKeyword) -> None:
        content, key = self._content, keyword.number
        counts, ranks = content.mentions.pages(key), content.keywords.ranks_of(key)
        pages = sorted(
            ranks | counts, key=lambda n: (n not in ranks, ranks.get(n), -counts.get(n, 0), n)
        )
        shown = pages[:PLACES_SHOWN]
        context = {
            "keyword": keyword._replace(number=0),
            "places": [Place(content.entries[n], counts.get(n, 0), n in ranks) for n in shown],
            "more": len(pages) - len(shown),
            "forms": sorted(content.mentions.forms(key).items(), key=lambda f: (-f[1], f[0])),
            "neighbours": [content.leading[other][:2] for other in content.neighbours[key]],
            "periods": content.periods,
            "by_period": content.time_line(keyword),
            "by_crawl": content.by_crawl.get(keyword.key, []),
        }

        def render() -> str:
            quoted = [self._quoted(page, key) for page in shown]
            return self._renderer.render("keyword.html", quoted=quoted, **context)

        self._draft.add_page(paths.keyword_name(keyword.key), (self._made_with, context), render)

    def _quoted(self, page: int, key: int) -> tuple[str, list[Quote]]:
        spans = self._content.mentions.spans(page, [key])[key]
        return _marks(spans), quotes(self._content.text(page), spans)

    def _add_document(self, page: int, names: Iterable[Name]) -> None:
        content = self._content
        entry, keywords = content.entries[page], content.keywords
        linked = [(name, self._name_files.get((name, kind))) for name, kind, _ in names]
        rows = keywords.rows(page)
        finders = keywords.extractors, keywords.finders[rows].tobytes()
        inputs = self._made_with, tuple(entry), linked, keywords.terms[rows], finders
        self._draft.add_page(entry.file, inputs, partial(self._document, page, linked))

    def _document(self, page: int, names: list[tuple[str, str | None]]) -> str:
        content, keywords = self._content, self._content.keywords
        rows = keywords.rows(page)
        keys, finders = keywords.keys[rows].tolist(), keywords.finders[rows].tolist()
        spans = content.mentions.spans(page, set(keys))
        found_by = Counter(key for key, _ in set(zip(keys, finders, strict=True)))
        tables: list[list[tuple[str, int, str, bool]]] = [[] for _ in keywords.extractors]
        for term, key, finder in zip(keywords.terms[rows], keys, finders, strict=True):
            is_alone = found_by[key] == 1 < len(tables)
            tables[finder].append((term, len(spans[key]), _marks(spans[key]), is_alone))
        return self._renderer.render(
            "document.html",
            entry=content.entries[page],
            text=content.text(page),
            tables=zip(keywords.extractors, tables, strict=True),
            names=names,
        )


def _marks(spans: list[Span]) -> str:
    """Each span's distance from the start of the last one, and its length, parted by dots."""
    starts = [0, *(start for start, _ in spans)]
    return ".".join([f"{a - last}.{b - a}" for last, (a, b) in zip(starts, spans, strict=False)])
