"""The terms that rose and fell with a crawl's edits, by the statistic of `trends`."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from keywd_scrapy.corpus import tokenizing
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.duplicates import SketchedPage, find_duplicates
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.keyphrases.analysis import Analysis, analyse_all
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.tokens import Tokens, tokenize
from keywd_scrapy.questions.changes.edits import Edit
from keywd_scrapy.questions.rising import MIN_PAGES, Stories, Story
from keywd_scrapy.read.page import Kind


class Shift(NamedTuple):
    """A term's count in all articles before and after, and the pages that moved it most."""

    term: str
    score: float
    before: int
    after: int
    pages: list[tuple[str, int]]
    """Each URL with the occurrences that it has gained, or lost if negative."""
    related: tuple[str, ...] = ()
    """Further terms that have moved so on much the same pages, best first."""


def term_shifts(corpus: Corpus, edits: list[Edit]) -> tuple[list[Shift], list[Shift]]:
    """What stands out in the words that came, and in those that went, against all other pages."""
    if len(edits) < MIN_PAGES:
        return [], []
    edits = _without_lost_copies(corpus.whole, edits)
    unstored = [wording for edit in edits for wording in _wordings(corpus.whole.articles, edit)]
    stored = corpus.articles.only(set(corpus.urls) - {edit.url for edit in edits if edit.old})
    tokens, new = [wording[2] for wording in unstored], {e.url for e in edits if not e.old}
    urls = [wording[0] for wording in unstored] + stored.urls
    signs = np.array([wording[1] for wording in unstored] + [url in new for url in stored.urls])
    positions = Positions.joined(Positions.of(tokens, titles=True), stored.positions(titles=True))
    likely = [_likely(analysis) for analysis in analyse_all(tokens)]
    stories = Stories(urls, positions, likely + stored.candidates())

    def shifts(sign: int) -> Iterator[Shift]:
        found = stories.risen(signs == sign) if np.sum(signs == sign) >= MIN_PAGES else []
        if terms := [aliases().spellings(story.term, corpus.lang) for story in found]:
            site = corpus.articles.positions()
            now, edited = (find(p, terms, typed=False) for p in (site, positions))
            edited = edited.where(~edited.in_title)
            for place, story in enumerate(found):
                gains = Counter[str]()
                for page in edited.of(place).page.tolist():
                    gains[urls[page]] += int(signs[page])
                if gains.total() * sign > 0:
                    yield _shift(story, len(now.of(place)), gains)

    return list(shifts(1)), list(shifts(-1))


def _without_lost_copies(corpus: Corpus, edits: list[Edit]) -> list[Edit]:
    """As in the corpus, near copies are one page. It has left only once all of them have."""
    lost = {url: old for url, old, new, _ in edits if old and not new}
    batches = tokenizing.tokenize(list(lost.values()), corpus.options.dedupe)
    sketches = {text.digest: text.sketch for batch in batches for text in batch.texts}
    pages = list(corpus.store.documents.candidates(corpus.vocabulary.version) if lost else ())
    staying = [page.url for page in pages]
    for url, page in lost.items():
        own = sketches[page.text_digest]
        pages.append(SketchedPage(url, page.canonical, len(page.text), own, page.published))
    originals = find_duplicates(pages, corpus.options)
    copies = lost.keys() & {*originals, *map(originals.get, staying)}
    return [edit for edit in edits if edit.url not in copies]


def _wordings(corpus: Corpus, edit: Edit) -> Iterator[tuple[str, int, Tokens]]:
    """The sentences that a document has gained, with the sign 1, and those or all that it lost."""
    url, old, new, passages = edit
    if passages and (row := corpus.rows().get(url)):
        for sign, lines in ((-1, [p.old for p in passages]), (1, [p.new for p in passages])):
            if text := "\n".join(filter(None, lines)):
                yield url, sign, tokenize("", text, row["lang"])
    elif old and not new and old.kind is not Kind.FRONT:
        yield url, -1, tokenize(old.title, old.text, old.stated_lang)


def _likely(analysis: Analysis) -> str:
    """Packed candidates without the unlikely: a single sentence's best may be a mere verb."""
    has_capitals = language(analysis.lang).capitalises_nouns
    rows = (line.split("\t") for line in analysis.candidates.splitlines())
    kept = (row for row in rows if float(row[0]) > 0 and not (has_capitals and row[1].islower()))
    return "\n".join(map("\t".join, kept))


def _shift(story: Story, after: int, gains: Counter[str]) -> Shift:
    pages = [(url, gain) for url, gain in gains.items() if gain * gains.total() > 0]
    pages.sort(key=lambda page: (-abs(page[1]), page[0]))
    before = max(0, after - gains.total())
    return Shift(story.term, story.score, before, after, pages, tuple(story.related))
