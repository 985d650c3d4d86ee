"""Cross-validate the model of `phrases`, and with --write fit it on all the labelled texts.

One model is fitted on all languages, and serves those without labels. A language with few goes on
from it. The word features that a network learns from were fitted on other texts than its rows'.
"""

import argparse
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import logit

from benchmarks.keyword_gold import SETS, TOP, Example, cell, read_more, read_set
from benchmarks.networks import ROWS_A_STEP, calibrated, fit_ensemble, fit_sparse
from benchmarks.word_vectors import Vectors, read_vectors
from keywd_scrapy.keyphrases.batch import Batch
from keywd_scrapy.keyphrases.candidates import Candidates
from keywd_scrapy.keyphrases.citation import Spellings
from keywd_scrapy.keyphrases.context import classify
from keywd_scrapy.keyphrases.features import features
from keywd_scrapy.keyphrases.grammar import ANY_LANGUAGE
from keywd_scrapy.keyphrases.model import (
    LEARNED,
    LETTER_STEPS,
    MODEL_FILE,
    Model,
    Network,
    word_features,
)
from keywd_scrapy.keyphrases.rivals import Rivals
from keywd_scrapy.keyphrases.scoring import ranked
from keywd_scrapy.keyphrases.shortlist import without_variants
from keywd_scrapy.keyphrases.words import PRIORS, SLOTS, Glossary, Words
from keywd_scrapy.lang.folders import DATA

FOLDS = 5
HIDDEN = 128, 16
EPOCHS = 10
PACE = 50_000
"""With fewer rows than this, a language goes on from the shared networks, at a lower rate."""
CORE_WEIGHT, KEYWORD_WEIGHT = 8.0, 3.0
"""How much more a tag counts that an editor must have, and one that people chose."""
TEXTS_A_SET = 150
"""A set with fewer texts is weighted up, to at most twice."""
NO_GLOSSARY = Glossary(np.zeros(1, np.uint32), np.zeros((2, PRIORS + 1), np.int8))


class Labelled:
    """A set's candidates with their features, and the tag that each one spells, or -1."""

    def __init__(self, examples: Sequence[Example], vectors: Vectors) -> None:
        self.examples, self.lang = examples, examples[0].lang
        batch = Batch([example.tokens() for example in examples])
        classify(batch)
        self.candidates = found = Candidates(batch)
        self.vectors, self.words = vectors, Words(found, vectors.glossary)
        self.rows, self.letters = features(found, self.words), self._letter_rows()
        spell = Spellings(found)
        self.tags = np.array([examples[t].tag_of(spell(n)[0]) for n, t in enumerate(found.text)])
        core = np.array([example.core or len(example.tags) for example in examples])
        self.is_core = (self.tags >= 0) & (self.tags < core[found.text])
        """People give few keywords, so all of theirs count as core."""
        self.weight = np.clip(TEXTS_A_SET / len(examples), 1, 2)
        self.core_weight = CORE_WEIGHT if examples[0].core else KEYWORD_WEIGHT
        self.folds = found.text % FOLDS

    def targets(self, hits: np.ndarray, by_text: bool = True) -> np.ndarray:
        """For `fit_ensemble`. The offset stands for how many tags a text, or its set, has got.

        The second network learns by sets. It sinks repeats, and must think twice before a core tag.
        """
        weights = (
            np.where(hits & self.is_core, self.core_weight * (1 if by_text else 2), 1) * self.weight
        )
        text, usual = self.candidates.text, np.average(hits, weights=weights)
        sums, sizes = np.bincount(text, hits * weights), np.bincount(text, weights)
        shares = ((sums + 10 * usual) / (sizes + 10))[text] if by_text else usual
        return np.column_stack(np.broadcast_arrays(hits, weights, logit(shares))).astype(np.float32)

    def first_hits(self, rivals: Rivals) -> np.ndarray:
        """Which candidates spell a tag that no better one spells."""
        order = np.argsort(rivals.rank, kind="stable")
        tags = self.candidates.text * 1000 + self.tags + 1
        is_first = np.zeros(len(tags), bool)
        is_first[order[np.unique(tags[order], return_index=True)[1]]] = True
        return is_first & (self.tags >= 0)

    def priors(self) -> tuple[np.ndarray, np.ndarray]:
        """The vector of each candidate, and the `PRIORS` that it is to predict."""
        found, words = self.candidates, self.words
        first, last = (self.vectors.rows[words.entry[at]] for at in (words.first, words.last))
        in_title = found.uses.start[found.firsts] < found.batch.body_starts[found.text]
        classes = found.batch.classes[found.shown.start]
        targets = [self.tags >= 0, self.is_core, found.count > 1, in_title, found.shown.length > 1]
        targets += [(self.tags >= 0) & (found.count == 1), classes == ord("G"), classes == ord("L")]
        return (first + last) / 2, np.column_stack(targets).astype(np.float32)

    def rivals(self, first: Network) -> Rivals:
        """After a first network's scores."""
        return Rivals(self.candidates, self.words, first(self.rows))

    def keywords(self, model: Model, fold: int) -> list[list[str]]:
        """Of the texts in a fold, each taken alone."""
        self.rows[:, :LEARNED] = word_features(*model[:2], self.candidates, self.words)
        rivals = self.rivals(model.first)
        lists = ranked(self.candidates, rivals, model.second(rivals.features()))[fold::FOLDS]
        best = (islice(without_variants(own, self.lang), TOP) for own in lists)
        return [[spelling for _, spelling, _ in own] for own in best]

    def _letter_rows(self) -> sparse.csr_matrix:
        """The first of `word_features` as a matrix."""
        word, slot = self.words.letters.grams()
        values = (np.bincount(word)[word] ** -0.5).astype(np.float32)
        matrix = sparse.csr_matrix((values, (word, slot)), (len(self.words.keys), SLOTS))
        first, last = matrix[self.words.first], matrix[self.words.last]
        is_word = (self.candidates.shown.length == 1).astype(np.float32)[:, None]
        halves = last.multiply(is_word), (first + last).multiply((1 - is_word) / 2)
        return sparse.hstack(halves).tocsr()


@lru_cache(64)
def fit_words(sets: tuple[Labelled, ...], without: frozenset[int]) -> tuple[np.ndarray, Glossary]:
    """The letters' weights and the glossary from all folds but some."""
    kept = ~np.isin(np.concatenate([own.folds for own in sets]), list(without))
    targets = np.vstack([own.targets(own.tags >= 0) for own in sets])[kept]
    rows = sparse.vstack([own.letters for own in sets])[kept]
    letters = np.rint(fit_sparse(rows, targets).clip(-3.9, 3.9) * LETTER_STEPS) / LETTER_STEPS
    inputs, priors = (
        np.vstack(part)[kept] for part in zip(*map(Labelled.priors, sets), strict=True)
    )
    return letters.reshape(2, -1), sets[0].vectors.with_priors(inputs, priors)


def fill_word_features(sets: tuple[Labelled, ...], held_out: int) -> None:
    """For each fold of a language's sets, from the weights of the other folds."""
    for fold in set(range(FOLDS)) - {held_out}:
        unseen = fit_words(sets, frozenset([held_out, fold]))
        for own in sets:
            at = own.folds == fold
            own.rows[at, :LEARNED] = word_features(*unseen, own.candidates, own.words)[at]


def fit_networks(
    sets: Sequence[Labelled], held_out: int, shared: tuple[Network, Network] | None = None
) -> tuple[Network, Network]:
    """A language's networks, or without `shared` those for any, which may know no words."""
    kept = np.concatenate([own.folds != held_out for own in sets])
    rows = np.ascontiguousarray(np.vstack([own.rows for own in sets])[kept])
    if not shared:
        rows[::3, :LEARNED] = 0
    targets = np.vstack([own.targets(own.tags >= 0) for own in sets])[kept]
    pace = min(1, len(rows) / PACE) ** 0.5
    start, steps = shared or HIDDEN, EPOCHS * len(rows) // ROWS_A_STEP
    if shared and pace == 1:  # it does better to begin anew, and learn longer
        start, steps = HIDDEN, 2 * steps
    first = fit_ensemble(rows, targets, start[0], steps, rate=0.006 * pace)
    rivals = [own.rivals(first) for own in sets]
    rows = np.vstack([own.features() for own in rivals])[kept]
    hits = [own.first_hits(found) for own, found in zip(sets, rivals, strict=True)]
    targets = np.vstack([own.targets(at, False) for own, at in zip(sets, hits, strict=True)])[kept]
    second = fit_ensemble(
        rows, targets, start[1], steps, rate=0.015 * pace, decay=0.02, dropout=0.05
    )
    main = next((own for own in sets if own.examples[0].core), sets[0])  # its chances count
    at = np.concatenate([np.full(len(own.folds), own is main) for own in sets])[kept]
    return first, calibrated(second, rows[at], targets[at, 0])


def fit_models(sets: Sequence[Labelled], held_out: int = -1) -> dict[str, Model]:
    """The model of each language, from all folds but one."""
    languages = {own.lang: tuple(s for s in sets if s.lang == own.lang) for own in sets}
    for own in languages.values():
        fill_word_features(own, held_out)
    shared = fit_networks(sets, held_out)
    return {ANY_LANGUAGE: Model(np.zeros((2, SLOTS)), NO_GLOSSARY, *shared)} | {
        lang: Model(*fit_words(own, frozenset([held_out])), *fit_networks(own, held_out, shared))
        for lang, own in languages.items()
    }


def cross_validate(sets: Sequence[Labelled]) -> list[list[list[str]]]:
    """For each set, each text's keywords by a model that has never seen it."""
    lists: list[list[list[str]]] = [[[] for _ in own.examples] for own in sets]
    for fold in range(FOLDS):
        models = fit_models(sets, fold)
        for own, found in zip(sets, lists, strict=True):
            found[fold::FOLDS] = own.keywords(models[own.lang], fold)
    return lists


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds keywords/de_news.jsonl")
    parser.add_argument(
        "models", nargs=4, type=Path, help="folders of spaCy models, for de, en, fr and zh"
    )
    parser.add_argument("--write", action="store_true", help=f"replace each {MODEL_FILE}")
    arguments = parser.parse_args()
    vectors = dict(map(read_vectors, arguments.models))
    texts = {name: read_set(arguments.data / "keywords", name) for name in SETS}
    texts |= read_more(arguments.data)
    sets = [Labelled(own, vectors[own[0].lang]) for own in texts.values()]
    if arguments.write:
        for lang, model in fit_models(sets).items():
            model.save(DATA / lang / MODEL_FILE)
        return
    for name, own, lists in zip(texts, sets, cross_validate(sets), strict=True):
        print(f"{name:12} {cell(own.examples, lists)}")


if __name__ == "__main__":
    main()
