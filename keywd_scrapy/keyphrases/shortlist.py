"""A text's best phrases, packed into one string, and the keywords that a list of them gives."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from math import exp

from keywd_scrapy.keyphrases.grammar import rules_of
from keywd_scrapy.lang.synonyms import territory_names

Candidate = tuple[float, str, list[str]]
"""The log-odds that an editor would print a phrase, its spelling, and its words' keys."""


def pack(candidates: Iterable[Candidate]) -> str:
    """A line for each."""
    return "\n".join([f"{score}\t{term}\t{' '.join(keys)}" for score, term, keys in candidates])


def unpack(packed: str) -> Iterator[Candidate]:
    """Read a shortlist, lazily."""
    for line in packed.splitlines():
        score, spelling, keys = line.split("\t")
        yield float(score), spelling, keys.split(" ")


def chance(log_odds: float) -> float:
    """From 0.001 to 0.999, to three decimals."""
    return min(max(round(1 / (1 + exp(-log_odds)), 3), 0.001), 0.999)


def without_variants(ranked: Iterable[Candidate], lang: str) -> Iterator[Candidate]:
    """Skip what a better phrase holds or is held by, or has a word that better ones use up."""
    rules, places = rules_of(lang), _places(lang)
    drops_parts, drops_wholes = "part" in rules["repeats"], "whole" in rules["repeats"]
    having: dict[str, list[set[str]]] = {}
    seen: set[str] = set()
    for candidate in ranked:
        keys = {places[candidate[1]]} if candidate[1] in places else set(candidate[2])
        if (letters := "".join(candidate[2]).replace("-", "")) in seen:
            continue
        for key in keys & having.keys():
            if len(having[key]) >= rules["word_uses"] or any(
                keys == better
                or (drops_parts and keys < better)
                or (drops_wholes and keys > better)
                for better in having[key]
            ):
                break
        else:
            for key in keys:
                having.setdefault(key, []).append(keys)
            seen.add(letters)
            yield candidate


@cache
def _places(lang: str) -> Mapping[str, str]:
    """The code of each country that has several names, by these."""
    countries = territory_names(lang).items()
    return {name: code for code, names in countries if len(names) > 1 for name in names}
