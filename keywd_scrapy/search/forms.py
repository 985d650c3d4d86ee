"""The terms of a whole vocabulary, by number. Each form is read once, on any number of cores."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from keywd_scrapy.ingest.pool import Pool
from keywd_scrapy.lang.stopwords import per_stop_lists
from keywd_scrapy.search.compounds import Guess
from keywd_scrapy.search.tables import Array, Lists, Strings, bounds_of
from keywd_scrapy.search.terms import TokenTerms, read_token, word_keys
from keywd_scrapy.search.texts import PageTexts

FORMS_AT_ONCE = 4000
LINE_END = "¶"
"""The stem of `END`. It stands between paragraphs, so that no phrase runs on into the next."""
VIEWS = TokenTerms._fields[:-1]

read_often = per_stop_lists(read_token)
"""For single pages, which share most of their forms."""


class View(NamedTuple):
    """One kind of terms."""

    numbers: defaultdict[str, int]
    """A new term gets the next."""
    of_forms: Lists


class _Batch(NamedTuple):
    """For each view of some forms: its distinct terms, each form's count of them, and which."""

    views: list[tuple[list[str], Array, Array]]
    guesses: list[tuple[int, Guess]]
    """Each with its form's number."""


def views_of(texts: PageTexts, is_word: Callable[[str], bool], workers: int) -> dict[str, View]:
    """Each of the `VIEWS`. `is_word` tells whether the corpus has a part that is guessed."""
    numbers = np.arange(len(texts.forms.bounds) - 1)
    blocks = np.split(numbers, range(FORMS_AT_ONCE, len(numbers), FORMS_AT_ONCE))
    tasks = ((int(some[0]), texts.forms.at(some), texts.langs.at(some)) for some in blocks)
    read = partial(_read, read_token if blocks[1:] else read_often)
    with Pool(workers) as pool:
        in_pool = pool.map(read, tasks, lambda task, _: read(task), chunk=1)
        batches = [*(in_pool if workers > 1 and blocks[2:] else map(read, tasks))]
    columns = zip(*(batch.views for batch in batches), strict=True)
    views = dict(zip(VIEWS, map(_joined, columns), strict=True))
    guessed = [pair for batch in batches for pair in batch.guesses if is_word(pair[1].unknown)]
    return views | {"keys": _with_guessed(views["keys"], guessed, texts.langs)}


def numbering() -> defaultdict[str, int]:
    """Gives each new string the next number."""
    return defaultdict(count().__next__)


def _read(read: Callable[[str, str], TokenTerms], task: tuple[int, list[str], list[str]]) -> _Batch:
    first, forms, langs = task
    end = TokenTerms(stems=(LINE_END,))
    terms = (read(form, lang) if form else end for form, lang in zip(forms, langs, strict=True))
    *columns, guesses = zip(*terms, strict=True)
    views = []
    for lists in columns:
        numbers = numbering()
        items = np.fromiter(map(numbers.__getitem__, chain(*lists)), np.int32)
        views.append(([*numbers], np.fromiter(map(len, lists), np.int32), items))
    return _Batch(views, [(form, one) for form, own in enumerate(guesses, first) for one in own])


def _joined(parts: tuple[tuple[list[str], Array, Array], ...]) -> View:
    numbers = numbering()
    items = [np.fromiter(map(numbers.__getitem__, terms), np.int32)[own] for terms, _, own in parts]
    sizes = np.concatenate([sizes for _, sizes, _ in parts])
    return View(numbers, Lists(bounds_of(sizes), np.concatenate(items)))


def _with_guessed(keys: View, guessed: list[tuple[int, Guess]], langs: Strings) -> View:
    """The keys, and those of the guessed parts."""
    parts = (
        (form, word_keys(part, *langs.at([form]))) for form, one in guessed for part in one.parts
    )
    more = [(form, keys.numbers[key]) for form, own in parts for key in own]
    forms, numbers = np.array(more, np.int32).reshape(-1, 2).T
    bounds, items = keys.of_forms
    sizes = np.diff(bounds) + np.bincount(forms, minlength=len(bounds) - 1)
    return View(keys.numbers, Lists(bounds_of(sizes), np.insert(items, bounds[forms], numbers)))
