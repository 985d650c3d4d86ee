"""Who wrote a page."""

import re
from collections.abc import Iterable, Iterator

from turbohtml import Element

from keywd_scrapy.keyphrases.grammar import given_names
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.authors import author_names, is_name, stated_names
from keywd_scrapy.read.datelines import LEAD_IN, stamps_in
from keywd_scrapy.read.dates import may_hold_date
from keywd_scrapy.read.markup.roles import AUTHOR
from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.metadata.vicinity import Vicinity
from keywd_scrapy.read.patterns import Wording
from keywd_scrapy.read.values import key_of, plain_text

_TAGS = """citation_author author article:author og:article:author dc.creator parsely-author
    sailthru.author byl cxenseparse:author""".split()  # noqa: SIM905
_NAME = "[itemprop~=name], [rel~=author], .fn, [class*=name i]"
_NO_BYLINE = re.compile(
    r"photo|foto|image|bild|avatar|caption|credit|job|role|desc|bio|quote|licen|follow|btn|button",
    re.I,
)
_BYLINE = Wording(
    rf"(?:^|[|·•,（–—-] ?|(?:[\d日]|<<o_clock>> |[ap]m ) ?| (?=\S+[:：]))({LEAD_IN}) ?(.+)"
)
_BY = Wording("<<by>>")
_RANGE = Wording(" <<to>> ", 0)
_FIRM = Wording(r"<<firm>>|\.(?:de|at|ch|com|org|fr)\b")
_MAX_BYLINE_LENGTH = 150
_MAX_BYLINES = 8


def find_authors(stated: Statements, vicinity: Vicinity | None) -> list[str]:
    """The names that the page states for programs, or else those of its byline.

    The site's own name counts only if nobody else is named.
    """
    sites = stated.site_names
    others: list[list[str]] = []
    for names in _candidates(stated, vicinity):
        if people := [name for name in names if key_of(name) not in sites]:
            if any(map(_is_full_name, people)):
                return people
            others.insert(sum(key_of(other[0]) not in sites for other in others), people)
        elif names:
            others.append(names)
    return others[0] if others else []


def _candidates(stated: Statements, vicinity: Vicinity | None) -> Iterator[list[str]]:
    for values in stated.lists("author"):
        yield _stated_names(values)
    # These tags often name the site's owner or maker, on every page.
    in_tags = [_stated_names(stated.meta(name)) for name in _TAGS if stated.has_meta(name)]
    is_labelled = _BYLINE.match(next(stated.meta("twitter:label1"), "") + " X")
    in_tags.append(_stated_names(stated.meta("twitter:data1")) if is_labelled else [])
    lines = [*vicinity.opening, *vicinity.closing] if vicinity else []
    shown = [*_marked(vicinity), *_in_lines(lines)] if vicinity else []
    words = {word for names in shown for name in names for word in name.split()}
    yield from (names for names in in_tags if words.intersection(" ".join(names).split()))
    yield from (names for names in shown if any(map(_is_full_name, names)))
    yield from in_tags
    yield from _beside_dates(lines)
    yield from (names for names in shown if len(names) == 1)


def _stated_names(values: Iterable[str]) -> list[str]:
    return stated_names(plain_text(value, 500) for value in values)


def _in_lines(texts: list[str]) -> Iterator[list[str]]:
    for text in texts:
        if len(text) > _MAX_BYLINE_LENGTH or not (match := _BYLINE.search(text)):
            continue
        names = [name for name in author_names([match[2]]) if is_name(name)]
        is_sentence = text.endswith((".", "?", "!"))
        if not _BY.fullmatch(match[1]) or may_hold_date(text):
            yield [] if is_sentence and len(match[2].split()) > 5 else names
        elif not (is_sentence or _RANGE.search(text)):  # These words begin much else.
            yield list(filter(_is_full_name, names))


def _beside_dates(texts: list[str]) -> Iterator[list[str]]:
    """Nothing announces the name in "5.3.2024 | Eva Roth", so it takes a known given name."""
    for text in texts:
        if len(text) <= _MAX_BYLINE_LENGTH and any(stamps_in(text)):
            names = [name for name in author_names([text]) if " " in name and is_name(name)]
            if names and re.split("[ -]", names[0])[0] in given_names():
                yield names


def _is_full_name(name: str) -> bool:
    """Whether it is likely a person's name, and not a login or a firm's."""
    return (" " in name or name >= "一") and not _FIRM.search(name)


def _marked(vicinity: Vicinity) -> Iterator[list[str]]:
    """The names in elements that are marked as an author. Those of one make are taken together."""
    tags = {mark.element: _bylines(mark.element) for mark in vicinity.marked(AUTHOR)[:20]}
    outer = {around for tag, texts in tags.items() if texts for around in tag.ancestors}
    bylines: dict[tuple[str, str | None], list[str]] = {}
    for tag, texts in tags.items():
        if tag not in outer:
            bylines.setdefault((tag.tag, tag.attr("class")), []).extend(texts)
    for texts in bylines.values():
        if len(texts) <= _MAX_BYLINES:  # More are a list of literature.
            yield [name for name in author_names(texts) if is_name(name)]


def _bylines(tag: Element) -> list[str]:
    if _NO_BYLINE.search(tag.attr("class") or ""):
        return []
    texts = (
        clean(part.attr("content") or _spaced(part)) for part in tag.select(_NAME)[:10] or [tag]
    )
    return [text for text in texts if len(text) <= _MAX_BYLINE_LENGTH and author_names([text])]


def _spaced(tag: Element) -> str:
    return " ".join(tag.stripped_strings)[:1000] if not tag.select_one("button, script") else ""
