"""A page's best phrases by its own evidence, packed into one string."""

import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from math import inf
from pathlib import Path

from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.phrases.features import Evidence
from keywd_scrapy.text.phrases.passage import Keys, Passage

WEIGHTS_PATH = Path(__file__).with_name("weights.toml")

Candidate = tuple[float, str, list[str]]
"""A phrase's score, its spelling, and the keys of its units other than "of"."""


class Weights(dict[str, float]):
    """Each feature's weight. Names joined by "|" weigh their sum, and unknown ones nothing."""

    def __missing__(self, names: str) -> float:
        self[names] = total = sum(self.get(name, 0.0) for name in names.split("|"))
        return total


@lru_cache(maxsize=100)
def weights_for(lang: str) -> Weights:
    """The weights for any language code, which `benchmarks/fit_phrases.py` wrote."""
    return Weights({name: row.get(lang, row["other"]) for name, row in _table().items()})


def shortlist(passage: Passage, weights: Weights) -> str:
    """A line for each phrase, best first. Ties keep the order of `Passage.phrases`."""
    evidence, phrases = Evidence(passage), passage.phrases()
    scores = {}
    for keys, starts in phrases.items():
        score = 0.0
        for name, value in evidence.features(keys, starts):
            score += weights[name] * value
        scores[keys] = score
    for keys, starts in phrases.items():
        if len(keys) > 1 and _is_subject(passage, starts):
            scores[keys] = max(scores[keys], scores.get(keys[-1:], -inf) + 0.1)
    best = sorted(scores, key=scores.__getitem__, reverse=True)
    return "\n".join([_line(passage, keys, phrases[keys], scores[keys]) for keys in best])


def unpack(packed: str) -> Iterator[Candidate]:
    """Read a shortlist, lazily."""
    for line in packed.splitlines():
        score, spelling, keys = line.split("\t")
        yield float(score), spelling, keys.split(" ")


def _is_subject(passage: Passage, starts: list[int]) -> bool:
    """An adjective and its noun, in title and text. The bare noun must not displace them."""
    in_both = starts[0] < passage.title_length <= starts[-1]
    return in_both and any(passage.word_classes(start, 1) == "a" for start in starts)


def _line(passage: Passage, keys: Keys, starts: list[int], score: float) -> str:
    length = len(keys)
    spelling = (
        _base_form(passage, starts, length)
        if len(starts) > 1
        else passage.spelling(starts[0], length)
    )
    if length > 2:
        classes = passage.word_classes(starts[0], length)
        keys = tuple(key for key, c in zip(keys, classes, strict=True) if c not in "OD")
    return f"{score:.2f}\t{spelling}\t{' '.join(keys)}"


def _base_form(passage: Passage, starts: list[int], length: int) -> str:
    """`best_form`; but a German adjective has its base form with no article: "Grüner Strom"."""
    spellings = [passage.spelling(start, length) for start in starts]
    if len(set(spellings)) == 1:
        return spellings[0]
    if passage.grammar.name == "de" and length > 1:
        uses = zip(starts, spellings, strict=True)
        bare = {spelling.lower() for start, spelling in uses if passage.classes[2 * start] == "."}
        spellings = [spelling for spelling in spellings if spelling.lower() in bare] or spellings
    return best_form(Counter(spellings))


@cache
def _table() -> dict[str, dict[str, float]]:
    return tomllib.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
