"""Cross-validate the weights of `phrases`, and with --write fit them on all the data.

The model gives each of a page's candidates a probability, by softmax over a linear score. One
set of weights is fitted for all languages; each language's own are then drawn towards those.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from benchmarks.keyword_gold import SETS, TOP, Example, f1, normal_forms, read_set
from keywd_scrapy.corpus.document import Statistics
from keywd_scrapy.extractors.phrases import commonness, rank, without_variants
from keywd_scrapy.keyphrases.analysis import analyse
from keywd_scrapy.keyphrases.features import Evidence
from keywd_scrapy.keyphrases.passage import Passage
from keywd_scrapy.keyphrases.shortlist import WEIGHTS_PATH, Weights, shortlist, unpack
from keywd_scrapy.keyphrases.soundness import sound_phrases
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.tokens import tokenize

FOLDS = 5
RIDGE = 10.0
CORPUS_FEATURE = "common in corpus"


class Case(NamedTuple):
    """A document with a row of features for each candidate, and 1 in `hits` for the right ones."""

    set_name: str
    example: Example
    passage: Passage
    corpus: Statistics
    rows: np.ndarray
    hits: np.ndarray


def read_cases(folder: Path, name: str, columns: dict[str, int]) -> list[Case]:
    """A set as one corpus. Each new feature is added to `columns`."""
    examples = read_set(folder, name)
    texts = [
        tokenize(clean(e.title), "\n".join(map(clean, e.text.splitlines())), e.lang)
        for e in examples
    ]
    dfs = Counter(key for text in texts for key in analyse(text).counts)
    corpus = Statistics(len(examples), dfs, examples[0].lang)
    return [
        _case(name, example, Passage(text), corpus, columns)
        for example, text in zip(examples, texts, strict=True)
    ]


def _case(
    name: str, example: Example, passage: Passage, corpus: Statistics, columns: dict[str, int]
) -> Case:
    evidence, phrases = Evidence(passage), sound_phrases(passage)
    rows, hits = np.zeros((len(phrases), 128), np.float32), np.zeros(len(phrases), np.float32)
    for row, (keys, starts) in enumerate(phrases.items()):
        common = commonness(max(map(corpus.df_of_key, keys)), len(corpus))
        for features, value in (*evidence.features(keys, starts), (CORPUS_FEATURE, common)):
            for feature in features.split("|"):
                rows[row, columns.setdefault(feature, len(columns))] += value
        spelling = passage.spelling(starts[0], len(keys))
        hits[row] = bool(normal_forms([spelling], example.lang) & example.gold)
    return Case(name, example, passage, corpus, rows, hits)


def fit(cases: Sequence[Case], prior: np.ndarray) -> np.ndarray:
    """Newton's method. Each set counts alike, and each hit by what it adds to F1."""
    worth = np.array([1 / len(case.corpus) / (TOP + len(case.example.gold)) for case in cases])
    worth = (worth / worth.mean()).astype(np.float32)
    weights = prior.copy()
    for step in (0.5, 0.5, 1, 1, 1):
        gradient, hessian = RIDGE * (weights - prior), RIDGE * np.eye(len(prior))
        for case, factor in zip(cases, worth, strict=True):
            odds = np.exp(case.rows @ weights)
            chances = odds / odds.sum()
            centred = case.rows - chances @ case.rows
            gradient -= factor * (case.hits @ centred)
            hessian += factor * case.hits.sum() * (centred.T * chances) @ centred
        weights -= step * np.linalg.solve(hessian, gradient)
    return weights


def fit_tables(cases: Sequence[Case], columns: dict[str, int]) -> dict[str, Weights]:
    """The weights of each language, and the shared ones as `other`."""
    cases = [case for case in cases if case.hits.any()]
    shared = fit(cases, np.zeros(cases[0].rows.shape[1], np.float32))
    vectors = {"other": shared}
    for lang in sorted({case.example.lang for case in cases}):
        vectors[lang] = fit([c for c in cases if c.example.lang == lang], shared)
    return {
        lang: Weights({name: round(float(vector[columns[name]]), 2) for name in sorted(columns)})
        for lang, vector in vectors.items()
    }


def score(case: Case, weights: Weights, corpus: Statistics) -> float:
    """F1 of the real extractor with these weights."""
    ranked = rank(unpack(shortlist(case.passage, weights)), corpus, weights[CORPUS_FEATURE])
    best = islice(without_variants(ranked, case.example.lang), TOP)
    return f1(case.example, [spelling for _, spelling, _ in best])


def cross_validate(
    cases: Sequence[Case], columns: dict[str, int]
) -> dict[str, tuple[float, float]]:
    """Each set's F1 on documents that the weights never saw: in its corpus, and page by page."""
    scores = defaultdict(list)
    for fold in range(FOLDS):
        tables = fit_tables([c for n, c in enumerate(cases) if n % FOLDS != fold], columns)
        for case in cases[fold::FOLDS]:
            lang = case.example.lang
            corpora = case.corpus, Statistics(1, {}, lang)
            scores[case.set_name].append([score(case, tables[lang], c) for c in corpora])
    return {
        name: (mean(s[0] for s in rows), mean(s[1] for s in rows)) for name, rows in scores.items()
    }


def write(tables: dict[str, Weights]) -> None:
    """A line for each feature, with its weight in each language."""
    lines = ["# Written by benchmarks/fit_phrases.py. features.py defines the features."]
    for name in tables["other"]:
        row = ", ".join(f"{lang} = {table[name]:5.2f}" for lang, table in tables.items())
        lines.append(f"""{f'"{name}"':23} = {{ {row} }}""")
    WEIGHTS_PATH.write_text("\n".join(lines) + "\n", encoding="utf-8")


def read_all(folder: Path) -> tuple[list[Case], dict[str, int]]:
    """Every set's cases, and the column of each feature."""
    columns: dict[str, int] = {}
    cases = [case for name in SETS for case in read_cases(folder, name, columns)]
    return [case._replace(rows=case.rows[:, : len(columns)].copy()) for case in cases], columns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds keywords/de_news.jsonl")
    parser.add_argument("--write", action="store_true", help=f"replace {WEIGHTS_PATH.name}")
    arguments = parser.parse_args()
    cases, columns = read_all(arguments.data / "keywords")
    for name, (in_corpus, alone) in cross_validate(cases, columns).items():
        print(f"{name:12} F1@10 {in_corpus:.1f} in its corpus, {alone:.1f} page by page")
    if arguments.write:
        write(fit_tables(cases, columns))


if __name__ == "__main__":
    main()
