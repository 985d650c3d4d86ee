"""The one matcher: where phrases stand. Every count, mark, selection and context line asks it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from keywd_scrapy.arrays import Mask, Multimap, Numbers, sorting_order, starts_of_runs
from keywd_scrapy.corpus.fillers import Fillers, Rule
from keywd_scrapy.corpus.patterns import TIGHT, Automaton, signs_of
from keywd_scrapy.corpus.positions import Positions

Phrase = str | Sequence[str]
"""Words in a row, or several such spellings of one thing."""

_STARTS_AT_ONCE = 200_000  # so that the memory on the way is small beside that of the matches


@dataclass(frozen=True)
class Matches:
    """Arrays with an entry for each match, by phrase and then by position."""

    positions: Positions
    size: int
    """How many phrases were looked for."""
    phrase: Numbers
    """Its place among them."""
    first: Numbers
    """The position of the first token."""
    last: Numbers
    before: Numbers
    """How many characters of the first token precede the match, as "CDU/" does "CSU"."""
    after: Numbers

    @classmethod
    def renumbered(cls, size: int, *parts: tuple["Matches", Sequence[int]]) -> "Matches":
        """Several results as one, each with a new number for each phrase. -1 leaves one out."""
        columns = []
        for matches, numbers in parts:
            phrases = np.array(numbers, np.int32)[matches.phrase]
            own = matches.where(kept := phrases >= 0)
            columns.append([phrases[kept], own.first, own.last, own.before, own.after])
        return _in_order(parts[0][0].positions, size, _side_by_side(columns))

    def __len__(self) -> int:
        return len(self.phrase)

    @cached_property
    def page(self) -> Numbers:
        """The document, as an index into the texts of `positions`."""
        return self.positions.documents[self.first]

    @property
    def in_title(self) -> Mask:
        """Whether the match stands in a title."""
        return np.less(self.first, self.positions.text_starts[self.page])

    def where(self, kept: Mask | Numbers | slice) -> Self:
        """Some of the matches."""
        columns = self.phrase, self.first, self.last, self.before, self.after
        return type(self)(self.positions, self.size, *(column[kept] for column in columns))

    def of(self, phrase: int) -> Self:
        """The matches of one phrase."""
        return self.where(slice(*self._bounds[phrase : phrase + 2]))

    def pages(self, phrase: int = 0) -> list[int]:
        """The documents that have a phrase, in order."""
        pages = self.page[slice(*self._bounds[phrase : phrase + 2])]
        return list(pages[starts_of_runs(pages)].tolist())

    @cached_property
    def postings(self) -> tuple[Numbers, Numbers, Numbers]:
        """Each phrase with each document that has it, and its count there."""
        firsts = np.flatnonzero(starts_of_runs(self.phrase) | starts_of_runs(self.page))
        return self.phrase[firsts], self.page[firsts], np.diff(firsts, append=len(self))

    def counts(self, phrases: Numbers, pages: Numbers) -> Numbers:
        """How often each phrase stands in the document beside it."""
        own, documents, counts = self.postings
        cells = np.append(own.astype(np.int64) << 32 | documents, np.iinfo(np.int64).max)
        places = np.searchsorted(cells, wanted := phrases.astype(np.int64) << 32 | pages)
        return np.where(cells[places] == wanted, np.append(counts, 0)[places], 0)

    def page_counts(self, among: Mask | None = None) -> Numbers:
        """For each phrase, how many documents have it: of all, or of those marked."""
        phrases, pages, _ = self.postings
        return np.bincount(phrases if among is None else phrases[among[pages]], minlength=self.size)

    def spans(self) -> tuple[Numbers, Numbers]:
        """Where each match begins and ends in its text or title, in characters."""
        positions = self.positions
        ends = (
            positions.offsets(self.last) + positions.vocabulary.lengths[positions.tokens[self.last]]
        )
        return positions.offsets(self.first) + self.before, ends - self.after

    def contexts(self, width: int) -> tuple[Numbers, Numbers]:
        """Like `spans`, with the whole tokens that fit into so many characters on either side."""
        positions, (start, end) = self.positions, self.spans()
        starts, lengths = positions.characters, positions.vocabulary.lengths
        origin = starts[self.first] + self.before - start
        left = starts[np.searchsorted(starts, origin + start - width)] - origin
        last = np.searchsorted(starts, reach := origin + end + width, "right") - 1
        last -= starts[last] + lengths[positions.tokens[last]] > reach
        right = starts[last] + lengths[positions.tokens[last]] - origin
        return np.where(start > width, np.minimum(left, start), 0), np.maximum(right, end)

    def spellings(self) -> list[str]:
        """Each match as it is written."""
        positions, further = self.positions, self.last - self.first
        forms = positions.vocabulary.form_array
        found = forms[positions.tokens[self.first]]
        for step in range(1, further.max(initial=0) + 1):
            at = self.first[goes_on := further >= step] + step
            found[goes_on] += forms[positions.gaps[at]] + forms[positions.tokens[at]]
        for n in np.flatnonzero(self.before | self.after).tolist():
            found[n] = found[n][self.before[n] : len(found[n]) - self.after[n]]
        return list(found.tolist())

    @cached_property
    def _bounds(self) -> list[int]:
        return list(np.searchsorted(self.phrase, np.arange(self.size + 1)).tolist())


def find(
    positions: Positions,
    phrases: Sequence[Phrase],
    *,
    any_form: bool = True,
    case: bool = False,
    typed: bool = True,
    lemmas: bool = False,
    outer_signs: bool = False,
) -> Matches:
    """Where the words of each phrase stand in a row. Thousands take little longer than one.

    No match runs over a sentence's end, unless the phrase has that stop. Punctuation between a
    phrase's words must stand in the text too; with `outer_signs` so must that around them. Where
    spellings of one phrase overlap, the longer one counts.

    - `any_form`: words match in every inflection, and a single one also inside a token, as tf
      counts it. Otherwise they match as written, in any case unless `case` is set.
    - `lemmas`: with `any_form`, only whole tokens of the same lemma match, as word lists count.
    - `typed`: `*` stands for any characters of a word, `a|b` for either word, and lower case for
      any case. Set it to False for phrases that were taken from texts.
    """
    groups = [[phrase] if isinstance(phrase, str) else phrase for phrase in phrases]
    spellings = (one for group in groups for one in group)
    rule = Rule(any_form, case, typed, lemmas)
    columns = _walked(positions, Automaton(spellings, typed, outer_signs), rule)
    sizes = np.fromiter(map(len, groups), np.int32)
    columns[0] = np.repeat(np.arange(len(groups), dtype=np.int32), sizes)[columns[0]]
    matches = _in_order(positions, len(groups), columns)
    return _without_nested(matches, sizes > 1) if sizes.max(initial=0) > 1 else matches


def find_words(positions: Positions, without: Iterable[str] = ()) -> Matches:
    """Where every word stands that tf counts, but for some keys. A phrase is a key's number."""
    vocabulary, found, unwanted = positions.vocabulary, [], set(without)
    for lang, here in positions.languages():
        keys, numbers = vocabulary.keys(lang), vocabulary.key_numbers
        forms = np.flatnonzero(keys * ~vocabulary.stop_words(lang))
        inner = [
            (form, numbers.setdefault(key, len(numbers)), start, len(vocabulary.forms[form]) - end)
            for form, key, start, end in vocabulary.inner_words(lang)
        ]
        whole = np.column_stack([forms, keys[forms], 0 * forms, 0 * forms])
        words = np.vstack([whole, *inner]).astype(np.int32)
        is_unwanted = np.fromiter(map(unwanted.__contains__, numbers), bool)
        form, key, before, after = words[~is_unwanted[words[:, 1]]].T
        for at, rows in _joined(positions, here, form):
            found.append([key[rows], at, at, before[rows], after[rows]])
    return _in_order(positions, len(vocabulary.key_numbers), _side_by_side(found))


def _walked(positions: Positions, automaton: Automaton, rule: Rule) -> Numbers:
    """The columns of `Matches` in no order, with a spelling's place for the phrase."""
    walk = _Walk(positions, automaton)
    fillers = Fillers(positions.vocabulary, list(automaton.slots), rule)
    return _side_by_side(
        part
        for lang, here in (positions.languages() if automaton.slots else ())
        for part in walk.matches(fillers.in_language(lang), here)
    )


class _Walk:
    """All positions go down an automaton at once, a token at a time."""

    def __init__(self, positions: Positions, automaton: Automaton) -> None:
        self._positions, slots = positions, automaton.slots
        self._signs = list(dict.fromkeys(["", *(x for s in slots for x in (s.before, s.after))]))
        numbers = {signs: number for number, signs in enumerate(self._signs)}
        self._before = np.array([numbers[slot.before] for slot in slots], np.int32)
        self._after = np.array([numbers[slot.after] for slot in slots], np.int32)
        self._opens = np.array([slot.opens for slot in slots], bool)
        # An edge leads to a node, or to the complement of a spelling's place.
        edges = [(*edge, node) for edge, node in automaton.branches.items()]
        edges += [(node, slot, ~place) for node, slot, place in automaton.endings]
        nodes, by, targets = np.array(edges, np.int64).reshape(-1, 3).T
        self._codes, codes = np.unique(nodes * len(slots) + by, return_inverse=True)
        self._edges, self._targets = Multimap(codes, len(self._codes) + 1), targets.astype(np.int32)

    def matches(self, fillers: Numbers, here: Numbers | slice) -> Iterator[list[Numbers]]:
        """What `_walked` returns for some positions, in parts."""
        tokens, opens = self._positions.tokens, self._opens[fillers[:, 1]]
        form, slot, _, rest = fillers[~opens].astype(np.int32).T
        by_form = Multimap(form, self._positions.vocabulary.end + 1)
        for first, target, before, after in self._begun(fillers[opens], here):
            last = first
            while len(first):
                ended = np.flatnonzero(target < 0)
                yield [column[ended] for column in (~target, first, last, before, after)]
                going = np.flatnonzero(target > 0)
                places, rows = by_form.join(tokens[last[going] + 1])
                going = going[places]
                places, target = self._followed(target[going], slot[rows], last[going] + 1)
                going, after = going[places], rest[rows[places]]
                first, last, before = first[going], last[going] + 1, before[going]

    def _begun(self, fillers: Numbers, here: Numbers | slice) -> Iterator[tuple[Numbers, ...]]:
        """Each position that opens a phrase, its target, and the characters around the word."""
        places, edges = self._edges.join(self._edge_numbers(fillers[:, 1]))
        form, slot, before, after = fillers[places].astype(np.int32).T
        targets = self._targets[edges]
        for at, rows in _joined(self._positions, here, form):
            if (self._before[slot] | self._after[slot]).any():
                fits = self._has_signs(self._before[slot[rows]], at)
                fits &= self._has_signs(self._after[slot[rows]], at + 1)
                at, rows = at[fits], rows[fits]
            yield at, targets[rows], before[rows], after[rows]

    def _followed(self, nodes: Numbers, slots: Numbers, at: Numbers) -> tuple[Numbers, Numbers]:
        """Which of these steps the automaton has and the gaps allow, and where they lead."""
        codes = nodes.astype(np.int64) * len(self._opens) + slots
        places, edges = self._edges.join(self._edge_numbers(codes))
        at, before, after = at[places], self._before[slots[places]], self._after[slots[places]]
        fits = np.where(before, self._positions.in_paragraph[at], self._positions.in_sentence[at])
        fits &= self._has_signs(before, at) & self._has_signs(after, at + 1)
        return places[fits], self._targets[edges[fits]]

    def _edge_numbers(self, codes: Numbers) -> Numbers:
        """The number after the last stands for no edge."""
        places = np.minimum(np.searchsorted(self._codes, codes), len(self._codes) - 1)
        return np.where(self._codes[places] == codes, places, len(self._codes))

    def _has_signs(self, wanted: Numbers, at: Numbers) -> Mask:
        """Whether the gap at each position has the signs with that number."""
        found, asked = np.ones(len(at), bool), np.flatnonzero(wanted)
        gaps, forms = self._positions.gaps[at[asked]], self._positions.vocabulary.forms
        pairs, which = np.unique(wanted[asked].astype(np.int64) << 32 | gaps, return_inverse=True)
        signs = [(self._signs[p >> 32], signs_of(forms[p & 0xFFFFFFFF])) for p in pairs.tolist()]
        has = [not given if one == TIGHT else one in given for one, given in signs]
        found[asked] = np.array(has, bool)[which]
        return found


def _joined(
    positions: Positions, here: Numbers | slice, forms: Numbers
) -> Iterator[tuple[Numbers, Numbers]]:
    """In parts, each of some positions with each place in `forms` that has its token."""
    by_form = Multimap(forms, positions.vocabulary.end + 1)
    starts: Numbers = np.flatnonzero((by_form.counts > 0)[positions.tokens[here]])
    starts = (starts if isinstance(here, slice) else here[starts]).astype(np.int32)
    for at in np.array_split(starts, len(starts) // _STARTS_AT_ONCE + 1):
        places, rows = by_form.join(positions.tokens[at])
        yield at[places], rows


def _side_by_side(parts: Iterable[list[Numbers]]) -> Numbers:
    """The five columns of `Matches`, from parts of them."""
    return np.concatenate([np.zeros((5, 0), np.int32), *map(np.stack, parts)], axis=1)


def _in_order(positions: Positions, size: int, columns: Numbers) -> Matches:
    """It sorts the columns in place, since they may be large."""
    order = sorting_order(columns[0] * np.int64(len(positions.tokens)) + columns[1])
    for column in columns:
        column[:] = column[order]
    return Matches(positions, size, *columns)


def _without_nested(matches: Matches, has_several: Mask) -> Matches:
    """A phrase that is spelled both "Angela Merkel" and "Merkel" counts once."""
    places = np.flatnonzero(has_several[matches.phrase])
    own = matches.where(places)
    order = np.lexsort((-own.last, own.first, own.phrase))
    ends = (own.phrase.astype(np.int64) << 32 | own.last)[order]
    kept = np.ones(len(matches), bool)
    kept[places[order]] = starts_of_runs(np.maximum.accumulate(ends))
    return matches.where(kept)
