"""A word in its contexts: concordance lines, and the words that stand near it."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus, dictionary_order
from keywd_scrapy.corpus.matcher import Matches, find
from keywd_scrapy.corpus.patterns import split_words
from keywd_scrapy.corpus.positions import Numbers, Positions
from keywd_scrapy.corpus.query import QueryError
from keywd_scrapy.errors import UsageError
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.words import HAN_RUN
from keywd_scrapy.questions import measures
from keywd_scrapy.questions.cells import Table, table_of
from keywd_scrapy.questions.frequency import WordList, best, check_counts

MAX_WIDTH = 1000
MAX_WINDOW = 20
MAX_WORDS = 30
"""In what is looked for. Each Chinese character counts."""

_SORTED_WORDS = 3
_OTHER_WILDCARD = re.compile(r"\||[A-Za-zÀ-ž]\?[a-zß-ž]")


@dataclass(frozen=True)
class ConcordanceLine:
    """A match with the text around it. It begins at `document.text[position]`."""

    url: str
    left: str
    match: str
    right: str
    title: str
    date: str | None
    position: int


@dataclass(frozen=True)
class Concordance:
    """What `kwic` returns. `total` and `pages` count all matches, whichever the rows show."""

    total: int
    pages: int
    rows: list[ConcordanceLine]
    made_with: dict[str, Any]

    def table(self) -> Table:
        """The columns and rows of its CSV. @private"""
        return table_of(ConcordanceLine, self.rows)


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
    total: int
    """The number of rows before the limit."""
    rows: list[Collocate]
    made_with: dict[str, Any]

    def table(self) -> Table:
        """The columns and rows of its CSV. @private"""
        return table_of(Collocate, self.rows)


def kwic(
    corpus: Corpus,
    words: str,
    *,
    any_form: bool = False,
    case: bool = False,
    sort: Literal["left", "right"] | None = None,
    width: int = 50,
    sample: int | None = None,
    seed: int = 0,
    limit: int = 0,
) -> Concordance:
    """Each place where the words stand in a row, with up to `width` characters on either side.

    Words match in their exact form and any case, and `*` stands for any characters of one word.
    Rows are in corpus order, or sorted by the three words on one side. `sample` draws so many
    matches, the same ones for the same `seed`. A `limit` of 0 keeps all rows.
    """
    if not 0 <= width <= MAX_WIDTH or sort not in (None, "left", "right"):
        raise UsageError(f"width is a number up to {MAX_WIDTH}, and sort is left or right")
    check_counts(sample=sample, limit=limit)
    positions = corpus.positions()
    matches = _matches(positions, words, any_form, case)
    first, last = matches.first, matches.last
    shown: Numbers = np.arange(len(first))
    if sample is not None and sample < len(first):
        shown = np.array(sorted(random.Random(seed).sample(range(len(first)), sample)), np.int64)
    if sort:
        edges, step = (first, -1) if sort == "left" else (last, 1)
        shown = shown[_order(positions, edges[shown], step)]
    shown = shown[: limit or None]
    rows = list(_lines(corpus, positions, matches.where(shown), width))
    pages = len(matches.pages())
    return Concordance(len(first), pages, rows, corpus.made_with())


def collocates(
    corpus: Corpus,
    word: str,
    *,
    window: int | tuple[int, int] = 5,
    min_count: int = 2,
    any_form: bool = False,
    case: bool = False,
    stop_words: bool = True,
    limit: int = 0,
) -> Collocates:
    """The exact forms near a word and in its sentence, by logDice, then by the alphabet.

    `window` is how many words count on each side, or on the left and the right. The word is
    matched as in `kwic`. A `limit` of 0 keeps all rows.
    """
    before, after = _sides(window)
    check_counts(limit=limit)
    positions = corpus.positions()
    matches = _matches(positions, word, any_form, case)
    first, last = matches.first, matches.last
    words, size = WordList(positions, case), int(positions.sizes.sum())
    left, right = _neighbours(words, first, -1, before), _neighbours(words, last, 1, after)
    near = left + right
    slots = int(near.sum())
    if not stop_words:
        near[words.of_form[positions.tokens[positions.is_stop_word]]] = 0
    found = np.flatnonzero(near >= max(1, min_count))
    kept = found[best(measures.log_dice(near[found], len(first), words.counts[found]), limit)]
    count, total = near[kept], words.counts[kept]
    scores = (
        measures.log_dice(count, len(first), total),
        measures.mutual_information(count, len(first) or 1, total, size),
        measures.g2(count, np.maximum(total - count, 0), slots, np.maximum(size - slots, total)),
    )
    columns = count, total, *(score.round(4) for score in scores), left[kept], right[kept]
    rows = list(map(Collocate, words.spellings(kept), *(column.tolist() for column in columns)))
    return Collocates(len(first), size, len(found), rows, corpus.made_with())


def checked_words(text: str) -> str:
    """A typed word or phrase, cleaned. Raises `UsageError` if it cannot be looked for."""
    if not (size := word_count(text := clean(text))):
        raise QueryError("there is no word to look for in “{text}”", text=text)
    if "/" not in text and _OTHER_WILDCARD.search(text):  # a URL may have them
        raise QueryError("cannot look for “{text}”: the only wildcard is *", text=text)
    if size > MAX_WORDS:
        raise QueryError("look for at most {most} words at a time", most=MAX_WORDS)
    return text


def word_count(text: str) -> int:
    """How many words it takes to look for a text. Each Chinese character is one."""
    return sum(len(word) if HAN_RUN.match(word) else 1 for word in split_words(text)[1::2])


def _sides(window: int | tuple[int, int]) -> tuple[int, int]:
    """How many words a window has on the left and on the right. Raises `QueryError`."""
    before, after = (window, window) if isinstance(window, int) else window
    if not (0 <= before <= MAX_WINDOW and 0 <= after <= MAX_WINDOW and before + after):
        raise QueryError(
            "a window has at least 1 word, and up to {most} on a side", most=MAX_WINDOW
        )
    return before, after


def _matches(positions: Positions, text: str, any_form: bool, case: bool) -> Matches:
    return find(positions, [checked_words(text)], any_form=any_form, case=case)


def _order(positions: Positions, edges: Numbers, step: int) -> Numbers:
    """The order of matches by the words that go out from these ends of them."""
    vocabulary = positions.vocabulary
    columns, at = [], edges
    for _ in range(_SORTED_WORDS):
        at = np.where(positions.is_word[at], at + step, at)  # it stays on the end of a text
        columns.append(positions.tokens[at])
    used = vocabulary.used(np.concatenate(columns))
    keys = [(dictionary_order(word), word) for word in map(vocabulary.lowered.__getitem__, used)]
    places = {key: place for place, key in enumerate(sorted(set(keys)))}
    ranks = np.zeros(vocabulary.end + 1, np.int32)
    ranks[used] = list(map(places.__getitem__, keys))
    return np.lexsort([ranks[column] for column in reversed(columns)])


def _lines(
    corpus: Corpus, positions: Positions, matches: Matches, width: int
) -> Iterator[ConcordanceLine]:
    lengths = np.fromiter(map(len, positions.vocabulary.forms), np.int64)
    titles, dates = corpus.column("title"), corpus.column("published")

    @lru_cache(maxsize=1)
    def layout(document: int) -> tuple[int, str, Numbers, Numbers]:
        """A document's first position, its text, and where each token begins and ends in it."""
        start, stop = positions.starts[document : document + 2].tolist()
        sizes = lengths[positions.tokens[start:stop]]
        ends = np.cumsum(sizes + lengths[positions.gaps[start:stop]])
        return start, corpus.text(corpus.urls[document]).replace("\n", " "), ends - sizes, ends

    lines = {}
    for first, last in sorted(zip(matches.first.tolist(), matches.last.tolist(), strict=True)):
        url = corpus.urls[document := int(positions.documents[first])]
        offset, text, starts, ends = layout(document)
        start, end = int(starts[first - offset]), int(ends[last - offset])
        left = text[starts[starts.searchsorted(start - width)] if start > width else 0 : start]
        right = text[end : ends[ends.searchsorted(end + width, "right") - 1]]
        lines[first] = ConcordanceLine(
            url, left, text[start:end], right, titles[url], dates[url], start
        )
    return map(lines.__getitem__, matches.first.tolist())


def _neighbours(words: WordList, at: Numbers, step: int, window: int) -> Any:
    """How often each word stands within so many steps of these positions, in their sentence."""
    positions, counts = words.positions, np.zeros(len(words.words), np.int64)
    for _ in range(window):
        at = at[positions.in_sentence[at + (step > 0)]] + step
        counts += np.bincount(words.of_form[positions.tokens[at]], minlength=len(counts))
    return counts
