"""Learning a site's tags. Each tagged article is an example, as seen from those before it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from keywd_scrapy.arrays import Numbers
from keywd_scrapy.corpus.array_files import DamagedFile, read_arrays, write_arrays
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.keyphrases.shortlist import unpack
from keywd_scrapy.lang.detection import detect
from keywd_scrapy.questions.likeness import Likeness, hashed
from keywd_scrapy.read.page import Kind, digest_of
from keywd_scrapy.tagging.history import TagHistory
from keywd_scrapy.tagging.regression import fitted
from keywd_scrapy.tagging.tagger import (
    NEW_CANDIDATES,
    Evidence,
    Subjects,
    Tagger,
    TagWeights,
    Trust,
    feature_weights,
    likely,
    shipped_weights,
)
from keywd_scrapy.tagging.tagset import TagSet, own_list, plain
from keywd_scrapy.tagging.texts import TextEvidence, Values

TAGS = "tags.zip"
"""The file in the corpus folder that keeps what was learned."""
TAGGER_VERSION = 3
"""Raised whenever new code learns another model from the same corpus."""
NEWEST = 1000
"""So many tagged articles enter the regression, and are checked for missing tags."""
EXAMPLES = 500
"""So many of the newest fit the weights."""
MOST_HELD_BACK = 200
CLOSEST = 6

_RIDGE, _PULL, _RECENCY = 1.0, 3.0, 1.5
_FIRST_EXAMPLE = 5
_FEWEST_HELD_BACK = 5
_LEAST_COSINE = 0.1


class Example(NamedTuple):
    """A tagged article's evidence, and which of the candidates its author chose."""

    evidence: Evidence
    used: Values
    new: Values


def articles_of(corpus: Corpus) -> list[str]:
    """The URLs of all pages but fronts, oldest first. Undated ones come first, in no real order."""
    rows = corpus.rows()
    urls = (url for url, row in rows.items() if row["kind"] != Kind.FRONT)
    return sorted(urls, key=lambda u: (rows[u]["published"] or "", rows[u]["text_digest"], u))


def stored_texts(corpus: Corpus, urls: Sequence[str]) -> tuple[Positions, list[str]]:
    """The tokens and the phrase candidates of some of a corpus's pages, in this order."""
    digests = [corpus.rows()[url]["text_digest"] for url in urls]
    packed = corpus.store.documents.candidates_of(digests, corpus.vocabulary.version)
    return Positions(corpus.vocabulary, digests, titles=True), [packed[text] for text in digests]


def tagger_of(corpus: Corpus) -> Tagger:
    """The model of a whole corpus's tags. It is learned if the stored one is stale or damaged."""
    path, rules = corpus.store.folder / TAGS, repr((TAGGER_VERSION, feature_weights()))
    stamp = digest_of(rules, corpus.store.get("revision") or "", own_list())
    with suppress(DamagedFile):
        if stored := read_arrays(path, stamp, Tagger):
            return stored
    tagger = learn(corpus)
    with suppress(OSError):  # a folder that is read-only costs time, and nothing else
        write_arrays(path, stamp, tagger)
    return tagger


def learn(corpus: Corpus | None) -> Tagger:
    """The model of a whole corpus's tags, or of a list alone. Raises `UsageError`."""
    lesson = Lesson(corpus)
    tagger, examples = lesson.tagger, list(lesson.examples())
    held_back = min(len(tagger.history.articles) // 4, MOST_HELD_BACK)
    if held_back >= _FEWEST_HELD_BACK:
        tagger.weights = fitted_weights(examples[:-held_back])
        tagger.trust = lesson.trust(examples[-held_back:])
    tagger.weights = fitted_weights(examples)
    return tagger


class Lesson:
    """A corpus's articles, and a tagger that sees the tagged ones one after the other."""

    def __init__(self, corpus: Corpus | None) -> None:
        urls, rows = (articles_of(corpus), corpus.rows()) if corpus else ([], {})
        given = [rows[url]["tags"] or () for url in urls]
        lang = corpus.lang if corpus else detect(own_list())
        tags = TagSet.of((tag for names in given for tag in names), lang)
        positions, candidates = stored_texts(corpus, urls) if corpus else (Positions.of([]), [])
        self._texts = texts = TextEvidence(positions, candidates, tags)
        likeness, numbers = (
            Likeness.of(texts.owners, texts.all_terms, len(urls), least_idf=1),
            list(map(tags.numbers, given)),
        )
        tagged = np.flatnonzero([len(own) for own in numbers])
        newest = [likeness.cosines(texts.terms(n)).astype(np.float32) for n in tagged[-NEWEST:]]
        self._cosines = np.array(newest).reshape(len(newest), len(urls))
        self._order = np.full(len(urls), len(tagged))
        self._order[tagged] = np.arange(len(tagged))
        self._mentions = texts.mentions()
        history = self._history(tagged, [numbers[n] for n in tagged], len(tags))
        subjects = _subjects(candidates, self._order)
        neighbours = _neighbours(self._cosines[:, tagged])
        parts = likeness, history, subjects, shipped_weights(), Trust(), neighbours
        self.tagger = Tagger(tags, *parts)

    def examples(self) -> Iterator[Example]:
        """The newest tagged articles, oldest first. After the last the tagger has seen all."""
        tagger, history = self.tagger, self.tagger.history
        total = len(history.articles)
        for tagged in range(max(_FIRST_EXAMPLE, total - EXAMPLES), total):
            self._see(tagged)
            place, own = history.articles.item(tagged), history.tags_of(tagged).tolist()
            cosines = self._cosines[tagged - total].astype(np.float64)
            evidence = tagger.evidence(self._texts, place, place, cosines)
            new = [tagger.tags.number(keyword) in own for keyword in evidence.new]
            yield Example(evidence, 1.0 * np.isin(evidence.used, own), np.array(new, float))
        self._see(total)

    def trust(self, newest: Sequence[Example]) -> Trust:
        """How the tagger's present weights would have done on the last examples."""
        tagger, history = self.tagger, self.tagger.history
        counts, total = np.zeros(3, int), len(history.articles)
        for tagged, example in enumerate(newest, total - len(newest)):
            own = {n for n in history.tags_of(tagged).tolist() if tagger.tags.is_allowed(n)}
            proposed = likely(tagger.choices(example.evidence))
            found = own.intersection(tagger.tags.number(choice.name) for choice in proposed)
            counts += len(own), len(proposed), len(found)
        return Trust(len(newest), *counts.tolist())

    def _see(self, stop: int) -> None:
        history, (texts, tags, counts) = self.tagger.history, self._mentions
        if stop > history.seen:
            places = history.articles[history.seen], history.articles[stop - 1] + 1
            own = slice(*np.searchsorted(texts, places))
            owners = self._order[texts[own]]
            is_tagged = owners < stop
            history.see(stop, owners[is_tagged], tags[own][is_tagged], counts[own][is_tagged])

    def _history(self, tagged: Numbers, given: list[list[int]], tags: int) -> TagHistory:
        sizes = np.fromiter(map(len, given), np.intp)
        kernel = self._cosines[:, tagged[-NEWEST:]] + _RIDGE * np.eye(len(self._cosines))
        naming = np.bincount(self._mentions[1], minlength=tags)
        return TagHistory(
            articles=tagged,
            starts=np.append(0, np.cumsum(sizes)),
            tags=np.array([tag for own in given for tag in own], np.intp),
            owners=np.repeat(np.arange(len(given)), sizes),
            commonness=(naming + 1) / (len(self._order) + 20),
            named=TagHistory.no_counts(tags),
            taken=TagHistory.no_counts(tags),
            whitening=np.tril(np.linalg.inv(np.linalg.cholesky(kernel))).astype(np.float32),
        )


def fitted_weights(
    examples: Sequence[Example], prior: TagWeights | None = None, pull: float = _PULL
) -> TagWeights:
    """The weights for some examples, oldest first. The newer ones count more."""
    prior = prior or shipped_weights()
    if not examples:
        return prior
    emphasis = (1 + _RECENCY) * (np.arange(1, len(examples) + 1) / len(examples)) ** _RECENCY

    def fit(rows: list[Values], truths: list[Values], start: Values) -> Values:
        weighted = np.repeat(emphasis, list(map(len, rows)))
        return fitted(np.vstack(rows), np.concatenate(truths), weighted, start, pull)

    return TagWeights(
        fit([e.evidence.of_used for e in examples], [e.used for e in examples], prior.used),
        fit([e.evidence.of_new for e in examples], [e.new for e in examples], prior.new),
    )


def _subjects(candidates: Sequence[str], order: Numbers) -> Subjects:
    best = [[plain(one[1]) for one in islice(unpack(c), NEW_CANDIDATES)] for c in candidates]
    keywords = hashed(keyword for own in best for keyword in own)
    by_keyword = np.argsort(keywords, kind="stable")
    return Subjects(keywords[by_keyword], np.repeat(order, list(map(len, best)))[by_keyword])


def _neighbours(cosines: Values) -> Numbers:
    """Given the cosines of the newest tagged articles to all tagged ones."""
    newest, total = cosines.shape
    cosines[np.arange(newest), np.arange(total - newest, total)] = 0
    if total <= CLOSEST:
        return np.full((newest, CLOSEST), -1)
    closest = np.argpartition(cosines, -CLOSEST)[:, -CLOSEST:]
    return np.where(np.take_along_axis(cosines, closest, 1) >= _LEAST_COSINE, closest, -1)
