"""The node: the words that a concordance and its collocates are about, and the window around it."""

import re
from collections.abc import Iterator
from typing import Annotated

import numpy as np

from keywd_scrapy.arrays import Numbers
from keywd_scrapy.corpus.matcher import Matches, find
from keywd_scrapy.corpus.patterns import split_words
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.query import QueryError
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.words import HAN_RUN
from keywd_scrapy.questions.options import FreeText, Switch, Window

MAX_WINDOW = 20
MAX_WORDS = 30
"""In what is looked for. Each Chinese character counts."""

NodeWords = Annotated[
    str,
    FreeText(
        "Word or words",
        "words in a row, in any case; * stands for any letters, a|b for either word",
        name="q",
        argument="WORDS",
        example="* stands for any letters, a|b for either word",
    ),
]
AnyForm = Annotated[bool, Switch("Any inflection", "match every inflection")]
WINDOW = Window(
    "Window", "so many words on each side, or on the left and the right", MAX_WINDOW, example="5"
)

_OTHER_SYNTAX = re.compile(
    r"""
    \[[^\]]*= | \[\] | <\w+/> | \w=~?"  # a query for tagged corpora
    | \w\[ | \]\w | \\\w | \.[*+] | \{\d+,?\d*\} | \([^()]*\|  # a regular expression
    | [A-Za-zÀ-ž]\?[a-zß-ž]
    """,
    re.VERBOSE,
)


def matches_of(positions: Positions, text: str, any_form: bool, case: bool, unit: str) -> Matches:
    """Where some typed words stand."""
    lemmas = unit == "lemmas" and not any_form
    rule = {"any_form": any_form or lemmas, "case": case and not lemmas, "lemmas": lemmas}
    return find(positions, [either(checked_words(text))], outer_signs=True, **rule)


def either(text: str) -> list[str]:
    """The phrases of a text. A `|` between spaces parts them."""
    return re.split(r"\s\|\s", text)


def in_window(matches: Matches, step: int, size: int) -> Iterator[tuple[Numbers, Numbers]]:
    """At each distance on one side: the matches whose sentence reaches so far, and the position."""
    which, at = np.arange(len(matches)), matches.first if step < 0 else matches.last
    for _ in range(size):
        goes_on = matches.positions.in_sentence[at + (step > 0)]
        which, at = which[goes_on], at[goes_on] + step
        yield which, at


def checked_words(text: str) -> str:
    """A typed word or phrase, cleaned. Raises `UsageError` if it cannot be looked for."""
    if not (size := word_count(text := clean(text))):
        raise QueryError("there is no word to look for in “{text}”", text=text)
    if "://" not in text and _OTHER_SYNTAX.search(text):  # a URL may have any sign
        message = (
            "cannot look for “{text}”: there are only * for any letters and a|b for either word"
        )
        raise QueryError(message, text=text)
    if size > MAX_WORDS:
        raise QueryError("look for at most {most} words at a time", most=MAX_WORDS)
    return text


def word_count(text: str) -> int:
    """How many words it takes to look for a text. Each Chinese character is one."""
    words = (one for word in split_words(text)[1::2] for one in word.split("|"))
    return sum(len(word) if HAN_RUN.match(word) else 1 for word in words)
