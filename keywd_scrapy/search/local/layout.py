"""What the index holds. Pages are numbered in the order of their URLs."""

from typing import NamedTuple

from keywd_scrapy.search.backend import K1, B
from keywd_scrapy.search.fields import FormTerms
from keywd_scrapy.search.tables import Array, Lists, PostingLists, Strings
from keywd_scrapy.search.texts import PageTexts

FULL = 255
"""What stands for 1 among the values of a ranked field, which are `saturation`s in one byte."""


class Places(NamedTuple):
    """Where each term stands in a positional field. All its pages are counted in a row."""

    by_term: Lists
    """In the order of the field's postings."""
    pages: Array
    """Where each page begins, and where the last one ends."""


class WordColumns(NamedTuple):
    """The vocabulary, in the order of its plain spellings."""

    texts: Strings
    langs: Strings
    """Each with spaces between its codes."""
    pages: Array
    by_plain: PostingLists
    by_completion_key: Array


class PageColumns(NamedTuple):
    """A value for each page."""

    details: Strings
    """JSON: what is shown of it, and its `duplicates`."""
    langs: Strings
    pagerank: Array
    times: dict[str, Array]
    norms: Array
    """The length of its tf-idf vector."""
    similar: Array
    cosines: Array
    """These two have `SIMILAR` values for each page. Where it has fewer, the cosines are 0."""


class IndexArrays(NamedTuple):
    """The whole index."""

    texts: PageTexts
    forms: FormTerms
    pages_of_forms: Lists
    """With `forms.by_key`, this is the field `KEYS`."""
    fields: dict[str, PostingLists]
    places: dict[str, Places]
    words: WordColumns
    pages: PageColumns
    facets: str
    """JSON."""


def saturation(counts: Array, lengths: Array, mean: float) -> Array:
    """BM25 without the idf, from 0 to 1, for counts on pages of these lengths."""
    values: Array = counts / (counts + K1 * (1 - B) + lengths * (K1 * B / (mean or 1)))
    return values
