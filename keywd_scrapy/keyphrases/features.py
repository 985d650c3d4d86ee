"""What speaks for and against each candidate, as a row of numbers for the model to weigh."""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from keywd_scrapy.arrays import Numbers, among, codes, highest, spread
from keywd_scrapy.keyphrases.batch import CLOSES_QUOTE, GAP_KINDS, JOINING, OPENS_QUOTE
from keywd_scrapy.keyphrases.candidates import Candidates
from keywd_scrapy.keyphrases.grammar import FUNCTION_CLASSES, OPEN_CLASSES
from keywd_scrapy.keyphrases.model import LEARNED
from keywd_scrapy.keyphrases.words import Compounds, Words

_SYMBOLS = f"{OPEN_CLASSES}9JZ{FUNCTION_CLASSES}SFV{GAP_KINDS[len(JOINING) :]}"
_COLUMN = np.zeros(128, np.int64)
_COLUMN[codes(_SYMBOLS)] = range(len(_SYMBOLS))
_EDGES = len(OPEN_CLASSES) + 3  # the symbols with which a phrase can begin or end
_WIDTHS = _EDGES, _SYMBOLS.index("V"), _EDGES, len(_SYMBOLS), len(_SYMBOLS)  # of `_classes`


def features(candidates: Candidates, words: Words) -> Numbers:
    """A row for each candidate, mostly from 0 to 3. The first `LEARNED` are left for its words."""
    columns = [
        *_frequency(candidates),
        *_place(candidates),
        *_cohesion(candidates),
        *_setting(candidates),
        *_parts(candidates),
        *_in_compounds(candidates, words, words.beginning),
        *_in_compounds(candidates, words, words.ending),
        *words.first_traits,
        *words.last_traits,
    ]
    *offsets, width = accumulate(_WIDTHS, initial=LEARNED + len(columns))
    table = np.zeros((width, len(candidates)), np.float32)
    for at, column in enumerate(columns, LEARNED):
        table[at] = column
    for offset, (row, symbol, share) in zip(offsets, _classes(candidates), strict=True):
        np.add.at(table.ravel(), (offset + _COLUMN[symbol]) * len(candidates) + row, share)
    return table.T


def _frequency(found: Candidates) -> Iterator[Numbers]:
    batch, count, uses = found.batch, found.count, found.uses
    yield from (np.log(count), count == 1, count == 2)
    yield count / highest(found.text, count, batch.size)[found.text]
    yield np.log1p(np.diff(batch.starts)[found.text] / 100)
    yield np.log1p(np.arange(len(found)) - np.searchsorted(found.text, found.text)) / 2
    yield from (found.share(uses.is_implied), found.shown.is_implied, found.share(uses.is_short))


def _place(found: Candidates) -> Iterator[Numbers]:
    """Whether it is in the title, how early and how late in the body, and in what lines."""
    batch, start = found.batch, found.uses.start
    body, end = batch.body_starts[found.text], batch.starts[found.text + 1]
    first, last = start[found.firsts], start[found.firsts + found.count - 1]
    in_title = start < body[found.uses.phrase]
    earliest = found.reduced(np.minimum, np.where(in_title, end[found.uses.phrase] - 1, start))
    yield from (first < body, last < body, first == batch.starts[found.text])
    yield body - batch.starts[found.text] > 1
    yield np.log1p((earliest - body) / 10)
    yield from ((earliest - body) / (end - body), np.maximum(last - body, 0) / (end - body))
    sentence = np.cumsum(batch.breaks != ord(" "))
    yield from (np.log1p(sentence[earliest] - sentence[body]), sentence[earliest] == sentence[body])
    line = np.cumsum(batch.breaks == ord("\n"))
    yield np.log1p(line[earliest] - line[body])
    size = np.bincount(line)[line[start]]
    yield from (found.share(~in_title & (size < 10)), np.log(found.reduced(np.maximum, size)) / 3)
    yield found.share(
        (np.diff(start, prepend=0) < 30) & (np.diff(found.uses.phrase, prepend=-1) == 0)
    )


def _cohesion(found: Candidates) -> Iterator[Numbers]:
    """Whether it stands alone, or goes on to the same neighbour time and again."""
    batch, uses, shown, spans = found.batch, found.uses, found.shown, found.spans
    end = uses.start + uses.length
    yield from (shown.length == length for length in range(1, 5))
    yield found.share(uses.is_piece)
    yield (spans.name_end[shown.start] == shown.start + shown.length) & (shown.length > 1)
    is_open, is_joined = batch.is_class(OPEN_CLASSES), among(batch.kinds, JOINING)
    sides = is_joined[uses.start] & is_open[uses.start - 1], is_joined[end] & is_open[end]
    yield found.share(~sides[0] & ~sides[1]) > 0
    for side, gap in zip(sides, (uses.start, end), strict=True):
        yield found.share(batch.kinds[gap] == ord("="))
        yield found.share(side & (batch.kinds[gap] == ord("=")))


def _setting(found: Candidates) -> Iterator[Numbers]:
    """Quotes, and what kind of sentence it stands in."""
    batch, uses = found.batch, found.uses
    end = uses.start + uses.length
    opens, closes = batch.gap_is(OPENS_QUOTE), batch.gap_is(CLOSES_QUOTE)
    yield found.share(opens[uses.start] & closes[end])
    places = np.arange(len(opens))
    opened = np.maximum.accumulate(places * opens)
    closed = np.maximum.accumulate(places * ((closes & ~opens) | (batch.kinds == ord("\n"))))
    yield found.share(((opened >= closed) & opens[opened])[uses.start])
    sentence = np.cumsum(batch.breaks != ord(" "))
    size = np.bincount(sentence)
    for classes in ("q", "GURHLX", "9Z"):
        shares = np.bincount(sentence, batch.is_class(classes)) / np.maximum(size, 1)
        yield found.reduced(np.minimum, shares[sentence[uses.start]]) * 5
    yield found.share(
        (batch.classes[uses.start - 2] == ord("q"))
        & (sentence[uses.start - 2] == sentence[uses.start])
    )
    yield found.share(places[uses.start] - (size.cumsum() - size)[sentence[uses.start]] < 3)


def _parts(found: Candidates) -> Iterator[Numbers]:
    """How often its words stand in the text, with it or without, and whether in the title."""
    batch, shown = found.batch, found.shown
    in_title = batch.anywhere(~batch.in_body)
    for at in (shown.start, shown.start + shown.length - 1):
        yield from (np.log(batch.uses[batch.word[at]]), in_title[at])
        yield np.minimum(1, found.count / batch.uses[batch.word[at]])


def _in_compounds(found: Candidates, words: Words, compounds: Compounds) -> Iterator[Numbers]:
    """The uses of the single words that begin (or end) with it, and of those that it does with."""
    single = np.flatnonzero(found.shown.length == 1)
    base = found.text[single] * len(words.keys)
    places = base + compounds.place[words.last[single]]
    order = places.argsort()
    single, places = single[order], places[order]
    ends = np.searchsorted(places, base[order] + compounds.end[words.last[single]])
    part, nth = spread(np.maximum(0, ends - np.arange(len(single)) - 1))
    part, compound = single[part], single[part + nth + 1]
    in_title = found.uses.start[found.firsts] < found.batch.body_starts[found.text]
    for own, other in ((part, compound), (compound, part)):
        yield np.log1p(np.bincount(own, found.count[other], len(found)))
        yield np.bincount(own, in_title[other], len(found)) > 0


def _classes(found: Candidates) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
    """Candidates, a class and its share: in the first, second and last token, and on each side."""
    batch, uses, shown = found.batch, found.uses, found.shown
    last = batch.classes[shown.start + shown.length - 1]
    last = np.where(shown.is_implied, batch.class_of_form[shown.form], last)
    for least, classes in (
        (2, batch.classes[shown.start]),
        (3, batch.classes[shown.start + 1]),
        (1, last),
    ):
        rows = np.flatnonzero(shown.length >= least)
        yield rows, classes[rows], np.ones(len(rows), np.float32)
    is_joined, end = among(batch.kinds, JOINING), uses.start + uses.length
    shares = (1 / found.count).astype(np.float32)[uses.phrase]
    for gap, neighbour in ((uses.start, uses.start - 1), (end, end)):
        yield (
            uses.phrase,
            np.where(is_joined[gap], batch.classes[neighbour], batch.kinds[gap]),
            shares,
        )
