"""The one segmentation of a text. It keeps exact forms, stop words and what stands between them.

Stems, the words inside a token and search terms are views of a token's form, so whatever counts,
marks or indexes words starts from here.
"""

from typing import NamedTuple

from keywd_scrapy.text.detection import detect
from keywd_scrapy.text.language import language
from keywd_scrapy.text.words import split_units

Segments = list[str]
"""A text cut into gap, token, gap, …, gap. Joined, they give the text; `[1::2]` are its tokens."""


class Tokens(NamedTuple):
    """A page's title and text, segmented by the rules of its language."""

    lang: str
    title: Segments
    text: Segments


def segment(text: str, lang: str) -> Segments:
    """Cut a clean text, a keyword or a query into tokens."""
    return split_units(text, chinese=language(lang).segments_han)


def tokenize(title: str, text: str, lang: str | None = None) -> Tokens:
    """Segment a clean title and text. Their language is detected unless given."""
    lang = lang or detect(f"{title}\n{text}")
    return Tokens(lang, segment(title, lang), segment(text, lang))
