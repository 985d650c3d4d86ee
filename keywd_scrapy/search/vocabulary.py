"""The words that suggestions and corrections offer."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from keywd_scrapy.search.terms import plain

_LONG_VOWEL = re.compile("(?<=[aou])e")


class Word(NamedTuple):
    """An entry of the vocabulary: a word, or a keyword of several."""

    plain: str
    text: str
    """As the corpus mostly spells it."""
    pages: int
    """A page counts once for each different token that holds the word."""
    langs: list[str]
    """The languages of those pages."""


def vocabulary(spellings: Mapping[tuple[str, str], int]) -> Iterator[Word]:
    """The entries from A to Z, from how many pages offer each spelling in each language."""
    rows = [(plain(text), pages, text, lang) for (text, lang), pages in spellings.items()]
    rows.sort(key=itemgetter(0))
    for key, same in groupby(rows, itemgetter(0)):
        if len(group := [*same]) == 1:  # only a short cut, for most words
            _, pages, text, lang = group[0]
            yield Word(key, text, pages, [lang])
        else:
            _, counts, _, langs = zip(*group, strict=True)
            yield Word(key, max(group)[2], sum(counts), sorted(set(langs)))


def offered_keywords(keywords: Iterable[str], lang: str) -> set[tuple[str, str]]:
    """What a page's keywords add to the spellings of its tokens."""
    return {(keyword, lang) for keyword in keywords if " " in keyword}


def completion_key(spelling: str) -> str:
    """A `plain` spelling with u for ue, so that "Mun" and "Muen" both begin "München"."""
    return _LONG_VOWEL.sub("", spelling)
