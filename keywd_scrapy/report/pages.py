"""The HTML pages that show `Content`: which template makes which file, and from what."""

from functools import cache
from html import escape
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from keywd_scrapy.arrays import Numbers
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.folder import REPORT
from keywd_scrapy.corpus.site_graph import corpus_graph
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
_PAGES_AT_ONCE = 500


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
        self._escaped = cache(escape)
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
        changed = [page for page in range(len(content.entries)) if not self._keeps_document(page)]
        for at in range(0, len(changed), _PAGES_AT_ONCE):
            self._add_documents(changed[at : at + _PAGES_AT_ONCE])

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
        name = paths.keyword_name(keyword.key)
        if not self._draft.keeps(name, (self._made_with, context)):
            self._draft.add(
                name,
                self._renderer.render("keyword.html", quoted=self._quoted(key, shown), **context),
            )

    def _quoted(self, key: int, pages: list[int]) -> list[tuple[str, list[Quote]]]:
        content = self._content
        found = content.mentions.all_spans(np.full(len(pages), key), np.array(pages, np.int64))
        spans = zip(found[1].tolist(), found[2].tolist(), strict=True)
        return [
            (marks, quotes(content.text(page), list(islice(spans, tf))))
            for page, tf, marks in zip(pages, found[0].tolist(), _marks(*found), strict=True)
        ]

    def _keeps_document(self, page: int) -> bool:
        content = self._content
        entry, keywords = content.entries[page], content.keywords
        terms = [keywords.terms_of(page, finder) for finder in range(len(keywords.extractors))]
        versions = entry.url in self._edited and version_keys(content.corpus, entry.url)
        shown = tuple(entry), self._names(entry), keywords.extractors, terms, versions
        return self._draft.keeps(entry.file, (self._made_with, shown))

    def _add_documents(self, pages: list[int]) -> None:
        content, keywords = self._content, self._content.keywords
        rows = np.flatnonzero(np.isin(keywords.pages, pages))
        cells = iter(self._keyword_rows(rows))
        for page in pages:
            entry = content.entries[page]
            sizes = (len(keywords.terms_of(page, n)) for n in range(len(keywords.extractors)))
            tables = [Markup("".join(islice(cells, size))) for size in sizes]
            html = self._renderer.render(
                "document.html",
                entry=entry,
                text=content.text(page),
                tables=zip(keywords.extractors, tables, strict=True),
                names=self._names(entry),
                versions=self._versions(entry.url),
            )
            self._draft.add(entry.file, html)

    def _keyword_rows(self, rows: Numbers) -> list[str]:
        """As HTML. Made by a template, they would take longer than all else in the report."""
        keywords = self._content.keywords
        found = self._content.mentions.all_spans(keywords.keys[rows], keywords.pages[rows])
        terms = map(self._escaped, map(keywords.terms.__getitem__, rows.tolist()))
        columns = keywords.is_alone[rows].tolist(), _marks(*found), terms, found[0].tolist()
        return [
            f'<tr><td{" class=alone" * is_alone}><a data-at="{marks}">{term}</a><td>{tf}'
            for is_alone, marks, term, tf in zip(*columns, strict=True)
        ]

    def _names(self, entry: Entry) -> list[tuple[str, str | None]]:
        names = self._content.corpus.annotations.names_of(entry.text_digest)
        return [(name, self._name_files.get((name, kind))) for name, kind, _ in names]

    def _versions(self, url: str) -> list[Version]:
        corpus = self._content.corpus
        return (
            versions_of(corpus, url, corpus.store.versions.at(url)) if url in self._edited else []
        )


def version_keys(corpus: Corpus, url: str) -> list[tuple[str, float, str]]:
    """What a document's page shows of its versions. When one was last seen changes every crawl."""
    return [(v.content, v.first_seen, v.reason) for v in corpus.store.versions.at(url)]


def _marks(sizes: Numbers, starts: Numbers, ends: Numbers) -> list[str]:
    """For each so many spans: the distance from the last one's start and the length, with dots."""
    bounds = np.append(0, np.cumsum(sizes))
    steps = np.diff(starts, prepend=0)
    steps[bounds[:-1][sizes > 0]] = starts[bounds[:-1][sizes > 0]]
    numbers = list(map(str, np.column_stack([steps, ends - starts]).ravel().tolist()))
    return [".".join(numbers[start:stop]) for start, stop in pairwise((2 * bounds).tolist())]
