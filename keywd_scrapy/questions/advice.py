"""Pages that compete, and links to add. Both rest on a page's subject.

A subject is the part of a title from its first to its last term that the page's text uses too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress, count, pairwise, permutations
from typing import NamedTuple

import numpy as np

from keywd_scrapy.arrays import Multimap, Numbers, sorting_order
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.matcher import Matches, find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.lang.lexicon import zipf
from keywd_scrapy.questions.quoting import Sentence, sentence_at
from keywd_scrapy.read.page import Kind

MIN_TERMS = 15
"""A text with fewer, counting each use, has no subject."""
MIN_USES = 3
"""A text uses a term of its subject so often, and half as often as its most frequent term."""
MAX_RIVALS = 4
"""More pages on one subject are a series."""
EVERYDAY = 3.5
"""A single word is no name if its Zipf frequency in general language is higher."""
MAX_MENTIONS = 10
"""A subject that more pages name is the site's daily vocabulary."""
MAX_DF = 100
"""So is one whose rarest term stands on more pages."""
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
    """What a page is about. `_Counts` numbers the `terms`, which `figures` may follow."""

    page: int
    term: str
    terms: tuple[int, ...]
    figures: frozenset[str]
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
        self._texts = [row["text_digest"] for row in self._rows]
        self._scopes = [(row["site"], row["lang"]) for row in self._rows]
        self._titles = Positions.of_titles(corpus.vocabulary, self._texts)
        self._counts = _Counts(corpus, self._titles)
        subjects = _subjects(self._titles, self._counts)
        self._subjects = [subject for subject in subjects if self._is_article(subject.page)]

    def rivalries(self) -> list[Rivalry]:
        """Pages compete if they have the same subject, and none links to another."""
        groups = defaultdict(list)
        for subject in self._subjects:
            groups[self._scopes[subject.page], frozenset(subject.terms), subject.figures].append(
                subject
            )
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
        named, pages = self._counts.shared(named)
        texts = Positions(self._corpus.vocabulary, [self._texts[page] for page in pages])
        terms = [subject.term for subject in named]
        matches, titled = (
            find(p, terms, any_form=False, typed=False) for p in (texts, self._titles)
        )
        is_rare = (matches.page_counts() <= 1 + MAX_MENTIONS) & (titled.page_counts() <= 1)
        found = [
            link
            for at in np.flatnonzero(is_rare).tolist()
            for link in self._links_to(named[at], matches.of(at), pages)
        ]
        return sorted(found, key=lambda link: (-link.tf, -len(link.term), link))

    def _links_to(self, subject: Subject, matches: Matches, pages: list[int]) -> list[MissingLink]:
        """The matches are in the texts of `pages`. A sentence that they share is a stock phrase."""
        target, found = subject.page, []
        for place, tf in Counter(matches.page.tolist()).items():
            page = pages[place]
            is_source = self._scopes[page] == self._scopes[target] and self._can_link(page)
            if page != target and is_source and not self._links(page, target, subject.term):
                sentence = _sentence(matches.where(matches.page == place))
                urls = self._url(page), self._url(target)
                found += [MissingLink(*urls, subject.term, tf, *sentence)] if sentence else []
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


class _Counts:
    """How often each text has the terms of any title, which are numbered as in the index."""

    def __init__(self, corpus: Corpus, titles: Positions) -> None:
        starts, terms, counts, keys = corpus.term_matrix()
        numbers, own = dict(zip(keys, count())), titles.keys
        by_key = [numbers.get(key or " ", len(keys)) for key in titles.vocabulary.key_numbers]
        self.in_titles: Numbers = np.where(titles.is_stop_word, len(keys), np.array(by_key)[own])
        """The term at each position of the titles. One number stands for none."""
        is_wanted = np.bincount(self.in_titles, minlength=len(keys)) > 0
        cells = np.flatnonzero(is_wanted[terms])
        pages = np.repeat(np.arange(len(corpus), dtype=np.int32), np.diff(starts))[cells]
        order = sorting_order(codes := terms[cells].astype(np.int64) * len(corpus) + pages)
        self._size, self._pages = len(corpus), pages[order]
        self._codes = np.append(codes[order], (len(keys) + 1) * len(corpus))
        self._counts = np.append(counts[cells[order]], 0)
        self._by_term = Multimap(terms[cells[order]], len(keys) + 1)
        padded, is_filled = np.append(counts, 0), np.diff(starts) > 0
        self.highest = (np.maximum.reduceat(padded, starts[:-1]) * is_filled).tolist()
        self.totals = (np.add.reduceat(padded, starts[:-1]) * is_filled).tolist()
        """These two are of all terms of each text."""

    def tf(self, pages: Numbers, terms: Numbers) -> Numbers:
        """How often each text has the term beside it."""
        places = np.searchsorted(self._codes, wanted := terms.astype(np.int64) * self._size + pages)
        return np.where(self._codes[places] == wanted, self._counts[places], 0)

    def shared(self, subjects: list[Subject]) -> tuple[list[Subject], list[int]]:
        """The subjects whose terms all stand on another page too, and the pages that have them."""
        df = self._by_term.counts.tolist()
        # A title's first word may have another key in a text, for its capital letter.
        rows = [sorted(s.terms[1:] or s.terms, key=df.__getitem__) for s in subjects]
        kept = np.array([n for n, row in enumerate(rows) if 1 < df[row[0]] <= MAX_DF], np.intp)
        places, cells = self._by_term.join(np.array([rows[n][0] for n in kept], np.intp))
        owners, pages = kept[places], self._pages[cells]
        for place in range(1, max(map(len, rows), default=0)):
            terms = np.array([row[min(place, len(row) - 1)] for row in rows])
            has_term = self.tf(pages, terms[owners]) > 0
            owners, pages = owners[has_term], pages[has_term]
        is_shared = np.bincount(owners, minlength=len(subjects)) > 1
        return list(compress(subjects, is_shared)), np.unique(pages[is_shared[owners]]).tolist()


def _subjects(titles: Positions, counts: _Counts) -> Iterator[Subject]:
    """Those of the pages that have one."""
    forms, tokens = titles.vocabulary.forms, titles.tokens.tolist()
    terms, uses = counts.in_titles.tolist(), counts.tf(titles.documents, counts.in_titles).tolist()
    for page, (start, stop) in enumerate(pairwise(titles.starts.tolist())):
        used = [at for at in range(start, stop - 1) if uses[at] and _is_term(forms[tokens[at]])]
        least = max(MIN_USES, counts.highest[page] / 2)
        if counts.totals[page] >= MIN_TERMS and any(uses[at] >= least for at in used):
            first, last = used[0], used[-1]
            later = [forms[token] for token in tokens[first : stop - 1]]
            term = later[0] + titles.spelled(first + 1, last + 1)
            figures = frozenset(form for form in later if not _is_term(form))
            yield Subject(page, term, tuple(terms[at] for at in used), figures, last - first + 1)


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
