"""A page's best phrases by its own evidence, packed into one string."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path

from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.phrases.features import Evidence
from keywd_scrapy.text.phrases.passage import Keys, Passage

WEIGHTS_PATH = Path(__file__).with_name("weights.toml")
SHORTLIST_LENGTH = 80

Candidate = tuple[float, str, list[str]]
"""A phrase's score, its spelling, and the keys of its units other than "of"."""


@lru_cache(maxsize=100)
def weights_for(lang: str) -> dict[str, float]:
    """Each feature's weight for any language code. `benchmarks/fit_phrases.py` writes them."""
    return {name: row.get(lang, row["other"]) for name, row in _table().items()}


def shortlist(passage: Passage, weights: Mapping[str, float]) -> str:
    """A line for each phrase, best first; ties go to the one that stands first."""
    evidence, phrases = Evidence(passage), passage.phrases()
    scores = {}
    for keys, starts in phrases.items():
        score = 0.0
        for name, value in evidence.features(keys, starts):
            score += weights.get(name, 0.0) * value
        scores[keys] = score
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:SHORTLIST_LENGTH]
    return "\n".join(
        f"{scores[keys]:.2f}\t{_describe(passage, keys, phrases[keys])}" for keys in best
    )


def unpack(packed: str) -> Iterator[Candidate]:
    """Read a shortlist, lazily."""
    for line in packed.splitlines():
        score, spelling, keys = line.split("\t")
        yield float(score), spelling, keys.split(" ")


def _describe(passage: Passage, keys: Keys, starts: list[int]) -> str:
    spellings = [passage.spelling(start, len(keys)) for start in starts]
    form = best_form(Counter(spellings)) if len(set(spellings)) > 1 else spellings[0]
    classes = passage.classes[2 * starts[0] + 1 : 2 * (starts[0] + len(keys)) : 2]
    words = (
        keys
        if "O" not in classes
        else [k for k, c in zip(keys, classes, strict=True) if c not in "OD"]
    )
    return f"{form}\t{' '.join(words)}"


@cache
def _table() -> dict[str, dict[str, float]]:
    return tomllib.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
