"""The words that stand near a word."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from keywd_scrapy.arrays import Numbers
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.matcher import Matches
from keywd_scrapy.questions import measures
from keywd_scrapy.questions.cells import Table, table_of
from keywd_scrapy.questions.model import Limit, question
from keywd_scrapy.questions.node import WINDOW, AnyForm, NodeWords, in_window, matches_of
from keywd_scrapy.questions.options import Number
from keywd_scrapy.questions.view import Block, Column, Cut, Link, Listing, Row, Total, count_column
from keywd_scrapy.questions.words import Case, StopWords, Unit, WordList, best

_COLUMNS = {
    "term": Column("Word"),
    "count": count_column("Near"),
    "total": count_column("Total"),
    "log_dice": Column("logDice", "number", ".2f"),
    "mi": Column("MI", "number", ".2f", optional=True),
    "g2": Column("G²", "number", ",.1f", optional=True),
    "left": count_column("Left", optional=True),
    "right": count_column("Right", optional=True),
}
_LEAST = Number("Least count", "only words that stand near it so often", name="min")


@dataclass(frozen=True)
class Collocate:
    """A word that stands `count` times near the node, and `total` times in the texts."""

    term: str
    count: int
    total: int
    log_dice: float
    mi: float
    g2: float
    left: int
    right: int


@dataclass(frozen=True)
class Collocates:
    """What `collocates` returns. The node has `matches` occurrences among `words` words."""

    matches: int
    words: int
    window_words: int
    """How many words the windows of all matches have."""
    total: int
    """The number of rows before the limit."""
    rows: list[Collocate]
    made_with: dict[str, Any]

    def table(self) -> Table:
        """@private"""
        return table_of(Collocate, self.rows)

    def cut(self) -> Cut:
        """@private"""
        return Cut(len(self.rows), self.total, "collocate")

    def view(self, corpus: Corpus, limit: int) -> Iterator[Block]:
        """@private"""
        total = "{n} match among {words} words.|{n} matches among {words} words."
        yield Total(total, n=self.matches, words=self.words)
        empty = "No word stands near it that often." if self.matches else ""
        yield Listing(_COLUMNS, list(map(vars, self.rows)), "", empty, {"term": self._lines})
        yield self.cut()

    def _lines(self, row: Row) -> Link:
        asked = self.made_with
        window = dict(zip(("left", "right"), asked["window"], strict=True))
        same = {name: asked[name] for name in ("any_form", "case", "unit")}
        return Link("kwic", {"q": asked["word"], "near": row["term"]} | window | same)


@question("collocates", rows=25, data_rows=1000)
def collocates(
    corpus: Corpus,
    word: NodeWords,
    *,
    window: Annotated[int | tuple[int, int], WINDOW] = 5,
    min_count: Annotated[int, _LEAST] = 2,
    unit: Unit = "forms",
    any_form: AnyForm = False,
    case: Case = False,
    stop_words: StopWords = True,
    limit: Limit = 0,
) -> Collocates:
    """The exact forms or the lemmas near a word and in its sentence, by logDice, then by alphabet.

    `window` is how many words count on each side, or on the left and the right. The word is
    matched as in `kwic`. A `limit` of 0 keeps all rows.
    """
    positions, (before, after) = corpus.positions(), WINDOW.checked("window", window)
    matches = matches_of(positions, word, any_form, case, unit)
    words, size = WordList(positions, unit, case), int(positions.sizes.sum())
    left, right = _counts(words, matches, -1, before), _counts(words, matches, 1, after)
    near = left + right
    slots = int(near.sum())
    if not stop_words:
        near[words.at[positions.is_stop_word]] = 0
    found = np.flatnonzero(near >= max(1, min_count))
    kept = found[best(measures.log_dice(near[found], len(matches), words.counts[found]), limit)]
    count, total = near[kept], words.counts[kept]
    scores = (
        measures.log_dice(count, len(matches), total),
        measures.mutual_information(count, slots or 1, total, size),
        measures.g2(count, np.maximum(total - count, 0), slots, np.maximum(size - slots, total)),
    )
    columns = count, total, *(score.round(4) for score in scores), left[kept], right[kept]
    terms = words.spellings(*words.occurrences(kept))
    rows = list(map(Collocate, terms, *(column.tolist() for column in columns)))
    return Collocates(len(matches), size, slots, len(found), rows, corpus.made_with())


def _counts(words: WordList, matches: Matches, step: int, size: int) -> Numbers:
    """How often each word stands in the windows on one side."""
    counts = np.zeros(len(words.words), np.int64)
    for _, at in in_window(matches, step, size):
        counts += np.bincount(words.at[at], minlength=len(counts))
    return counts
