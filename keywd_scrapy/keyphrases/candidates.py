"""Each text's candidates: the spans that share their keys, with the short forms of a name."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from keywd_scrapy.arrays import (
    Mask,
    Numbers,
    among,
    grouped,
    ranks,
    spread,
    starts_of_runs,
)
from keywd_scrapy.keyphrases.batch import Batch
from keywd_scrapy.keyphrases.grammar import SHORT_NOUN
from keywd_scrapy.keyphrases.spans import Spans, find_spans

CANDIDATES = range(56, 96)
"""How many phrases of a text are weighed: one more for each `_TOKENS_EACH` of its tokens."""
_TOKENS_EACH = 25

_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass
class Uses:
    """The uses of phrases, in the order of the texts."""

    start: Numbers
    length: Numbers
    form: Numbers
    """That of its first token, or the one that the token implies."""
    phrase: Numbers
    is_implied: Mask
    is_piece: Mask
    """Whether it cuts a name."""
    is_short: Mask
    """Whether it is short for the phrase: "Kohl" for "Helmut Kohl"."""

    def where(self, chosen: Numbers) -> Self:
        """Those at some places, or under a mask."""
        return replace(self, **{f.name: getattr(self, f.name)[chosen] for f in fields(self)})


class Candidates:
    """The most frequent, early and long phrases of each text, in the texts' order."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.spans = batch, find_spans(batch)
        uses = _uses(batch, self.spans)
        self.uses = uses = _most_promising(batch, _with_whole_names(batch, self.spans, uses))
        """Their uses, candidate by candidate. `phrase` is the candidate's number."""
        self.firsts = np.flatnonzero(starts_of_runs(uses.phrase))
        """Where each candidate's uses begin."""
        self.count = np.diff(self.firsts, append=len(uses.phrase))
        places = np.arange(len(uses.phrase)) + len(uses.phrase) * (
            uses.is_short + 2 * uses.is_implied
        )
        self.shown = uses.where(self.reduced(np.minimum, places) % max(1, len(places)))
        """Each candidate's first use that spells it out, if it has one."""
        self.text = batch.text[self.shown.start]
        self.last_form = np.where(
            self.shown.is_implied,
            self.shown.form,
            batch.form[self.shown.start + self.shown.length - 1],
        )

    def __len__(self) -> int:
        return len(self.firsts)

    def reduced(self, how: np.ufunc, values: Numbers) -> Numbers:
        """The least, greatest or sum of some value of each candidate's uses."""
        return how.reduceat(values, self.firsts) if len(values) else values

    def share(self, which: Mask) -> Numbers:
        """The share of each candidate's uses that are under a mask."""
        return np.asarray(np.bincount(self.uses.phrase, which, len(self)) / self.count)


def _uses(batch: Batch, spans: Spans) -> Uses:
    sizes, forms = batch.implied
    at, nth = spread(sizes[batch.form] * (batch.classes != ord("S")))
    implied = forms[(sizes.cumsum() - sizes)[batch.form[at]] + nth]
    is_noun = among(batch.class_of_form[implied], "NERLUHXTA")
    at, implied = at[is_noun], implied[is_noun]
    start = np.append(spans.start, at)
    order = start.argsort(kind="stable")
    start, length = start[order], np.append(spans.length, np.ones_like(at))[order]
    form = np.append(batch.form[spans.start], implied)[order]
    is_implied, end = order >= len(spans.start), start + length
    is_piece = ~is_implied & ((spans.name_start[start] < start) | (spans.name_end[end - 1] > end))
    phrase, _ = grouped(_hashes(batch, start, length, form))
    return Uses(start, length, form, phrase, is_implied, is_piece, np.zeros(len(start), bool))


def _hashes(batch: Batch, start: Numbers, length: Numbers, form: Numbers) -> Numbers:
    """Of each use's text and keys, in 64 bits."""
    hashes = (batch.text[start] * len(batch.keys) + batch.key_of_form[form] + 1).astype(np.uint64)
    at, step = np.flatnonzero(length > 1), 1
    while len(at):
        mixed = hashes[at] * _ODD
        mixed = (mixed ^ mixed >> np.uint64(32)) * _ODD
        hashes[at] = mixed + batch.word[start[at] + step].astype(np.uint64)
        step += 1
        at = at[length[at] > step]
    return hashes


def _with_whole_names(batch: Batch, spans: Spans, uses: Uses) -> Uses:
    """A short form counts for its name, and what stands only as a piece of names is dropped."""
    count = np.bincount(uses.phrase)
    meant = _meant_phrases(batch, spans, uses, count)
    is_short = meant[uses.phrase] != uses.phrase
    stands_whole = np.zeros(len(count), bool)
    stands_whole[uses.phrase[~uses.is_piece | _is_subject(batch, spans, uses)]] = True
    if batch.grammar.declines:  # "Wasserstoff" that is always "grüner Wasserstoff"
        is_modified = (batch.kinds[uses.start] == ord("=")) & batch.is_class("a")[uses.start - 1]
        stands_whole &= np.bincount(uses.phrase, ~is_modified | uses.is_implied) > 0
    kept = stands_whole[uses.phrase] & ~(is_short & uses.is_piece)
    return replace(uses, phrase=meant[meant[uses.phrase]], is_short=is_short).where(kept)


def _meant_phrases(batch: Batch, spans: Spans, uses: Uses, count: Numbers) -> Numbers:
    """For each phrase, the commonest name that it is short for, or else itself."""
    start, end = spans.name_start[uses.start], spans.name_end[uses.start]
    opens, closes = uses.start == start, uses.start + uses.length == end
    name_at = np.zeros(len(batch.text), np.int64)
    is_name = opens & closes & ~uses.is_implied
    name_at[start[is_name]] = uses.phrase[is_name]
    at = np.flatnonzero(uses.is_piece & (opens != closes) & (uses.start + uses.length <= end))
    pieces, name, opens = uses.where(at), name_at[start[at]], opens[at]
    own, following = batch.classes[pieces.start], batch.classes[pieces.start + 1]
    is_person, is_word = batch.classes[start[at]] == ord("G"), pieces.length == 1
    is_mostly = 2 * count[name] >= count[pieces.phrase]
    is_head = np.where(
        is_word, is_person | (among(following, "OW9") & ~among(own, "LX")), is_mostly
    )
    in_body = np.flatnonzero(batch.in_body[uses.start])
    is_first = np.zeros(len(uses.start), bool)
    is_first[in_body[grouped(uses.phrase[in_body])[1]]] = True
    is_rare = among(batch.classes[start[at]], "UY") & is_first[at]
    is_surname = is_person | (among(own, "URH") & (is_rare | is_mostly))
    is_tail = np.where(is_word, is_surname & (own != ord("L")), own != ord("G"))
    chosen = np.flatnonzero(np.where(opens, is_head, is_tail))
    chosen = chosen[np.argsort(-count[name[chosen]], kind="stable")]
    chosen = chosen[grouped(pieces.phrase[chosen])[1]]
    meant = np.arange(len(count))
    meant[pieces.phrase[chosen]] = name[chosen]
    return meant


def _is_subject(batch: Batch, spans: Spans, uses: Uses) -> Mask:
    """A place, an acronym or a long noun may be a keyword even where a name holds it."""
    is_long = batch.lengths[uses.form] > SHORT_NOUN
    own, opener = batch.classes[uses.start], batch.classes[spans.name_start[uses.start]]
    is_pair = spans.name_end[uses.start] - spans.name_start[uses.start] == 2
    is_noun = among(own, "LX") | (among(own, "NE") & is_long)
    is_firm = (batch.kinds[uses.start] == ord("&")) | (batch.kinds[uses.start + 1] == ord("&"))
    return np.asarray(is_noun & is_pair & (uses.length == 1) & (opener != ord("G")) & ~is_firm)


def _most_promising(batch: Batch, uses: Uses) -> Uses:
    """The uses of each text's `CANDIDATES`, which are numbered anew."""
    phrase, firsts = grouped(uses.phrase)
    count, start = np.bincount(phrase), uses.start[firsts]
    text, classes = batch.text[start], batch.class_of_form[uses.form[firsts]]
    length, sums = uses.length[firsts], np.cumsum(batch.lengths[batch.form])
    letters = batch.lengths[uses.form[firsts]] + sums[start + length - 1] - sums[start]
    weight = (1 + ((length > 1) & (count > 1))) * (1 + 3 * among(classes, "GLXURK"))
    promise = count * letters.clip(4, 16)
    promise = promise * np.sqrt(promise) * weight / (start - batch.starts[text] + 60)
    order = np.lexsort((firsts, -promise, text))
    most = np.minimum(CANDIDATES.start + np.diff(batch.starts) // _TOKENS_EACH, CANDIDATES.stop)
    order = order[ranks(text[order]) < most[text[order]]]
    number = np.full(len(firsts), -1)
    number[order] = np.arange(len(order))
    phrase = number[phrase]
    at = np.flatnonzero(phrase >= 0)
    return replace(uses, phrase=phrase).where(at[phrase[at].argsort(kind="stable")])
