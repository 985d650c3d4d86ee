"""Who wrote a page."""

import re
from collections.abc import Iterable, Iterator

from turbohtml import Element

from keywd_scrapy.keyphrases.grammar import given_names
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.authors import LEAD_IN, author_names
from keywd_scrapy.read.datelines import stamps_in
from keywd_scrapy.read.dates import may_hold_date
from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.metadata.vicinity import Vicinity
from keywd_scrapy.read.values import key_of, plain_text

_TAGS = """citation_author author article:author og:article:author dc.creator parsely-author
    sailthru.author byl cxenseparse:author""".split()  # noqa: SIM905
_MARKED = """[class*=aut i], [class*=byline], [itemprop*=author], [id*=author], a[rel*=author],
    a[href*="/aut"]"""
_MARK = re.compile(r"author|autor|auteur|byline")
_NAME = "[itemprop~=name], [rel~=author], .fn, [class*=name i]"
_NO_BYLINE = re.compile(
    r"photo|foto|image|bild|avatar|caption|credit|job|role|desc|bio|quote|licen|follow|btn|button",
    re.I,
)
_BYLINE = re.compile(
    rf"(?:^|[|·•,（–—-] ?|(?<=[\d日]) ?|(?<=Uhr) |(?<=[ap]m) | (?=\S+[:：]))({LEAD_IN}) ?(.+)", re.I
)
_RANGE = re.compile(r" (?:bis|nach|zu[mr]?|to|über) ")
_FIRM = re.compile(r"GmbH|\b(?:AG|KG|e\. ?V|Inc|Ltd|SA)\b|\.(?:de|at|ch|com|org|fr)\b|Verlag")
_PARTICLES = frozenset("von van der den de du la le zu da di del y of bin al".split())  # noqa: SIM905
_MAX_BYLINE_LENGTH = 150
_MAX_BYLINES = 8


def find_authors(stated: Statements, vicinity: Vicinity) -> list[str]:
    """The names that the page states for programs, or else those of its byline.

    The site's own name counts only if nobody else is named.
    """
    sites = set(map(key_of, stated.site_names()))
    others: list[list[str]] = []
    for names in _candidates(stated, vicinity):
        if people := [name for name in names if key_of(name) not in sites]:
            if any(map(_is_full_name, people)):
                return people
            others.insert(sum(key_of(other[0]) not in sites for other in others), people)
        elif names:
            others.append(names)
    return others[0] if others else []


def _candidates(stated: Statements, vicinity: Vicinity) -> Iterator[list[str]]:
    for values in stated.lists("author"):
        yield _stated_names(values)
    # These tags often name the site's owner or maker, on every page.
    written = (list(stated.meta(name)) for name in _TAGS)
    in_tags = [_stated_names(values) for values in written if values]
    is_labelled = _BYLINE.match(next(stated.meta("twitter:label1"), "") + " X")
    in_tags.append(_stated_names(stated.meta("twitter:data1")) if is_labelled else [])
    shown = [*_marked(vicinity), *_in_lines([*vicinity.opening, *vicinity.closing])]
    words = {word for names in shown for name in names for word in name.split()}
    yield from (names for names in in_tags if words.intersection(" ".join(names).split()))
    yield from (names for names in shown if any(map(_is_full_name, names)))
    yield from in_tags
    yield from _beside_dates([*vicinity.opening, *vicinity.closing])
    yield from (names for names in shown if len(names) == 1)


def _stated_names(values: Iterable[str]) -> list[str]:
    return author_names(plain_text(value, 500) for value in values)


def _in_lines(texts: list[str]) -> Iterator[list[str]]:
    for text in texts:
        if len(text) > _MAX_BYLINE_LENGTH or not (match := _BYLINE.search(text)):
            continue
        names = [name for name in author_names([match[2]]) if _is_name(name)]
        is_sentence = text.endswith((".", "?", "!"))
        if match[1].lower() not in ("von", "by", "par") or may_hold_date(text):
            yield [] if is_sentence and len(match[2].split()) > 5 else names
        elif not (is_sentence or _RANGE.search(text)):  # These words begin much else.
            yield list(filter(_is_full_name, names))


def _beside_dates(texts: list[str]) -> Iterator[list[str]]:
    """Nothing announces the name in "5.3.2024 | Eva Roth", so it takes a known given name."""
    for text in texts:
        if len(text) <= _MAX_BYLINE_LENGTH and any(stamps_in(text)):
            names = [name for name in author_names([text]) if " " in name and _is_name(name)]
            if names and re.split("[ -]", names[0])[0] in given_names():
                yield names


def _is_full_name(name: str) -> bool:
    """Whether it is likely a person's name, and not a login or a firm's."""
    return (" " in name or name >= "一") and not _FIRM.search(name)


def _marked(vicinity: Vicinity) -> Iterator[list[str]]:
    """The names in elements that are marked as an author. Those of one make are taken together."""
    tags = {tag: _bylines(tag) for tag in vicinity.select(_MARKED, _is_marked)[:20]}
    outer = {around for tag, texts in tags.items() if texts for around in tag.ancestors}
    bylines: dict[tuple[str, str | None], list[str]] = {}
    for tag, texts in tags.items():
        if tag not in outer:
            bylines.setdefault((tag.tag, tag.attr("class")), []).extend(texts)
    for texts in bylines.values():
        if len(texts) <= _MAX_BYLINES:  # More are a list of literature.
            yield [name for name in author_names(texts) if _is_name(name)]


def _is_marked(tag: Element) -> bool:
    values = map(tag.attr, ("class", "itemprop", "id", "rel", "href"))
    return bool(_MARK.search(" ".join(filter(None, values)).lower()))


def _bylines(tag: Element) -> list[str]:
    if _NO_BYLINE.search(tag.attr("class") or ""):
        return []
    texts = (
        clean(part.attr("content") or _spaced(part)) for part in tag.select(_NAME)[:10] or [tag]
    )
    return [text for text in texts if len(text) <= _MAX_BYLINE_LENGTH and author_names([text])]


def _spaced(tag: Element) -> str:
    return " ".join(tag.stripped_strings)[:1000] if not tag.select_one("button, script") else ""


def _is_name(text: str) -> bool:
    """Whether words that a page shows are written as a name is."""
    words = [word for word in text.split() if word not in _PARTICLES]
    return len(words) == 1 or (1 < len(words) <= 4 and not any(w[0].islower() for w in words))
