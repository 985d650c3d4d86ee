"""Who wrote a page."""

import re
from collections.abc import Iterator

from turbohtml import Element

from keywd_scrapy.text.authors import LEAD_IN, author_names
from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.markup.statements import Statements
from keywd_scrapy.text.metadata.vicinity import Vicinity
from keywd_scrapy.text.values import key_of, plain_text

_TAGS = """citation_author author article:author og:article:author dc.creator parsely-author
    sailthru.author byl cxenseparse:author""".split()  # noqa: SIM905
_MARKED = """[itemprop~=author], [rel~=author], [class*=author i], [class*=autor i],
    [class*=byline i], [class*=auteur i], [id*=author i], a[href*="/author/"], a[href*="/autor"]"""
_NAME = "[itemprop~=name], [rel~=author], .fn, [class*=name i]"
_NO_BYLINE = re.compile(
    r"photo|foto|image|bild|avatar|caption|credit|job|role|desc|bio|quote", re.I
)
_BYLINE = re.compile(rf"(?:^|[|·•,–—-] ?|(?<=\d) |(?<=Uhr) |(?<=[ap]m) )({LEAD_IN}) ?(.+)", re.I)
_PARTICLES = frozenset("von van der den de du la le zu da di del y of bin al".split())  # noqa: SIM905
_MAX_BYLINE_LENGTH = 150


def find_authors(stated: Statements, vicinity: Vicinity) -> list[str]:
    """The names that the page states for programs, or else those of its byline.

    The site's own name counts only if nobody else is named.
    """
    sites = set(map(key_of, stated.site_names()))
    fallback: list[str] = []
    for names in _candidates(stated, vicinity):
        people = [name for name in names if key_of(name) not in sites]
        if any(" " in name or not name.isascii() for name in people):
            return people
        fallback = (
            people if people and not set(map(key_of, fallback)) - sites else fallback or names
        )
    return fallback


def _candidates(stated: Statements, vicinity: Vicinity) -> Iterator[list[str]]:
    for values in (*stated.lists("author"), *(list(stated.meta(name)) for name in _TAGS)):
        yield author_names(plain_text(value, 500) for value in values)
    yield from _marked(vicinity)
    for line in (*vicinity.opening, *vicinity.closing):
        if len(line.text) <= _MAX_BYLINE_LENGTH and (match := _BYLINE.search(line.text)):
            is_labelled = len(match[1]) > 3 or not vicinity.is_text(line)
            names = author_names([match[2]])
            yield [n for n in names if _is_name(n) and (" " in n or is_labelled or not n.isascii())]


def _marked(vicinity: Vicinity) -> Iterator[list[str]]:
    """The names in elements that are marked as an author. Those of one make are taken together."""
    tags = vicinity.select(_MARKED)[:20]
    bylines: dict[tuple[str, str | None], list[str]] = {}
    for tag in tags:
        is_innermost = not any(tag in other.ancestors and _bylines(other) for other in tags)
        if is_innermost:
            bylines.setdefault((tag.tag, tag.attr("class")), []).extend(_bylines(tag))
    for texts in bylines.values():
        yield [name for name in author_names(texts) if _is_name(name)]


def _bylines(tag: Element) -> list[str]:
    if _NO_BYLINE.search(tag.attr("class") or ""):
        return []
    texts = (
        clean(part.attr("content") or _spaced(part)) for part in tag.select(_NAME)[:10] or [tag]
    )
    return [text for text in texts if len(text) <= _MAX_BYLINE_LENGTH and author_names([text])]


def _spaced(tag: Element) -> str:
    return " ".join(tag.stripped_strings)[:1000]


def _is_name(text: str) -> bool:
    """Whether words that a page shows are written as a name is."""
    words = [word for word in text.split() if word not in _PARTICLES]
    return len(words) == 1 or (1 < len(words) <= 4 and not any(w[0].islower() for w in words))
