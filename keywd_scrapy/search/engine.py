"""Answers to queries, from any back end."""

import re
from itertools import islice

from keywd_scrapy.errors import UsageError
from keywd_scrapy.search.answer import Answer, Result
from keywd_scrapy.search.backend import Backend, Found, Record
from keywd_scrapy.search.limits import MAX_QUERY_LENGTH, PAGE_SIZE, Rank
from keywd_scrapy.search.plan import plan
from keywd_scrapy.search.query import Query, parse
from keywd_scrapy.search.reading import COMPOUNDING, Reading, language_groups
from keywd_scrapy.search.snippets import Marker
from keywd_scrapy.search.spelling import compound_parts, correction
from keywd_scrapy.search.terms import pieces_of, plain, terms_of, words_of
from keywd_scrapy.text.clean import clean

SUGGESTIONS = 8
MAX_CORRECTIONS = 3


class Engine:
    """Searches a back end. Its methods raise `UsageError` for a query past the limit."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self._groups = language_groups(backend.facts.languages)

    def search(self, text: str, rank: Rank = "bm25", page: int = 1) -> Answer:
        """One page of hits."""
        query = _parse(text)
        readings = self._readings(query)
        found = self.backend.find(plan(readings, rank), rank, (page - 1) * PAGE_SIZE, PAGE_SIZE)
        markers = {lang: marker for marker in map(Marker, readings) for lang in marker.langs}
        results = [_result(record, score, markers[record.lang]) for record, score in found.hits]
        return Answer(found.total, results, self._without_typos(clean(text), query, found.total))

    def urls(self, text: str, rank: Rank = "bm25", page: int = 1) -> list[str]:
        """The URLs of `search`, for less work."""
        found = self._find(_parse(text), rank, (page - 1) * PAGE_SIZE, PAGE_SIZE)
        return [record.url for record, _ in found.hits]

    def suggest(self, text: str) -> list[str]:
        """Ways to go on with a half-typed query: its last two words as a keyword, or its last."""
        _parse(text)
        words = clean(text).split(" ") + [""] * text[-1:].isspace()
        suggestions = []
        for cut in range(max(0, len(words) - 2), len(words)):
            if len(prefix := plain(" ".join(words[cut:]))) > 1 or not prefix.isascii():
                endings = self.backend.completions(prefix, SUGGESTIONS)
                suggestions += [" ".join([*words[:cut], ending.text]) for ending in endings]
        return list(dict.fromkeys(suggestions))[:SUGGESTIONS]

    def _find(self, query: Query, rank: Rank, start: int, count: int) -> Found:
        return self.backend.find(plan(self._readings(query), rank), rank, start, count)

    def _readings(self, query: Query) -> list[Reading]:
        langs = self.backend.facts.languages
        words = words_of(" ".join(query.words), "de") if COMPOUNDING.intersection(langs) else []
        splits = compound_parts((plain(p) for word in words for p in pieces_of(word)), self.backend)
        return [Reading(query, group, splits) for group in self._groups]

    def _without_typos(self, text: str, query: Query, total: int) -> str | None:
        words = dict.fromkeys(re.findall(r"\w+", " ".join(query.words + query.phrases)))
        known = self.backend.spellings([plain(word) for word in words])
        unknown = (
            w for w in words if plain(w) not in known and not terms_of(w, "und").is_stop_word
        )
        corrected = text
        for word in islice(unknown, MAX_CORRECTIONS):
            meant = correction(word, self.backend, try_harder=not total)
            if meant and not self._find(Query((word,), (), (), ()), "pagerank", 0, 0).total:
                corrected = re.sub(rf"(?<![\w:./]){word}\b", meant.replace("\\", r"\\"), corrected)
        return corrected if corrected != text else None


def _parse(text: str) -> Query:
    if len(text) > MAX_QUERY_LENGTH:
        raise UsageError(f"the query is longer than {MAX_QUERY_LENGTH} characters")
    return parse(text)


def _result(record: Record, score: float, marker: Marker) -> Result:
    snippet = marker.snippet(record.text)
    return Result(
        url=record.url,
        title=record.title,
        snippet=snippet.text,
        score=score,
        lang=record.lang,
        title_marks=marker.marks(record.title),
        snippet_marks=snippet.marks,
        keywords=record.keywords,
        similar=record.similar,
    )
