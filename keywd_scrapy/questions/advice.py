"""Pages that compete, and links to add. Both rest on a page's subject.

A subject is the part of a title from its first to its last term that the page's text uses too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, permutations
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from keywd_scrapy.corpus.arrays import ranges
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.matcher import Matches, find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.lang.lexicon import zipf
from keywd_scrapy.questions.quoting import Sentence, sentence_at
from keywd_scrapy.questions.term_counts import TermCounts
from keywd_scrapy.read.page import Kind

MIN_WORDS = 40
MIN_USES = 3
"""A text uses a term of its subject so often, and half as often as its most frequent term."""
MAX_RIVALS = 4
"""More pages on one subject are a series."""
EVERYDAY = 3.5
"""A single word is no name if its Zipf frequency in general language is higher."""
MAX_MENTIONS = 10
"""A subject that more pages name is the site's daily vocabulary."""
LINKS_PER_PAGE = 3


class Rivalry(NamedTuple):
    """Pages on one subject, the highest PageRank first."""

    term: str
    urls: tuple[str, ...]


class MissingLink(NamedTuple):
    """`source` names the subject of `target` `tf` times. `match` is where the link belongs."""

    source: str
    target: str
    term: str
    tf: int
    before: str
    match: str
    after: str

    @property
    def sentence(self) -> str:
        """The sentence that is to hold the link."""
        return self.before + self.match + self.after


class Advice(NamedTuple):
    """Competing pages and links to add. Each list has the best advice first."""

    rivalries: list[Rivalry]
    missing_links: list[MissingLink]


class Subject(NamedTuple):
    """What a page is about. `keys` are those of its terms, and of any number after them."""

    page: int
    term: str
    keys: frozenset[int]
    words: int


def advise(corpus: Corpus) -> Advice:
    """The advice within each site and language of a corpus."""
    if len(corpus) < 2:
        return Advice([], [])
    adviser = _Adviser(corpus)
    return Advice(adviser.rivalries(), adviser.missing_links())


class _Adviser:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._rows = corpus, list(corpus.rows().values())
        self._positions = corpus.positions(titles=True)
        self._scopes = [(row["site"], row["lang"]) for row in self._rows]
        subjects = _subjects(self._positions, TermCounts(self._positions))
        self._subjects = [subject for subject in subjects if self._is_article(subject.page)]

    def rivalries(self) -> list[Rivalry]:
        """Pages compete if they have the same subject, and none links to another."""
        groups = defaultdict(list)
        for subject in self._subjects:
            groups[self._scopes[subject.page], subject.keys].append(subject)
        found = []
        for group in (group for group in groups.values() if 1 < len(group) <= MAX_RIVALS):
            if not any(self._links(one.page, other.page) for one, other in permutations(group, 2)):
                group.sort(
                    key=lambda s: (-round(self._rows[s.page]["pagerank"], 12), self._url(s.page))
                )
                found.append(Rivalry(group[0].term, tuple(self._url(s.page) for s in group)))
        return sorted(found, key=lambda rivalry: (-len(rivalry.urls), rivalry))

    def missing_links(self) -> list[MissingLink]:
        """A sentence spells what is the subject of one title alone, and its page has no link."""
        named = [s for s in self._subjects if s.words > 1 or self._is_rare(s)]
        terms = [subject.term for subject in named]
        matches = find(self._positions, terms, any_form=False, typed=False)
        counts = matches.page_counts()
        found = [
            link
            for at in np.flatnonzero((counts > 1) & (counts <= 1 + MAX_MENTIONS)).tolist()
            for link in self._links_to(named[at], matches.of(at))
        ]
        return sorted(found, key=lambda link: (-link.tf, -len(link.term), link))

    def _links_to(self, subject: Subject, matches: Matches) -> list[MissingLink]:
        """A sentence that several pages share is a stock phrase."""
        target = subject.page
        if (matches.page[matches.in_title] != target).any():
            return []
        found = []
        for page, count in Counter(matches.page.tolist()).items():
            is_source = self._scopes[page] == self._scopes[target] and self._can_link(page)
            if page != target and is_source and not self._links(page, target, subject.term):
                sentence = _sentence(matches.where(matches.page == page))
                urls = self._url(page), self._url(target)
                found += [MissingLink(*urls, subject.term, count, *sentence)] if sentence else []
        uses = Counter(link.sentence for link in found)
        found = [link for link in found if uses[link.sentence] == 1]
        return sorted(found, key=lambda link: -link.tf)[:LINKS_PER_PAGE]

    def _is_rare(self, subject: Subject) -> bool:
        return zipf(subject.term, self._rows[subject.page]["lang"]) <= EVERYDAY

    def _is_article(self, page: int) -> bool:
        return self._rows[page]["kind"] is not Kind.FRONT

    def _can_link(self, page: int) -> bool:
        return self._is_article(page) and self._rows[page]["media_type"] in (None, "text/html")

    def _links(self, page: int, target: int, term: str = "\0") -> bool:
        """Whether a page links to another, or has made a term the text of some link."""
        wanted, resolve = self._url(target), self._corpus.resolve
        links = self._corpus.store.documents.link_rows(self._url(page))
        return any(resolve(url) == wanted or term in anchor for url, anchor, _ in links)

    def _url(self, page: int) -> str:
        return self._corpus.urls[page]


def _subjects(positions: Positions, terms: TermCounts) -> Iterator[Subject]:
    """Those of the pages that have one."""
    starts, forms = positions.starts[:-1], positions.vocabulary.forms
    at = ranges(starts, positions.text_starts - starts - 1)
    at = at[~positions.is_stop_word[at]]
    pages, keys = positions.documents[at], positions.keys[at]
    columns = pages, at, keys, terms.tf(pages, keys)
    for page, group in groupby(zip(*(c.tolist() for c in columns), strict=True), itemgetter(0)):
        words = [
            (place, key, uses, forms[positions.tokens[place]]) for _, place, key, uses in group
        ]
        used = [(place, key, uses) for place, key, uses, form in words if uses and _is_term(form)]
        is_long = positions.starts[page + 1] - positions.text_starts[page] > MIN_WORDS
        least = max(MIN_USES, terms.of(page)[1].max(initial=0) / 2)
        if is_long and any(uses >= least for _, _, uses in used):
            first, last = used[0][0], used[-1][0]
            numbers = {key for place, key, _, form in words if place > first and not _is_term(form)}
            term = forms[positions.tokens[first]] + positions.spelled(first + 1, last + 1)
            own = frozenset(numbers.union(key for _, key, _ in used))
            yield Subject(page, term, own, last - first + 1)


def _is_term(form: str) -> bool:
    return any(map(str.isalpha, form))


def _sentence(matches: Matches) -> Sentence | None:
    """The first in running text. A page that has the words as a heading covers them itself."""
    goes_on = matches.positions.in_paragraph
    if (~goes_on[matches.first] & ~goes_on[matches.last + 1]).any():
        return None
    whole = np.flatnonzero((matches.before | matches.after) == 0).tolist()
    found = (sentence_at(matches, number) for number in whole)
    return next((sentence for sentence, is_prose in found if is_prose), None)
