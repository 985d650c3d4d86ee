"""A text's best phrases, packed into one string, and the keywords that a list of them gives."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from math import exp
from typing import Any

from keywd_scrapy.keyphrases.grammar import rules_of
from keywd_scrapy.lang.folders import language_data

Candidate = tuple[float, str, list[str]]
"""The log-odds that an editor would print a phrase, its spelling, and its words' keys."""

TRUSTED = 0.0
"""The log-odds above which a phrase may follow a part of itself."""


def pack(candidates: Iterable[Candidate]) -> str:
    """A line for each."""
    return "\n".join([f"{score}\t{term}\t{' '.join(keys)}" for score, term, keys in candidates])


def unpack(packed: str) -> Iterator[Candidate]:
    """Read a shortlist, lazily."""
    for line in packed.splitlines():
        score, spelling, keys = line.split("\t")
        yield float(score), spelling, keys.split(" ")


@lru_cache(maxsize=4096)
def chance(log_odds: float) -> float:
    """From 0.001 to 0.999, to three decimals."""
    return min(max(round(1 / (1 + exp(min(-log_odds, 20))), 3), 0.001), 0.999)


def without_variants(ranked: Iterable[Candidate], lang: str) -> Iterator[Candidate]:
    """Skip what a better phrase holds or is held by, or has a word that better ones use up."""
    rules, places = rules_of(lang), _places(lang)
    having: dict[str, list[set[str]]] = {}
    seen: set[str] = set()
    for candidate in ranked:
        words = [places[candidate[1]]] if candidate[1] in places else candidate[2]
        letters, keys = "".join(words).replace("-", ""), set(words)
        if letters in seen:
            continue
        if not keys.isdisjoint(having) and _repeats(keys, candidate[0], having, rules):
            continue
        for key in keys:
            having.setdefault(key, []).append(keys)
        seen.add(letters)
        yield candidate


def _repeats(
    keys: set[str], score: float, having: dict[str, list[set[str]]], rules: Mapping[str, Any]
) -> bool:
    """The model has seen the better phrases: if it trusts "Stuttgart 21" even so, that stays."""
    drops_parts = "part" in rules["repeats"]
    drops_wholes = "whole" in rules["repeats"] and score <= TRUSTED
    for key in keys:
        better = having.get(key, ())
        for other in better:
            if (drops_parts and keys <= other) or (drops_wholes and keys >= other):
                return True
        if len(better) >= rules["word_uses"]:
            return True
    return False


@cache
def _places(lang: str) -> Mapping[str, str]:
    """The code of each country that has several names, by these."""
    countries = language_data(lang, "places").items()
    return {name: code for code, names in countries for name in names.split(", ")}
