"""Answers to queries, from any back end."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain

from keywd_scrapy.corpus.filters import Filter, scope, scopes
from keywd_scrapy.corpus.query import And, Not, Part, Query, Text, parse, with_undated
from keywd_scrapy.errors import UsageError
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.search.analyser import AnalysedQuery, Analyser
from keywd_scrapy.search.answer import (
    MAX_QUERY_LENGTH,
    PAGE_SIZE,
    Answer,
    Choices,
    Exclusion,
    FacetValue,
    Rank,
    Result,
)
from keywd_scrapy.search.backend import AllOf, Backend, Hits, SearchPlan, ShownPage
from keywd_scrapy.search.commands import Commands
from keywd_scrapy.search.plan import Planner
from keywd_scrapy.search.snippets import Marked, MarkedPage, Marker
from keywd_scrapy.search.spelling import Speller
from keywd_scrapy.search.suggestions import Suggester
from keywd_scrapy.search.texts import SectionKind


class Engine:
    """Searches a back end.

    Its methods raise `UsageError` for a query past the limit, or with a filter that is misspelt.
    """

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self._analyser = Analyser(backend)
        self._planner = Planner(backend, self._analyser)
        self._speller = Speller(backend, self._analyser)
        self._facet_terms = backend.facts.facet_terms()

    def search(self, text: str, rank: Rank = "bm25", page: int = 1, chosen: Choices = ()) -> Answer:
        """One page of hits. `chosen` values of facets filter them, and are no part of the text."""
        query = self._analyse(text, chosen)
        found = self._find(query, rank, page)
        marker, required, total = Marker(query), query.required, found.total
        elsewhere = 0 if total else self._total(required.without("lang"))
        return Answer(
            total,
            [_result(record, score, marker, required) for record, score in found.hits],
            None if elsewhere else self._did_you_mean(clean(text), query, chosen, total),
            self._exclusions(required, total),
            self._undated(required, total),
            self._facets(required, found, chosen),
            elsewhere,
        )

    def urls(self, text: str, rank: Rank = "bm25", page: int = 1) -> list[str]:
        """The URLs of `search`, for less work."""
        query = self._analyse(text)
        marker = Marker(query)
        return [
            _result(record, score, marker, query.required).url if record.copies else record.url
            for record, score in self._find(query, rank, page).hits
        ]

    def suggest(self, text: str, chosen: Choices = ()) -> list[str]:
        """Ways to go on with a half-typed query."""
        _check_length(text)
        try:
            query = _parse(text, chosen)
        except UsageError:  # a filter that is not finished yet
            return []
        suggester = Suggester(self.backend, self._analyser, self._planner, query)
        return suggester.suggest(clean(text) + " " * text[-1:].isspace())

    def warm_up(self) -> None:
        """Load the dictionaries now, so that no search of a server waits for them."""
        self._analyser.analyse(parse("Fehlermeldung " + "数据库" * ("zh" in self._analyser.langs)))

    def _analyse(self, text: str, chosen: Choices = ()) -> AnalysedQuery:
        _check_length(text)
        commands = Commands(self.backend, self._analyser, self._planner)
        return self._analyser.analyse(commands.read(_parse(text, chosen)), commands.options)

    def _find(self, query: AnalysedQuery, rank: Rank, page: int) -> Hits:
        return self.backend.find(self._planner.plan(query, rank), (page - 1) * PAGE_SIZE, PAGE_SIZE)

    def _total(self, query: Query) -> int:
        return self.backend.count([self._planner.condition(query)])[0]

    def _did_you_mean(
        self, text: str, query: AnalysedQuery, chosen: Choices, total: int
    ) -> str | None:
        """The query without its typos, or else with a compound's parts, if that has hits."""
        filters = self._planner.filters(query.required)

        def hits(words: list[str]) -> list[int]:
            terms = (self._planner.having(self._analyser.word(word)) for word in words)
            return self.backend.count([AllOf((term, filters)) for term in terms])

        offers = [self._speller.corrected(text, query.text, hits, found=bool(total))]
        if not total and (parts := self._analyser.parts(query.text)):
            offers.append(text.replace(query.text, " AND ".join(parts), 1))
        fitting = (offer for offer in offers if offer and len(offer) <= MAX_QUERY_LENGTH)
        return next(
            (one for one in fitting if self._total(self._analyse(one, chosen).required)), None
        )

    def _exclusions(self, query: Query, total: int) -> list[Exclusion]:
        found = []
        for part in dict.fromkeys(parts := [*_conjuncts(And(query.parts))]):
            if isinstance(part, Not) and isinstance(part.part, Text):
                others = replace(query, parts=tuple(own for own in parts if own != part))
                found.append(Exclusion(part.part.text, self._total(others) - total))
        return found

    def _undated(self, query: Query, total: int) -> int:
        relaxed = replace(query, parts=tuple(map(with_undated, query.parts)))
        return 0 if relaxed == query else self._total(relaxed) - total

    def _facets(self, query: Query, found: Hits, chosen: Choices) -> dict[str, list[FacetValue]]:
        """A facet in which a value is chosen counts the hits that each other choice would give."""
        counts = dict.fromkeys(self.backend.facts.facets, found.facets)
        for choice in _filters(chosen):
            others = And(tuple(part for part in query.parts if part != choice))
            plan = SearchPlan(self._planner.holding(others))
            counts[choice.name] = self.backend.find(plan, 0, 0).facets
        return self._facet_values(counts)

    def _facet_values(self, counts: Mapping[str, Mapping[str, int]]) -> dict[str, list[FacetValue]]:
        facets: dict[str, list[FacetValue]] = {name: [] for name in counts}
        for term, (name, value) in self._facet_terms.items():
            if pages := counts[name].get(term):
                facets[name].append(FacetValue(value.value, value.label, pages))
        return {name: sorted(own, key=lambda value: -value.pages) for name, own in facets.items()}


def _check_length(text: str) -> None:
    if len(text) > MAX_QUERY_LENGTH:
        raise UsageError(f"the query is longer than {MAX_QUERY_LENGTH} characters")


def _parse(text: str, chosen: Choices) -> Query:
    query = parse(text)
    return replace(query, parts=(*query.parts, *_filters(chosen)))


def _conjuncts(part: Part) -> Iterator[Part]:
    """The parts that must all hold."""
    if isinstance(part, And):
        for own in part.parts:
            yield from _conjuncts(own)
    else:
        yield part


def _filters(chosen: Choices) -> list[Filter]:
    values = ((name, clean(value)) for name, value in chosen)
    return [Filter(name, scope(value) if name == "site" else value) for name, value in values]


def _result(record: ShownPage, score: float, marker: Marker, query: Query) -> Result:
    page = MarkedPage(marker, record.text, record.forms, record.lang)
    url, title = _best_copy(record, page, query)
    snippet = page.snippet()
    if not (title.marks or snippet.marks):
        snippet = _with_label(snippet, page)
    return Result(
        url=url,
        title=title.text,
        snippet=snippet.text,
        score=score,
        lang=record.lang,
        title_marks=title.marks,
        snippet_marks=snippet.marks,
        keywords=record.keywords,
        similar=record.similar,
        published=record.published,
        authors=record.authors,
        section=record.section,
    )


def _best_copy(record: ShownPage, page: MarkedPage, query: Query) -> tuple[str, Marked]:
    """The page's URL and title, or a copy's if that is on the site or has the title asked for."""
    sites = query.values("site")

    def fit(copy: tuple[str, Marked]) -> tuple[bool, int]:
        url, title = copy
        is_on_site = bool(sites) and not sites.isdisjoint(scopes(url))
        return is_on_site, title.terms

    own = record.url, page.title()
    return max(
        [own, *zip(record.copies, page.labels(SectionKind.COPY_TITLE), strict=True)], key=fit
    )


def _with_label(snippet: Marked, page: MarkedPage) -> Marked:
    """A snippet that begins with the link text by which the page was found, if it was."""
    for label in chain(page.labels(SectionKind.COPY_TITLE), page.labels(SectionKind.ANCHOR)):
        if label.marks:
            return Marked(
                f"[{label.text}] {snippet.text}", [(a + 1, b + 1) for a, b in label.marks]
            )
    return snippet
