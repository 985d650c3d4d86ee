"""The HTML pages that show `Content`: which template makes which file, and from what."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from keywd_scrapy.corpus.annotations import StoredAnnotations
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.folder import REPORT
from keywd_scrapy.corpus.site_graph import corpus_graph
from keywd_scrapy.lang.matching import Span
from keywd_scrapy.lang.names import Name
from keywd_scrapy.questions.keyword_use import Quote, quotes
from keywd_scrapy.questions.page_keywords import CountedKeyword
from keywd_scrapy.questions.versions import Version, versions_of
from keywd_scrapy.rendering import Renderer
from keywd_scrapy.report import paths
from keywd_scrapy.report.content import Content
from keywd_scrapy.report.drawing import lay_out
from keywd_scrapy.report.entries import Entry
from keywd_scrapy.report.publishing import Draft

ROWS_PER_LIST = 200
PLACES_SHOWN = 15


class Place(NamedTuple):
    """A page that has a leading keyword, or mentions it `tf` times."""

    entry: Entry
    tf: int
    is_keyword: bool


class ContentPages:
    """Adds pages to a draft.

    The many pages about documents and keywords get no `content`. What they are given is all that
    they depend on, so they need rendering only when that has changed.
    """

    def __init__(self, content: Content, renderer: Renderer, draft: Draft, made_with: str) -> None:
        """`made_with` changes with all that every page depends on, such as the templates."""
        self._made_with = made_with
        self._content, self._renderer, self._draft = content, renderer, draft
        self._name_files = {(name.name, name.detail): name.file for name in content.names}
        self._edited = content.corpus.store.versions.urls(least=2)

    def profile(self) -> dict[str, str]:
        """The content's pieces of the overview. The files that belong to them are added."""
        content, order = self._content, self._content.by_title
        lists = [order[at : at + ROWS_PER_LIST] for at in range(0, len(order), ROWS_PER_LIST)]
        for number, pages in enumerate(lists if lists[1:] else (), 1):
            name = paths.list_name(number)
            self._add(name, "list.html", pages=pages, number=number, lists=len(lists))
        graph = corpus_graph(content.corpus, lambda page: content.terms(content.numbers[page.url]))
        self._draft.add("corpus.dot", graph.to_dot())
        return self._renderer.pieces(
            "profile.html",
            content=content,
            base=f"{REPORT}/",
            pages=order[:ROWS_PER_LIST],
            lists=len(lists),
            graph=graph,
            layout=lay_out(graph),
        )

    def add_others(self) -> None:
        """Add every page but the overview."""
        content = self._content
        for name in ["keywords.html", "trends.html", *["sites.html"] * bool(content.sites)]:
            self._add(name, name)
        for found in content.all_trends if content.periods[1:] else ():
            self._add(content.trends_name(found.period), "trends.html", chosen=found)
        for group in content.groups:
            self._add(group.file, "group.html", group=group)
        for keyword in content.leading.values():
            self._add_keyword(keyword)
        annotations = StoredAnnotations(content.corpus.store)
        for page, entry in enumerate(content.entries):
            self._add_document(page, annotations.names_of(entry.text_digest))

    def _add(self, name: str, template: str, **context: object) -> None:
        self._draft.add(name, self._renderer.render(template, content=self._content, **context))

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
        versions = entry.url in self._edited and version_keys(content.corpus, entry.url)
        inputs = self._made_with, tuple(entry), linked, keywords.terms[rows], finders, versions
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
            versions=self._versions(content.entries[page].url),
        )

    def _versions(self, url: str) -> list[Version]:
        corpus = self._content.corpus
        return (
            versions_of(corpus, url, corpus.store.versions.at(url)) if url in self._edited else []
        )


def version_keys(corpus: Corpus, url: str) -> list[tuple[str, float, str]]:
    """What a document's page shows of its versions. When one was last seen changes every crawl."""
    return [(v.content, v.first_seen, v.reason) for v in corpus.store.versions.at(url)]


def _marks(spans: list[Span]) -> str:
    """Each span's distance from the start of the last one, and its length, parted by dots."""
    starts = [0, *(start for start, _ in spans)]
    return ".".join([f"{a - last}.{b - a}" for last, (a, b) in zip(starts, spans, strict=False)])
