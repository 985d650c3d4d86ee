"""A page's best phrases by its own evidence, packed into one string."""

import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from math import inf
from pathlib import Path

from keywd_scrapy.keyphrases.citation import citation_form
from keywd_scrapy.keyphrases.features import Evidence
from keywd_scrapy.keyphrases.passage import Keys, Passage
from keywd_scrapy.keyphrases.soundness import sound_phrases
from keywd_scrapy.keyphrases.tags import tag_bonus

WEIGHTS_PATH = Path(__file__).with_name("weights.toml")

_SHORTEST_ABBREVIATED = 15  # characters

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
    """A line for each phrase, best first. Ties keep the order of `sound_phrases`."""
    evidence, phrases = Evidence(passage), sound_phrases(passage)
    scores = {}
    for keys, starts in phrases.items():
        score = 0.0
        for name, value in evidence.features(keys, starts):
            score += weights[name] * value
        scores[keys] = score
    for keys, starts in phrases.items():
        if len(keys) > 1 and _is_subject(passage, starts):
            scores[keys] = max(scores[keys], scores.get(keys[-1:], -inf) + 0.1)
    _make_names_whole(passage, phrases, scores)
    if passage.grammar.name == "de":
        for keys in scores:
            scores[keys] += tag_bonus(passage, phrases[keys], len(keys))
        _merge_abbreviations(passage, phrases, scores)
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
    start, length = starts[0], len(keys)
    words = passage.units[start].key
    for at in range(start + 1, start + length):
        if passage.classes[2 * at + 1] not in "OD":
            words += f" {passage.units[at].key}"
    return f"{score:.2f}\t{citation_form(passage, starts, length)}\t{words}"


def _make_names_whole(
    passage: Passage, phrases: dict[Keys, list[int]], scores: dict[Keys, float]
) -> None:
    """A piece of a name gives its place and its score to the name."""
    for keys, starts in list(phrases.items()):
        if span := passage.names.whole(starts, len(keys)):
            name = passage.keys[span[0] : span[1]]
            score = scores.pop(keys)
            if set(keys) <= set(name):
                if name not in phrases:
                    phrases[name] = passage.starts_of(name)
                scores[name] = max(score, scores.get(name, -inf))


def _merge_abbreviations(
    passage: Passage, phrases: dict[Keys, list[int]], scores: dict[Keys, float]
) -> None:
    """Of "Weltgesundheitsorganisation (WHO)" only the one with the higher score stays."""
    for keys in list(scores):
        start, end = phrases[keys][0], phrases[keys][0] + len(keys)
        if passage.parts[2 * end] == " (" and _is_abbreviated(passage, start, end):
            pair = keys, passage.keys[end : end + 1]
            if scores.keys() >= set(pair):
                del scores[min(pair, key=scores.__getitem__)]


def _is_abbreviated(passage: Passage, start: int, end: int) -> bool:
    """Whether capitals after a phrase stand for it. After a person they name a party."""
    grammar = passage.grammar
    return (
        end < len(passage.keys)
        and passage.word(end).isupper()
        and len(passage.spelling(start, end - start)) >= _SHORTEST_ABBREVIATED
        and not grammar.is_given_name(passage.word(start))
        and grammar.is_common(passage.word(end - 1))
    )


@cache
def _table() -> dict[str, dict[str, float]]:
    return tomllib.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
