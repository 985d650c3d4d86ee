"""Answers to queries, from any back end."""

import re
from collections.abc import Mapping
from functools import partial

from keywd_scrapy.corpus.query import DATE_FILTERS, Filter, Query, parse, scope, scopes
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
from keywd_scrapy.search.backend import (
    AllOf,
    Backend,
    Condition,
    Found,
    Published,
    SearchPlan,
    ShownPage,
)
from keywd_scrapy.search.plan import NOTHING, Planner
from keywd_scrapy.search.snippets import Marked, MarkedPage, Marker
from keywd_scrapy.search.spelling import Speller
from keywd_scrapy.search.suggestions import Suggester

_COMMAND = re.compile(r"(?<!\S)([^\w\s]*\w\S*(?: [^\w\s-]+)?)((?: --?\w\S*)+)")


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
        marker, hits = Marker(query), partial(self._hits_of_words, query.parsed)
        return Answer(
            found.total,
            [_result(record, score, marker, query.parsed) for record, score in found.hits],
            self._speller.corrected(clean(text), query.text, hits, found=bool(found.total)),
            self._exclusions(query, rank, found.total),
            self._undated(query, rank),
            self._facets(query, rank, found, chosen),
        )

    def urls(self, text: str, rank: Rank = "bm25", page: int = 1) -> list[str]:
        """The URLs of `search`, for less work."""
        query = self._analyse(text)
        marker = Marker(query)
        return [
            _result(record, score, marker, query.parsed).url if record.copies else record.url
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
        return self._analyser.analyse(self._with_commands(_parse(text, chosen), clean(text)))

    def _find(self, query: AnalysedQuery, rank: Rank, page: int) -> Found:
        return self.backend.find(self._planner.plan(query, rank), (page - 1) * PAGE_SIZE, PAGE_SIZE)

    def _with_commands(self, query: Query, text: str) -> Query:
        """The query with `tar -xzf` as a phrase and not an exclusion, if a page has it so."""
        for name, options in _COMMAND.findall(text):
            own = options.split()
            for count in range(len(own), 0, -1) if name.split()[0] in query.words else ():
                taken = [*name.split(), *own[:count]]
                term = self._analyser.phrase(command := " ".join(taken))
                if term and self.backend.count([self._planner.having(term)])[0]:
                    query = query._replace(
                        words=tuple(word for word in query.words if word not in taken),
                        phrases=(*query.phrases, command),
                        exclusions=tuple(x for x in query.exclusions if f"-{x}" not in taken),
                    )
                    break
        return query

    def _condition(self, query: AnalysedQuery, rank: Rank, parsed: Query) -> Condition:
        """The condition of a query with other exclusions or filters."""
        return self._planner.condition(query._replace(parsed=parsed), every_word=rank == "pagerank")

    def _hits_of_words(self, query: Query, words: list[str]) -> list[int]:
        filters = self._planner.passing(query.filter_groups())
        terms = (self._planner.having(self._analyser.word(word)) for word in words)
        return self.backend.count([AllOf((term, filters)) for term in terms])

    def _exclusions(self, query: AnalysedQuery, rank: Rank, total: int) -> list[Exclusion]:
        terms = [*dict.fromkeys(query.parsed.exclusions)]
        others = (tuple(other for other in terms if other != term) for term in terms)
        queries = (query.parsed._replace(exclusions=own) for own in others)
        counts = self.backend.count([self._condition(query, rank, own) for own in queries])
        return [Exclusion(term, count - total) for term, count in zip(terms, counts, strict=True)]

    def _undated(self, query: AnalysedQuery, rank: Rank) -> int:
        filters = query.parsed.filters
        others = tuple(one for one in filters if one.excludes or one.name not in DATE_FILTERS)
        if others == filters:
            return 0
        return self.backend.count([AllOf((self._within(query, rank, others),), (Published(),))])[0]

    def _within(self, query: AnalysedQuery, rank: Rank, filters: tuple[Filter, ...]) -> Condition:
        """The condition of a query with only some of its filters, which may be none at all."""
        parsed = query.parsed._replace(filters=filters)
        condition = self._condition(query, rank, parsed)
        is_open = condition == NOTHING and not query.text
        return self._planner.passing(parsed.filter_groups()) if is_open else condition

    def _facets(
        self, query: AnalysedQuery, rank: Rank, found: Found, chosen: Choices
    ) -> dict[str, list[FacetValue]]:
        """A facet in which a value is chosen counts the hits that each other choice would give."""
        counts = dict.fromkeys(self.backend.facts.facets, found.facets)
        for choice in _filters(chosen):
            others = tuple(one for one in query.parsed.filters if one != choice)
            plan = SearchPlan(self._within(query, rank, others))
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
    return query._replace(filters=(*query.filters, *_filters(chosen)))


def _filters(chosen: Choices) -> list[Filter]:
    values = ((name, clean(value)) for name, value in chosen)
    return [Filter(name, scope(value) if name == "site" else value) for name, value in values]


def _result(record: ShownPage, score: float, marker: Marker, query: Query) -> Result:
    page = MarkedPage(marker, record.text, record.lang)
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
    sites = {one.value for one in query.filters if one.name == "site" and not one.excludes}

    def fit(copy: tuple[str, Marked]) -> tuple[bool, int]:
        url, title = copy
        is_on_site = bool(sites) and not sites.isdisjoint(scopes(url, None))
        return is_on_site, title.terms

    own = record.url, page.title()
    return max([own, *zip(record.copies, page.labels(), strict=False)], key=fit)


def _with_label(snippet: Marked, page: MarkedPage) -> Marked:
    """A snippet that begins with the link text by which the page was found, if it was."""
    for label in page.labels():
        if label.marks:
            return Marked(
                f"[{label.text}] {snippet.text}", [(a + 1, b + 1) for a, b in label.marks]
            )
    return snippet
