"""A page's best phrases by its own evidence, packed into one string."""

import heapq
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.phrases.features import Evidence
from keywd_scrapy.text.phrases.passage import Passage

WEIGHTS_PATH = Path(__file__).with_name("weights.toml")
SHORTLIST_LENGTH = 80


@cache
def weights(lang: str) -> dict[str, float]:
    """Each feature's weight for a language. `benchmarks/fit_phrases.py` writes them."""
    tables = tomllib.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
    return dict(tables.get(lang, tables["other"]))


def shortlist(passage: Passage) -> str:
    """A line for each phrase, best first; ties go to the one that stands first."""
    weight, evidence = weights(passage.grammar.name), Evidence(passage)
    phrases = passage.phrases()
    scores = {
        keys: sum(weight.get(name, 0) * x for name, x in evidence.features(keys, spans).items())
        for keys, spans in phrases.items()
    }
    return "\n".join(
        f"{scores[keys]:.2f}\t{best_form(Counter(map(passage.spelling, phrases[keys])))}\t"
        + " ".join(keys)
        for keys in heapq.nlargest(SHORTLIST_LENGTH, scores, key=scores.__getitem__)
    )


def unpack(packed: str) -> Iterator[tuple[float, str, list[str]]]:
    """Each phrase's score, spelling and keys."""
    for line in packed.splitlines():
        score, spelling, keys = line.split("\t")
        yield float(score), spelling, keys.split(" ")
