"""The fitted model: the log-odds that an editor would print a candidate.

A logistic model of its letters is one more feature for a network with one hidden layer. A second
network corrects that score by the candidate's rivals. `benchmarks/fit_phrases.py` writes both.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from keywd_scrapy.keyphrases.arrays import Numbers
from keywd_scrapy.keyphrases.candidates import Candidates
from keywd_scrapy.keyphrases.grammar import ANY_LANGUAGE
from keywd_scrapy.keyphrases.words import Words, grams
from keywd_scrapy.lang.folders import DATA

MODEL_FILE = "keyphrases.npz"
INPUT_STEPS, WEIGHT_STEPS, LETTER_STEPS = 32, 1024, 32
"""Values are whole multiples of one over these. Sums of their products are then exact, so a score
does not depend on how the matrix library divides a batch."""


class Network(NamedTuple):
    """The last row of `hidden` and the last element of `output` are biases."""

    hidden: Numbers
    output: Numbers

    def __call__(self, rows: Numbers) -> Numbers:
        """The log-odds for each row of features."""
        steps = rows * np.float32(INPUT_STEPS)
        sums = np.rint(steps, out=steps) @ self.hidden[:-1] / INPUT_STEPS + self.hidden[-1]
        return np.asarray(
            np.maximum(sums, 0).astype(np.float64) @ self.output[:-1] + self.output[-1]
        )


class Model(NamedTuple):
    """A language's weights."""

    letters: Numbers
    """For each slot of `grams`: its weight in a single word, and in a phrase."""
    first: Network
    second: Network

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote."""
        with np.load(path) as file:
            letters, *layers = (file[name] for name in file.files)
        layers = [layer.astype(np.float32) / WEIGHT_STEPS for layer in layers]
        return cls(letters / LETTER_STEPS, Network(*layers[:2]), Network(*layers[2:]))

    def save(self, path: Path) -> None:
        """Write the weights as whole numbers."""
        layers = [np.rint(w * WEIGHT_STEPS).astype("<i2") for w in (*self.first, *self.second)]
        np.savez_compressed(path, np.rint(self.letters * LETTER_STEPS).astype("i1"), *layers)

    def letter_scores(self, candidates: Candidates, words: Words) -> Numbers:
        """What each candidate's first and last word say by their letters alone."""
        word, slot = grams(words.keys)
        norms = np.sqrt(np.bincount(word))
        alone, inside = (np.bincount(word, weights[slot]) / norms for weights in self.letters)
        in_phrase = (inside[words.first] + inside[words.last]) / 2
        return np.asarray(np.where(candidates.shown.length == 1, alone[words.last], in_phrase))


@cache
def model_for(lang: str) -> Model:
    """The model in a language's folder, or else the one fitted on all languages."""
    own = DATA / lang / MODEL_FILE
    return Model.load(own if lang.isalpha() and own.is_file() else DATA / ANY_LANGUAGE / MODEL_FILE)
