"""The labelled texts, and how a list of keywords scores against them."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import Stemmer

from keywd_scrapy.ingest.records import Records
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.tokens import Tokens, tokenize

SETS = ("de_labelled", "de_news", "de_web", "fr_wikinews", "en_duc", "en_inspec", "zh_csl")
MORE_LABELS = Path(__file__).with_name("keyword_labels.jsonl")
"""Model-labelled tags for texts in other files of the data folder.

A third of the English ones set an empty title. Or else the model would tell them from the untitled
en_duc by that, and give any text without a title the long phrases of that set.
"""
TOP = 10

_STEMMERS = {code: Stemmer.Stemmer(code) for code in ("de", "en", "fr")}


class Example(NamedTuple):
    """A text and its tags."""

    id: str
    lang: str
    title: str
    text: str
    tags: dict[str, int]
    """A tag's number by the normal form of each of its spellings."""
    core: int
    """How many of the first tags an editor must have. 0 where people chose the keywords."""

    def tokens(self) -> Tokens:
        """As an ingest makes them."""
        text = "\n".join(filter(None, map(clean, self.text.splitlines())))
        return tokenize(clean(self.title), text, self.lang)

    def tag_of(self, keyword: str) -> int:
        """The number of the tag that a keyword spells, or -1. Only whole phrases match."""
        return self.tags.get(normal_form(keyword, self.lang), -1)

    def scores(self, keywords: Sequence[str]) -> tuple[float, ...]:
        """In percent: fit@5, fit@10 and core@10, or else F1@10. A tag counts once."""
        five, ten = (set(map(self.tag_of, keywords[:top])) - {-1} for top in (5, TOP))
        if not self.core:
            return (200 * len(ten) / (TOP + len(self.tags)),)
        core = sum(tag < self.core for tag in ten)
        return 100 * len(five) / 5, 100 * len(ten) / TOP, 100 * core / self.core


def read_set(folder: Path, name: str) -> list[Example]:
    """The texts of `NAME.jsonl`."""
    return list(map(_example, _rows(folder / f"{name}.jsonl")))


def read_more(data: Path) -> dict[str, list[Example]]:
    """The texts that `MORE_LABELS` names, by set."""
    labels, sets = _rows(MORE_LABELS), defaultdict(list)
    texts = {
        (file, text.get("id") or text["url"]): text
        for file in {row["file"] for row in labels}
        for text in (_rows if file.endswith(".jsonl") else _pages)(data / file)
    }
    for row in labels:
        text = {"title": "", **texts[row["file"], row["id"]], "lang": row["set"][:2]}
        sets[row["set"]].append(_example(text | row))
    return sets


def normal_form(phrase: str, lang: str) -> str:
    """A phrase without case, punctuation or inflection."""
    folded = unicodedata.normalize("NFKC", phrase.replace("\xad", "")).casefold()
    words = re.findall(r"[^\W_]+", folded)
    return " ".join(_STEMMERS[lang].stemWords(words)) if lang in _STEMMERS else "".join(words)


def cell(examples: Sequence[Example], lists: Sequence[Sequence[str]]) -> str:
    """The mean scores of a list for each text, for a table."""
    rows = [example.scores(found) for example, found in zip(examples, lists, strict=True)]
    return " / ".join(f"{sum(column) / len(rows):.1f}" for column in zip(*rows, strict=True))


def _rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def _pages(archive: Path) -> list[dict[str, Any]]:
    pages = (record.page for record in Records([str(archive)]))
    return [{"url": page.url, "title": page.heading, "text": page.text} for page in pages]


def _example(row: dict[str, Any]) -> Example:
    core = row.get("core", [])
    tags = core + row["fit"] if core else [[keyword] for keyword in row["keywords"]]
    numbered = reversed(list(enumerate(tags)))
    numbers = {normal_form(form, row["lang"]): n for n, tag in numbered for form in tag}
    numbers.pop("", None)
    return Example(row["id"], row["lang"], row["title"], row["text"], numbers, len(core))
