"""The pages that have each word, in the form that `templates/lookup.js` reads."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from keywd_scrapy.arrays import Mask, Numbers, starts_of_runs
from keywd_scrapy.corpus.matcher import Matches, find_words
from keywd_scrapy.questions.mentions import Mentions, by_spelling

_PHRASES_AT_ONCE = 5000
_FIRST_CODE, _SURROGATES = 0x23, range(0xD800, 0xE000)


def word_index(mentions: Mentions) -> str:
    """A line for each keyword and each other word: its spellings, and its pages. Tabs part them.

    A page is a character, which gives its distance from the page before it. After a space follow
    the fronts that have it, and the pages that have it in their title alone. A stop word has none.
    """
    shown = defaultdict(list)
    for (term, _), key in mentions.number_of.items():
        shown[key].append(term)
    lines = list(_lines([mentions.in_texts, mentions.in_titles], mentions.is_counted, shown))
    others = find_words(mentions.positions, without=mentions.keys)
    lines += sorted(_lines([others], mentions.is_counted, {}))
    return "\n".join([*lines, *(f"{word}\t" for word in mentions.stop_words())])


def _lines(
    found: Sequence[Matches], is_counted: Mask, shown: Mapping[int, list[str]]
) -> Iterator[str]:
    """One for each phrase that has a match. `shown` has further spellings of some."""
    for start in range(0, found[0].size, _PHRASES_AT_ONCE):
        bounds = np.array([start, start + _PHRASES_AT_ONCE], np.int32)
        some = [one.where(slice(*np.searchsorted(one.phrase, bounds))) for one in found]
        spellings = defaultdict(list)
        for examples, _ in map(by_spelling, some):
            for phrase, spelling in zip(
                examples.phrase.tolist(), examples.spellings(), strict=True
            ):
                spellings[phrase].append(spelling)
        lists = _spelled_pages(_cells(some, start, is_counted), len(is_counted))
        for phrase in sorted(spellings):
            at, names = 2 * (phrase - start), sorted({*spellings[phrase], *shown.get(phrase, ())})
            yield "\t".join([*names, f"{lists[at]} {lists[at + 1]}".rstrip(" ")])


def _cells(found: Sequence[Matches], first_phrase: int, is_counted: Mask) -> Numbers:
    """In order, each page plus its list times the number of pages. A phrase has two lists."""
    size = len(is_counted)
    codes = [2 * ((m.phrase - first_phrase) * np.int64(size) + m.page) + m.in_title for m in found]
    cells = np.sort(np.concatenate(codes))
    cells = cells[starts_of_runs(cells >> 1)]
    phrases, pages = np.divmod(cells >> 1, size)
    return np.sort((2 * phrases + (cells & 1 | ~is_counted[pages])) * size + pages)


def _spelled_pages(cells: Numbers, size: int) -> list[str]:
    """The lists of pages, each as a string."""
    bounds = np.searchsorted(cells, np.arange(2 * _PHRASES_AT_ONCE + 1) * size)
    codes, firsts = np.diff(cells, prepend=0).astype("<u4"), bounds[:-1][np.diff(bounds) > 0]
    codes[firsts] = cells[firsts] % size
    codes += _FIRST_CODE
    codes[codes >= _SURROGATES.start] += len(_SURROGATES)
    text = codes.tobytes().decode("utf-32-le")
    return [text[start:stop] for start, stop in pairwise(bounds.tolist())]
