"""The keyword gold sets, and F1@10 against them."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import Stemmer

SETS = ("de_news", "de_web", "fr_wikinews", "en_duc", "en_inspec", "zh_csl")
TOP = 10

_STEMMERS = {code: Stemmer.Stemmer(code) for code in ("de", "en", "fr")}


class Example(NamedTuple):
    """A document, and the normal forms of the keywords that people gave it."""

    id: str
    lang: str
    title: str
    text: str
    gold: frozenset[str]


def read_set(folder: Path, name: str) -> list[Example]:
    """The documents of `NAME.jsonl`."""
    with (folder / f"{name}.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines if line.strip()]
    return [
        Example(r["id"], r["lang"], r["title"], r["text"], normal_forms(r["keywords"], r["lang"]))
        for r in rows
    ]


def normal_forms(phrases: Iterable[str], lang: str) -> frozenset[str]:
    """Phrases without case, punctuation or inflection."""
    folded = (unicodedata.normalize("NFKC", p.replace("\xad", "")).casefold() for p in phrases)
    split = filter(None, (re.findall(r"[^\W_]+", phrase) for phrase in folded))
    if lang not in _STEMMERS:
        return frozenset(map("".join, split))
    return frozenset(" ".join(_STEMMERS[lang].stemWords(words)) for words in split)


def f1(example: Example, keywords: Sequence[str]) -> float:
    """In percent. Only whole phrases match, and a short list counts as ten guesses."""
    hits = example.gold & normal_forms(keywords[:TOP], example.lang)
    return 200 * len(hits) / (TOP + len(example.gold))
