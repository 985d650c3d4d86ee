"""How often keywords stood in a corpus after each of its latest crawls."""

from typing import NamedTuple

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.lang.tokens import Tokens, tokenize
from keywd_scrapy.questions.changes.snapshot import Snapshot
from keywd_scrapy.read.page import Kind

MIN_CRAWLS, MAX_CRAWLS = 3, 12


class CrawlCount(NamedTuple):
    """A keyword's occurrences after the crawl that began at a Unix time."""

    time: float
    occurrences: int


def counts_by_crawl(corpus: Corpus, now: dict[str, int]) -> dict[str, list[CrawlCount]]:
    """What has led to each keyword's present count, the oldest first. It reads edited pages alone.

    There is nothing before `MIN_CRAWLS` crawls.
    """
    crawls = corpus.store.crawls.in_effect(MAX_CRAWLS)
    if len(crawls) < MIN_CRAWLS:
        return {}
    old_texts: dict[str, Tokens] = {}
    edits = [_edited_since(corpus, crawl.number, old_texts) for crawl in crawls]
    present = corpus.articles.only({url for edited in edits for url in edited})
    positions = Positions.joined(present.positions(), Positions.of([*old_texts.values()]))
    matches, keys = find(positions, [*now], typed=False), [*present.urls, *old_texts]
    found: dict[str, list[CrawlCount]] = {term: [] for term in now}
    for crawl, edited in zip(crawls, edits, strict=True):
        then = set(edited.values())
        signs = np.array([(key in then) - (key in edited) for key in keys], int)
        gains = np.bincount(matches.phrase, signs[matches.page], len(now))
        for term, gain in zip(now, gains.tolist(), strict=True):
            found[term].append(CrawlCount(crawl.started, max(0, now[term] + int(gain))))
    return found


def _edited_since(corpus: Corpus, crawl: int, old_texts: dict[str, Tokens]) -> dict[str, str]:
    """Each URL with the key of its page after a crawl, if that is another now. Adds its tokens."""
    store, edited = corpus.store, {}
    replaced = store.history.before(crawl + 1)
    snapshot = Snapshot(store, replaced)
    for url, old in replaced.items():
        then, now = (visit.content or "" if visit else "" for visit in (old, store.visits.get(url)))
        if then != now and corpus.resolve(url) in (url, None):
            edited[url], page = then, then not in old_texts and snapshot.page(url)
            if page and not (page.kind is Kind.FRONT and corpus.fronts_left_out):
                old_texts[then] = tokenize(page.title, page.text, page.stated_lang)
    return edited
