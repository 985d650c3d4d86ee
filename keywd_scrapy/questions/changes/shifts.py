"""The terms that rose and fell with a crawl's edits, by the statistic of `trends`."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.keyphrases.analysis import analyse_all
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.tokens import Tokens, tokenize
from keywd_scrapy.questions.changes.edits import Edit
from keywd_scrapy.questions.rising import MIN_PAGES, Stories, Story
from keywd_scrapy.read.page import Kind


class Shift(NamedTuple):
    """A term's count in the whole site before and after, and the pages that moved it most."""

    term: str
    score: float
    before: int
    after: int
    pages: list[tuple[str, int]]
    """Each URL with the occurrences that it has gained, or lost if negative."""
    related: tuple[str, ...] = ()
    """Further terms that have moved so on much the same pages, best first."""


class _Wording(NamedTuple):
    """What a page has gained, with the sign 1, or lost, with -1."""

    url: str
    sign: int
    tokens: Tokens


def term_shifts(corpus: Corpus, edits: list[Edit]) -> tuple[list[Shift], list[Shift]]:
    """What stands out in the words that came, and in those that went, against all other pages."""
    wordings = [wording for edit in edits for wording in _wordings(corpus, edit)]
    if max(Counter(wording.sign for wording in wordings).values(), default=0) < MIN_PAGES:
        return [], []
    others = corpus.only(set(corpus.urls) - {edit.url for edit in edits})
    tokens = [wording.tokens for wording in wordings]
    stories = Stories(
        [wording.url for wording in wordings] + others.urls,
        Positions.joined(Positions.of(tokens, titles=True), others.positions(titles=True)),
        [analysis.candidates for analysis in analyse_all(tokens)] + others.candidates(),
    )
    signs = np.array([wording.sign for wording in wordings] + [0] * len(others))
    rising, falling = (
        list(_shifts(corpus, stories.risen(signs == sign), wordings, sign)) for sign in (1, -1)
    )
    return rising, falling


def _wordings(corpus: Corpus, edit: Edit) -> Iterator[_Wording]:
    """A whole page, or the edited sentences. A copy has none, nor has a front that came or left."""
    url, old, new, passages = edit
    if (document := corpus.whole.resolve(url)) and document != url and new:
        return
    if passages:
        lang = corpus.whole.rows()[document]["lang"] if document else None
        for sign, lines in ((-1, [p.old for p in passages]), (1, [p.new for p in passages])):
            if text := "\n".join(filter(None, lines)):
                yield _Wording(url, sign, tokenize("", text, lang))
    elif (page := new or old) and page.kind is not Kind.FRONT:
        tokens = corpus.whole.tokens(url) if new and document else None
        tokens = tokens or tokenize(page.title, page.text, page.stated_lang)
        yield _Wording(url, 1 if new else -1, tokens)


def _shifts(
    corpus: Corpus, stories: list[Story], wordings: list[_Wording], sign: int
) -> Iterator[Shift]:
    """The stories whose term several pages have really gained, or lost, with its counts."""
    if not stories:
        return
    terms = [aliases().spellings(story.term, corpus.lang) for story in stories]
    totals = np.bincount(find(corpus.positions(), terms, typed=False).phrase, minlength=len(terms))
    matches = find(Positions.of([wording.tokens for wording in wordings]), terms, typed=False)
    for place, story in enumerate(stories):
        gains: Counter[str] = Counter()
        for page in matches.of(place).page.tolist():
            gains[wordings[page].url] += wordings[page].sign
        pages = [(url, gain) for url, gain in gains.items() if gain * sign > 0]
        if pages and gains.total() * sign > 0:
            pages.sort(key=lambda page: (-abs(page[1]), page[0]))
            after = int(totals[place])
            before = max(0, after - gains.total())
            yield Shift(story.term, story.score, before, after, pages, tuple(story.related))
