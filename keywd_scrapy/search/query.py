"""The query language. Any text is a query: what is no operator is a word."""

import re
from typing import NamedTuple

from keywd_scrapy.search.fields import scope
from keywd_scrapy.text.clean import clean

_QUOTES = '"„“”'
# The tokenizer knows C++, C# and S&P by their capitals, which people don't type.
_SYMBOL = re.compile(r"\b[a-z](?:\+\+|#)|\b[a-z\d]{1,3}&[a-z\d]{1,3}\b")
_PART = re.compile(
    rf"(?P<minus>(?<!\S)-(?![\s-]))?"
    rf"(?:[{_QUOTES}](?P<phrase>[^{_QUOTES}]*)[{_QUOTES}]"
    rf"|(?P<filter>(?i:site|lang)): ?(?P<value>[^\s{_QUOTES}]+)"
    rf"|(?P<word>[^\s{_QUOTES}]+))"
)


class Filter(NamedTuple):
    """`site:` or `lang:` with its value."""

    name: str
    value: str
    excludes: bool = False


class Query(NamedTuple):
    """A parsed query. Its texts are not yet cut into words, which takes a language."""

    words: tuple[str, ...]
    phrases: tuple[str, ...]
    exclusions: tuple[str, ...]
    filters: tuple[Filter, ...]


def parse(text: str) -> Query:
    """Read words, "phrases", -exclusions, `site:` and `lang:`. A lone quote is passed over."""
    words, phrases, exclusions, filters = [], [], [], []
    for part in _PART.finditer(_SYMBOL.sub(lambda symbol: symbol[0].upper(), clean(text))):
        if part["filter"]:
            filters.append(_filter(part["filter"].lower(), part["value"], bool(part["minus"])))
        elif part["minus"]:
            exclusions.append(part["word"] or part["phrase"])
        elif part["word"]:
            words.append(part["word"])
        else:
            phrases.append(part["phrase"])
    return Query(tuple(words), tuple(phrases), tuple(exclusions), tuple(filters))


def _filter(name: str, value: str, excludes: bool) -> Filter:
    value = scope(value) if name == "site" else re.split("[-_]", value.lower())[0]
    return Filter(name, value, excludes)
