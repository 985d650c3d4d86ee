"""How each candidate stands to the best ones of its text: it may say the same in other words."""

from collections.abc import Iterator

import numpy as np

from keywd_scrapy.arrays import Mask, Numbers, among, highest, interned, ranks, spread
from keywd_scrapy.keyphrases.candidates import Candidates
from keywd_scrapy.keyphrases.words import Compounds, Words

CONTENDERS = 28
RIVALS = 12
"""Each of a text's first `CONTENDERS` is compared with its first `RIVALS`."""

_SHARED_LETTERS = 5
_LONGEST_ABBREVIATION = 6


class Rivals:
    """The relations between candidates, given a first score for each."""

    def __init__(self, candidates: Candidates, words: Words, scores: Numbers) -> None:
        self._found, self._words, self._scores = candidates, words, scores
        order = np.lexsort((-scores, candidates.text))
        self.rank = np.empty(len(order), np.int64)
        self.rank[order] = places = ranks(candidates.text)
        sizes = np.minimum(np.bincount(candidates.text)[candidates.text], RIVALS)
        own, nth = spread(sizes * (places < CONTENDERS))
        keep = places[own] != nth
        self._own, self._other = order[own[keep]], order[(own - places[own] + nth)[keep]]
        self._best = scores[order[np.arange(len(order)) - places]]
        self._abbreviated, self._parts = self._abbreviations(), self._parts_and_wholes()

    def features(self) -> Numbers:
        """For each relation, the chance of the best rival above a candidate, and of that below."""
        found, size = self._found, len(self._scores)
        columns = [self._scores / 2, self._best / 2, np.log1p(self.rank)]
        columns += [found.shown.length > 1, np.log(found.count)]
        relations = np.array(list(self._relations()))
        relation, pair = np.divmod(np.flatnonzero(relations), relations.shape[1] or 1)
        own, other = self._own[pair], self._other[pair]
        cells = (2 * relation + (self.rank[other] > self.rank[own])) * size + own
        chances = (1 / (1 + np.exp(-self._scores))).astype(np.float32)
        table = highest(cells, chances[other], 2 * len(relations) * size).reshape(-1, size)
        return np.concatenate([columns, table], dtype=np.float32).T

    def repeats(self) -> tuple[Numbers, Numbers]:
        """Pairs of a candidate and one below which it says nothing new.

        That is its abbreviation or its long form, or the only phrase that implies it.
        """
        found, own, other = self._found, self._own, self._other
        start, offset = found.shown.start, found.shown.start[own] - found.shown.start[other]
        is_inside = found.shown.is_implied[own] & ~found.shown.is_implied[other] & (offset >= 0)
        is_inside &= (offset < found.shown.length[other]) & (found.count[own] <= found.count[other])
        is_inside &= found.batch.classes[start[own]] != ord("a")
        chosen = self._abbreviated | is_inside
        return own[chosen], other[chosen]

    def outdone(self, scores: Numbers) -> Numbers:
        """The phrases that score less than a part of theirs which stands nowhere else."""
        own, other = self._own[self._parts[3]], self._other[self._parts[3]]
        return np.asarray(own[scores[own] <= scores[other]])

    def _relations(self) -> Iterator[Mask]:
        words, shown, own, other = self._words, self._found.shown, self._own, self._other
        first, last = words.first[own], words.last[own]
        its_first, its_last = words.first[other], words.last[other]
        yield from (first == its_first, last == its_last, (first == its_last) | (last == its_first))
        yield from (_holds(words.beginning, its_first, last), _holds(words.ending, its_last, last))
        yield from (_holds(words.beginning, first, its_last), _holds(words.ending, last, its_last))
        beginnings = interned([key[:_SHARED_LETTERS] for key in words.keys])[1]
        endings = interned([key[-_SHARED_LETTERS:] for key in words.keys])[1]
        yield from (beginnings[first] == beginnings[its_first], endings[last] == endings[its_last])
        start, end = shown.start, shown.start + shown.length
        distance = np.maximum(start[own] - end[other], start[other] - end[own])
        yield from (distance < 0, distance == 0, (distance > 0) & (distance < 3))
        yield self._abbreviated
        yield from self._parts

    def _parts_and_wholes(self) -> list[Mask]:
        """Where it is a part of its rival, and one that is never without it. Then the reverse."""
        words, own, other = self._words, self._own, self._other
        shares = (words.first[own] == words.first[other]) | (words.last[own] == words.last[other])
        longer = (self._found.shown.length[other] - self._found.shown.length[own]) * shares
        more = self._found.count[other] - self._found.count[own]
        return [longer > 0, (longer > 0) & (more >= 0), longer < 0, (longer < 0) & (more <= 0)]

    def _abbreviations(self) -> Mask:
        """Its initials, or what explains it in brackets: "Weltgesundheitsorganisation (WHO)"."""
        batch, shown = self._found.batch, self._found.shown
        is_short = (shown.length == 1) & (batch.class_of_form[shown.form] == ord("X"))
        is_long = ~is_short & ~among(batch.classes[shown.start], "GTL") & ~shown.is_implied
        pairs = np.flatnonzero(
            (is_short[self._own] & is_long[self._other])
            | (is_long[self._own] & is_short[self._other])
        )
        own, other = self._own[pairs], self._other[pairs]
        short, long = np.where(is_short[own], own, other), np.where(is_short[own], other, own)
        end = shown.start[long] + shown.length[long]
        is_after = (batch.kinds[end] == ord("(")) & (batch.form[end] == shown.form[short])
        is_before = (batch.kinds[shown.start[long]] == ord("(")) & (
            batch.form[shown.start[long] - 1] == shown.form[short]
        )
        initials = interned([key[:1] for key in self._words.keys])[1]
        begin_alike = initials[self._words.first[short]] == initials[self._words.first[long]]
        result = np.zeros(len(self._own), bool)
        for at in np.flatnonzero(
            is_after | is_before | (begin_alike & (shown.length[long] > 1))
        ).tolist():
            start = shown.start[long[at]]
            words = batch.parts[2 * start + 1 : 2 * end[at] : 2]
            result[pairs[at]] = _abbreviates(
                batch.forms[shown.form[short[at]]], words, is_after[at] or is_before[at]
            )
        return result


def _holds(compounds: Compounds, whole: Numbers, part: Numbers) -> Mask:
    place = compounds.place[whole]
    return np.asarray((compounds.place[part] < place) & (place < compounds.end[part]))


def _abbreviates(short: str, words: list[str], is_beside: bool) -> bool:
    """Beside each other, its letters may stand inside words, and a long name may lack one."""
    if not 1 < len(short) <= _LONGEST_ABBREVIATION:
        return False
    if is_beside:
        letters = "".join(words).lower()
        missing = sum(letter not in letters for letter in short.lower())
        return len(letters) > 2 * len(short) and missing <= (len(short) > 2 and len(letters) > 20)
    parts = "-".join(words).split("-")
    capitals = "".join([part[:1] for part in parts if part.istitle()])
    return short.upper() in (capitals, "".join([part[:1] for part in parts]).upper())
