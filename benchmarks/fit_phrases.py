"""Cross-validate the model of `phrases`, and with --write fit it on all the labelled texts.

One model is fitted on all languages, and serves those without labels. Each language's own goes on
from it. The letters' scores that a network learns from come from texts that they have not seen.
"""

import argparse
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import logit

from benchmarks.keyword_gold import SETS, TOP, Example, cell, read_set
from benchmarks.networks import ROWS_A_STEP, calibrated, fit_network, fit_sparse
from keywd_scrapy.keyphrases.batch import Batch
from keywd_scrapy.keyphrases.candidates import Candidates
from keywd_scrapy.keyphrases.citation import Spellings
from keywd_scrapy.keyphrases.context import classify
from keywd_scrapy.keyphrases.features import features
from keywd_scrapy.keyphrases.grammar import ANY_LANGUAGE
from keywd_scrapy.keyphrases.model import LETTER_STEPS, MODEL_FILE, Model, Network
from keywd_scrapy.keyphrases.rivals import Rivals
from keywd_scrapy.keyphrases.scoring import ranked
from keywd_scrapy.keyphrases.shortlist import without_variants
from keywd_scrapy.keyphrases.words import SLOTS, Words, grams
from keywd_scrapy.lang.folders import DATA

FOLDS = 5
HIDDEN = 48, 16
CORE_WEIGHT = 3.0
"""How much more a tag counts that an editor must have."""
TEXTS_A_SET = 150
"""A set with fewer texts is weighted up, to at most twice."""


class Labelled:
    """A set's candidates with their features, and the tag that each one spells, or -1."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples, self.lang = examples, examples[0].lang
        batch = Batch([example.tokens() for example in examples])
        classify(batch)
        self.candidates = found = Candidates(batch)
        self.words = Words(found)
        self.rows, self.letters = features(found, self.words), self._letter_rows()
        spell = Spellings(found)
        self.tags = np.array([examples[t].tag_of(spell(n)[0]) for n, t in enumerate(found.text)])
        is_core = (self.tags >= 0) & (self.tags < np.array([e.core for e in examples])[found.text])
        self.weights = np.where(is_core, CORE_WEIGHT, 1) * np.clip(
            TEXTS_A_SET / len(examples), 1, 2
        )
        self.folds = found.text % FOLDS

    def targets(self, hits: np.ndarray, by_text: bool = True) -> np.ndarray:
        """For `fit_network`. The offset stands for how many tags a text, or its set, has got."""
        text, usual = self.candidates.text, np.average(hits, weights=self.weights)
        sums, sizes = np.bincount(text, hits * self.weights), np.bincount(text, self.weights)
        shares = (
            ((sums + 10 * usual) / (sizes + 10))[text] if by_text else np.full(len(hits), usual)
        )
        return np.column_stack([hits, self.weights, logit(shares)]).astype(np.float32)

    def first_hits(self, rivals: Rivals) -> np.ndarray:
        """Which candidates spell a tag that no better one spells."""
        order = np.argsort(rivals.rank, kind="stable")
        tags = self.candidates.text * 1000 + self.tags + 1
        is_first = np.zeros(len(tags), bool)
        is_first[order[np.unique(tags[order], return_index=True)[1]]] = True
        return is_first & (self.tags >= 0)

    def rivals(self, first: Network, letter_scores: np.ndarray | float) -> Rivals:
        """After a first network's scores."""
        self.rows[:, 0] = letter_scores
        return Rivals(self.candidates, self.words, first(self.rows))

    def keywords(self, model: Model, fold: int) -> list[list[str]]:
        """Of the texts in a fold, each taken alone."""
        rivals = self.rivals(model.first, model.letter_scores(self.candidates, self.words))
        lists = ranked(self.candidates, rivals, model.second(rivals.features()))[fold::FOLDS]
        best = (islice(without_variants(own, self.lang), TOP) for own in lists)
        return [[spelling for _, spelling, _ in own] for own in best]

    def _letter_rows(self) -> sparse.csr_matrix:
        """`Model.letter_scores` as a matrix."""
        word, slot = grams(self.words.keys)
        values = (np.bincount(word)[word] ** -0.5).astype(np.float32)
        matrix = sparse.csr_matrix((values, (word, slot)), (len(self.words.keys), SLOTS))
        first, last = matrix[self.words.first], matrix[self.words.last]
        is_word = (self.candidates.shown.length == 1).astype(np.float32)[:, None]
        halves = last.multiply(is_word), (first + last).multiply((1 - is_word) / 2)
        return sparse.hstack(halves).tocsr()


def fit_letters(sets: Sequence[Labelled], without: Sequence[int]) -> np.ndarray:
    """The letters' weights, from all folds but some."""
    kept = [~np.isin(own.folds, without) for own in sets]
    rows = sparse.vstack([own.letters[at] for own, at in zip(sets, kept, strict=True)])
    targets = np.vstack(
        [own.targets(own.tags >= 0)[at] for own, at in zip(sets, kept, strict=True)]
    )
    return np.rint(fit_sparse(rows, targets).clip(-3.9, 3.9) * LETTER_STEPS) / LETTER_STEPS


def fit_model(sets: Sequence[Labelled], held_out: int, shared: Model | None = None) -> Model:
    """A language's model, or without `shared` that for any language, which has no letters."""
    letters, scores = np.zeros(2 * SLOTS), [np.zeros(len(own.rows)) for own in sets]
    if shared:
        letters = fit_letters(sets, [held_out])
        for fold in set(range(FOLDS)) - {held_out}:
            weights = fit_letters(sets, [held_out, fold])
            for own, found in zip(sets, scores, strict=True):
                found[own.folds == fold] = own.letters[own.folds == fold] @ weights
    for own, found in zip(sets, scores, strict=True):
        own.rows[:, 0] = found
    kept = np.concatenate([own.folds != held_out for own in sets])
    rows = np.vstack([own.rows for own in sets])[kept]
    targets = np.vstack([own.targets(own.tags >= 0) for own in sets])[kept]
    steps = 8 * len(rows) // ROWS_A_STEP
    first = fit_network(rows, targets, shared.first if shared else HIDDEN[0], steps)
    rivals = [own.rivals(first, found) for own, found in zip(sets, scores, strict=True)]
    rows = np.vstack([own.features() for own in rivals])[kept]
    targets = np.vstack(
        [s.targets(s.first_hits(r), False) for s, r in zip(sets, rivals, strict=True)]
    )[kept]
    start = shared.second if shared else HIDDEN[1]
    second = fit_network(rows, targets, start, steps, rate=0.015, decay=0.02, dropout=0.05)
    main = np.count_nonzero(sets[0].folds != held_out)  # chances are those of the first set
    return Model(letters.reshape(2, -1), first, calibrated(second, rows[:main], targets[:main, 0]))


def fit_models(sets: Sequence[Labelled], held_out: int = -1) -> dict[str, Model]:
    """The model of each language, from all folds but one."""
    shared = fit_model(sets, held_out)
    return {ANY_LANGUAGE: shared} | {
        lang: fit_model([own for own in sets if own.lang == lang], held_out, shared)
        for lang in dict.fromkeys(own.lang for own in sets)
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
    parser.add_argument("--write", action="store_true", help=f"replace each {MODEL_FILE}")
    arguments = parser.parse_args()
    sets = [Labelled(read_set(arguments.data / "keywords", name)) for name in SETS]
    if arguments.write:
        for lang, model in fit_models(sets).items():
            model.save(DATA / lang / MODEL_FILE)
        return
    for name, own, lists in zip(SETS, sets, cross_validate(sets), strict=True):
        print(f"{name:12} {cell(own.examples, lists)}")


if __name__ == "__main__":
    main()
