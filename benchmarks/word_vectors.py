"""What `fit_phrases` learns about single words from spaCy's word vectors, which are not shipped."""

import json
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from wordfreq import top_n_list

from keywd_scrapy.keyphrases.grammar import FUNCTION_CLASSES, grammar
from keywd_scrapy.keyphrases.words import Glossary, hashes_of

WORDS = {"de": 90_000}
USUAL_WORDS = 30_000
"""So many are known in a language that writes compounds apart."""
DIMENSIONS = 128
RIDGE = 20.0


class Vectors(NamedTuple):
    """A language's commonest words, in the order of their hashes."""

    glossary: Glossary
    """With how rare they are, and no priors yet."""
    rows: np.ndarray
    """A last row of zeros stands for unknown words."""

    def with_priors(self, inputs: np.ndarray, targets: np.ndarray) -> Glossary:
        """Each word's expected targets, by ridge regression on some rows of the vectors."""
        inputs, targets = inputs - inputs.mean(axis=0), targets - targets.mean(axis=0)
        weights = np.linalg.solve(
            inputs.T @ inputs + RIDGE * np.eye(DIMENSIONS), inputs.T @ targets
        )
        priors = self.rows @ weights.astype(np.float32)
        priors = np.rint(priors * 5 / (priors[::16].std(axis=0) + 1e-9)).clip(-31, 31)
        values = np.column_stack([self.glossary.values[:, :1], priors]).astype(np.int8)
        return self.glossary._replace(values=values)


def read_vectors(folder: Path) -> tuple[str, Vectors]:
    """The language and the vectors of the spaCy model in a folder."""
    lang = json.loads((folder / "meta.json").read_bytes())["lang"]
    vectors = spacy.vectors.Vectors().from_disk(folder / "vocab")
    words = _numbered(vectors, lang)
    numbers = np.array(list(words.values()))
    rows = _reduced(vectors.data[numbers])
    rarity = np.rint(np.log(len(vectors.data) / (numbers + 100) + 1) * 3)
    hashes, order = np.unique(hashes_of(list(words)), return_index=True)
    values, rows = (np.pad(table[order], ((0, 1), (0, 0))) for table in (rarity[:, None], rows))
    return lang, Vectors(Glossary(hashes, values.astype(np.int8)), rows)


def _numbered(vectors: spacy.vectors.Vectors, lang: str) -> dict[str, int]:
    """The vector's number for the commonest words that may stand in a phrase, by their keys."""
    own, size = grammar(lang), WORDS.get(lang, USUAL_WORDS)
    passed_over = f"SF9{FUNCTION_CLASSES}" + "vV" * own.declines
    words: dict[str, int] = {}
    for word in filter(str.isalnum, top_n_list(lang, 3 * size)):
        forms = (word, word.title(), word.upper(), word.title().replace("ss", "ß"))
        known = [(vectors.find(key=form), form) for form in forms]
        known = [(number, form) for number, form in known if number >= 0]
        for number, form in sorted(known)[:2] if own.declines else known[:1]:
            if (unit := own.unit(form)).word_class not in passed_over:
                words.setdefault(unit.key, number)
    return dict(islice(words.items(), size))


def _reduced(rows: np.ndarray) -> np.ndarray:
    """The principal components, as unit vectors."""
    rows = _unit(rows)
    rows -= rows.mean(axis=0)
    return _unit(rows @ np.linalg.eigh(rows.T @ rows)[1][:, -DIMENSIONS:])


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-6)
