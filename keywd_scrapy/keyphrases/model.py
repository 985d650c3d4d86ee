"""The fitted model: the log-odds that an editor would print a candidate.

Its words' priors and a logistic model of their letters are features for a network with one hidden
layer. A second one corrects that score by its rivals. `benchmarks/fit_phrases.py` writes them all.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from threadpoolctl import ThreadpoolController

from keywd_scrapy.arrays import Numbers
from keywd_scrapy.keyphrases.candidates import Candidates
from keywd_scrapy.keyphrases.grammar import ANY_LANGUAGE
from keywd_scrapy.keyphrases.words import PRIORS, Glossary, Words
from keywd_scrapy.lang.folders import DATA

MODEL_FILE = "keyphrases.npz"
INPUT_STEPS, WEIGHT_STEPS, LETTER_STEPS = 32, 1024, 32
"""Values are whole multiples of one over these. Sums of their products are then exact, so a score
does not depend on how the matrix library divides a batch."""
LEARNED = 2 * (PRIORS + 1) + 2
"""How many features `word_features` gives."""

_ROWS = 512  # at a time, which stay in the processor's cache


class Network(NamedTuple):
    """The last row of `hidden` and the last element of `output` are biases."""

    hidden: Numbers
    output: Numbers

    def __call__(self, rows: Numbers) -> Numbers:
        """The log-odds for each row of features."""
        with _thread_pools().limit(limits=1):  # idle threads would spin, and double the CPU time
            parts = [self._of(rows[at : at + _ROWS]) for at in range(0, len(rows), _ROWS)]
        return np.concatenate(parts)

    def _of(self, rows: Numbers) -> Numbers:
        steps = rows * np.float32(INPUT_STEPS)
        sums = np.rint(steps, out=steps) @ self.hidden[:-1]
        sums += self.hidden[-1] * INPUT_STEPS
        values = np.maximum(sums, 0, dtype=np.float64)
        return np.asarray(values @ self.output[:-1] / INPUT_STEPS + self.output[-1])


class Model(NamedTuple):
    """A language's weights."""

    letters: Numbers
    """For each slot of `grams`: its weight in a single word, and in a phrase."""
    glossary: Glossary
    first: Network
    second: Network

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote."""
        with np.load(path) as file:
            letters, hashes, values, *layers = (file[name] for name in file.files)
        layers = [layer.astype(np.float32) / WEIGHT_STEPS for layer in layers]
        glossary = Glossary(hashes, values)
        return cls(letters / LETTER_STEPS, glossary, Network(*layers[:2]), Network(*layers[2:]))

    def save(self, path: Path) -> None:
        """Write the weights as whole numbers."""
        layers = [np.rint(w * WEIGHT_STEPS).astype("<i2") for w in (*self.first, *self.second)]
        letters = np.rint(self.letters * LETTER_STEPS).astype("i1")
        np.savez(path, letters, *self.glossary, *layers)


def word_features(
    letters: Numbers, glossary: Glossary, candidates: Candidates, words: Words
) -> Numbers:
    """What each candidate's first and last word say wherever they stand."""
    word, slot = words.letters.grams()
    norms = np.sqrt(np.bincount(word))
    alone, inside = (np.bincount(word, weights[slot]) / norms for weights in letters)
    is_word = candidates.shown.length == 1
    in_phrase = (inside[words.first] + inside[words.last]) / 2
    values = glossary.values[words.entry] / np.float32(8)
    by_letters = np.where(is_word, alone[words.last], in_phrase)
    first = values[words.first] * ~is_word[:, None]
    return np.column_stack([by_letters, words.is_known[words.last], values[words.last], first])


@cache
def model_for(lang: str) -> Model:
    """The model in a language's folder, or else the one fitted on all languages."""
    own = DATA / lang / MODEL_FILE
    return Model.load(own if lang.isalpha() and own.is_file() else DATA / ANY_LANGUAGE / MODEL_FILE)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
