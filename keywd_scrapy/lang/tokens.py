"""The one segmentation of a text. It keeps exact forms, stop words and what stands between them.

Lemmas, stems, the words inside a token and search terms are views of a token's form, so whatever
counts, marks or indexes words starts from here.
"""

from typing import Any, NamedTuple

from keywd_scrapy.lang.detection import detect
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.words import split_tokens

Segments = list[str]
"""A text cut into gap, token, gap, …, gap. Joined, they give the text; `[1::2]` are its tokens."""


class Tokens(NamedTuple):
    """A page's title and text, segmented by the rules of its language."""

    lang: str
    title: Segments
    text: Segments

    def distinct(self) -> dict[str, None]:
        """Each token once, in order of first use, title first."""
        return dict.fromkeys(self.title[1::2] + self.text[1::2])

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker sends them to the writer, and one string is pickled five times as fast as many.
        joined = "\0".join(self.text)
        if joined.count("\0") != len(self.text) - 1:
            return Tokens, tuple(self)
        return _unpickled, (self.lang, self.title, joined)


def segment(text: str, lang: str) -> Segments:
    """Cut a clean text, a keyword or a query into tokens."""
    return split_tokens(text, chinese=language(lang).segments_han)


def tokenize(title: str, text: str, lang: str | None = None) -> Tokens:
    """Segment a clean title and text. Their language is detected unless given."""
    lang = lang or detect(f"{title}\n{text}")
    return Tokens(lang, segment(title, lang), segment(text, lang))


def _unpickled(lang: str, title: Segments, joined: str) -> Tokens:
    return Tokens(lang, title, joined.split("\0"))
