"""How often each term stands in the bodies of a batch's texts."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from keywd_scrapy.arrays import Numbers, grouped, interned, spread
from keywd_scrapy.keyphrases.batch import Batch
from keywd_scrapy.lang.forms import best_form


class Counts:
    """Counts the keys that each form holds. A text's keys stand in order of first use."""

    def __init__(self, batch: Batch, sizes: Numbers, keys: Sequence[str]) -> None:
        """Form i holds the next `sizes[i]` of `keys`, which are its entries."""
        at = np.flatnonzero(sizes[batch.form] * batch.in_body)
        token, nth = spread(sizes[batch.form[at]])
        at = at[token]
        self._entries = (sizes.cumsum() - sizes)[batch.form[at]] + nth
        distinct, key_of_entry = interned(keys)
        groups, firsts = grouped(batch.text[at] * len(distinct) + key_of_entry[self._entries])
        is_first = np.zeros(len(at), bool)
        is_first[firsts] = True
        self._rows, self._firsts = (
            (is_first.cumsum() - 1)[firsts][groups],
            self._entries[is_first],
        )
        bounds = np.searchsorted(batch.text[at[is_first]], range(batch.size + 1)).tolist()
        self._texts, self._keys = [slice(*pair) for pair in pairwise(bounds)], keys

    def counts(self) -> Iterator[dict[str, int]]:
        """Each text's."""
        keys, counts = self._at_first_use(self._keys), np.bincount(self._rows).tolist()
        return (dict(zip(keys[text], counts[text], strict=True)) for text in self._texts)

    def forms(self, spellings: Sequence[str]) -> Iterator[str]:
        """For each text, the `best_form` of each key, a line each, given each entry's spelling."""
        shown, rows, entries = self._at_first_use(spellings), self._rows, self._entries
        varies = np.zeros(len(shown), bool)
        varies[rows[entries != self._firsts[rows]]] = True
        pairs = (rows * len(spellings) + entries)[varies[rows]]
        pairs, counts = np.unique(pairs, return_counts=True)
        rivals: dict[int, dict[str, int]] = {}
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
            row, entry = divmod(pair, len(spellings))
            uses = rivals.setdefault(row, {})
            uses[spellings[entry]] = uses.get(spellings[entry], 0) + count
        for row, uses in rivals.items():
            if len(uses) > 1:
                shown[row] = best_form(uses)
        return ("\n".join(shown[text]) for text in self._texts)

    def _at_first_use(self, values: Sequence[str]) -> list[str]:
        found: list[str] = np.array(values, object)[self._firsts].tolist()
        return found


def count_terms(batch: Batch) -> Iterator[tuple[dict[str, int], str, dict[str, int]]]:
    """Each text's `counts`, `forms` and `symbols`, as an `Analysis` has them."""
    held = [unit.terms for unit in batch.units]
    flat = list(chain.from_iterable(chain.from_iterable(held)))
    terms = Counts(batch, np.fromiter(map(len, held), np.int64), flat[::2])
    others = [unit.symbols for unit in batch.units]
    symbols = Counts(batch, np.fromiter(map(len, others), np.int64), [*chain.from_iterable(others)])
    return zip(terms.counts(), terms.forms(flat[1::2]), symbols.counts(), strict=True)
