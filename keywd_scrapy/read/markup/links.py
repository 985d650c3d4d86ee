"""Where a page points, and what it asks of robots."""

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element, Text

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.markup.tree import MAX_CHARACTERS, Selection
from keywd_scrapy.read.page import LinkRecord, UnreadablePage, link_records
from keywd_scrapy.read.urls import file_url, normalise, with_query_in

MAX_LINKS = 50_000
"""Distinct targets on one page: as many as a sitemap may hold."""
MAX_ANCHOR_LENGTH = 200

_REFRESH = re.compile(r"""\s*([\d.]+)\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.*)""", re.I | re.DOTALL)
BASE_TAG = "base[href]"
REFRESH_TAG = 'meta[http-equiv="refresh" i]:not(noscript *)'
_ROBOTS_TAG = 'meta[name="robots" i], meta[name="keywd" i]'
_CANONICAL_TAG = 'link[rel~="canonical" i][href]'
_FRAME_TAG = "frame[src], iframe[src]"
# Between two elements, where a style sheet must be setting them apart.
_SEAM = re.compile(r"\0(?<=[a-zß-ÿ:.!?]\0)(?=[A-ZÀ-Þ\d„»])")
_LATER_PAGE = re.compile(r"(?<![a-z])(?:seite|page)[-_=/]?(?:[2-9]|[1-9]\d)(?:\.html?|/)?(?:&|$)")
_DIRECTIVE = re.compile(r"[a-z-]+(?:\s*:\s*[\w-]+)?")


def find_hints(root: Element) -> Selection:
    """The tags other than links that tell a crawler where to go."""
    return Selection(root, BASE_TAG, REFRESH_TAG, _ROBOTS_TAG, _CANONICAL_TAG, _FRAME_TAG)


class Resolver:
    """Gives the references on one page their normal form. `encoding` is the page's."""

    def __init__(self, hints: Selection, url: str, encoding: str = "utf-8") -> None:
        self._base, self.is_local, self._encoding = url, url.startswith("file:"), encoding
        self.itself = self.resolve(url)
        if tag := hints.first(BASE_TAG):
            self._base = self.resolve(_value(tag, "href")) or url

    def web_url(self, reference: str) -> str | None:
        """None unless it is a valid http or https address."""
        if not reference.isascii():
            reference = with_query_in(self._encoding, reference)
        return normalise(reference, self._base)

    def resolve(self, reference: str) -> str | None:
        """As `web_url`, but a local file may also refer to another."""
        return self.web_url(reference) or (
            file_url(reference, self._base) if self.is_local else None
        )


def robots_directives(hints: Selection) -> set[str]:
    """What the page's meta tags ask of keywd, such as `noindex` and `nofollow`."""
    tags = hints.all(_ROBOTS_TAG)
    found = {word for tag in tags for word in _DIRECTIVE.findall(_value(tag, "content").lower())}
    return found | {"noindex", "nofollow"} if "none" in found else found


def read_links(
    root: Element, hints: Selection, resolver: Resolver, *, follow: bool
) -> list[LinkRecord]:
    """The links to other pages, each target once and in order. Raises `UnreadablePage`.

    A target has its longest anchor, and may be followed if any link to it may.
    """
    anchors: dict[str, str] = {}
    followed, length = set(), 0
    resolve = resolver.resolve if resolver.is_local else resolver.web_url
    for reference, tag in _references(root, hints):
        length += len(reference)  # The parser repeats an unclosed link in each paragraph.
        if (target := resolve(reference)) and target != resolver.itself:
            anchor = _anchor(tag)
            if len(anchor) > len(anchors.setdefault(target, anchor)):
                anchors[target] = anchor
            if follow and not ((rel := tag.attr("rel")) and "nofollow" in rel.lower()):
                followed.add(target)
        if len(anchors) > MAX_LINKS or length > MAX_CHARACTERS:
            raise UnreadablePage(f"more than {MAX_LINKS:,} links, or overlong ones")
    return link_records((url, anchor, url in followed) for url, anchor in anchors.items())


def canonical_url(hints: Selection, resolver: Resolver) -> str | None:
    """The address under which the page asks to be known."""
    tag = hints.first(_CANONICAL_TAG)
    named = resolver.web_url(_value(tag, "href")) if tag else None
    # The later pages of a long article often name the first, though their text is their own.
    is_later = _LATER_PAGE.search(resolver.itself or "")
    return None if named and is_later and not _LATER_PAGE.search(named) else named


def redirect_url(hints: Selection, resolver: Resolver) -> str | None:
    """Where a meta refresh sends the reader within a second, unless that is the page itself."""
    at_once, reference = next(filter(None, map(_refresh, hints.all(REFRESH_TAG))), (False, ""))
    target = resolver.web_url(reference) if at_once else None
    return target if target != resolver.itself else None


def _references(root: Element, hints: Selection) -> Iterator[tuple[str, Element]]:
    """Each link as written, with its element."""
    for tag in root.iter_elements(("a", "area")):
        if (reference := tag.attr("href")) and reference[0] != "#":
            yield reference, tag
    for tag in hints.all(_FRAME_TAG):
        yield _value(tag, "src"), tag
    for tag in hints.all(REFRESH_TAG):
        if refresh := _refresh(tag):
            yield refresh[1], tag


def _refresh(tag: Element) -> tuple[bool, str] | None:
    """Whether a meta refresh takes effect at once, and its target as written."""
    if not (match := _REFRESH.match(_value(tag, "content"))):
        return None
    seconds, quote, target = match.groups()
    at_once = seconds.partition(".")[0].lstrip("0") in ("", "1")
    return at_once, target.partition(quote)[0] if quote else target


def _anchor(tag: Element) -> str:
    if len(tag) == 1 and type(only := tag[0]) is Text:
        text = only.data if tag.tag != "iframe" else ""
    else:
        text = _spaced_text(tag)
    if not (text := clean(text.lstrip()[: 10 * MAX_ANCHOR_LENGTH])):
        image = tag.select_one("img[alt]") or tag
        text = clean(image.attr("alt") or tag.attr("aria-label") or _value(tag, "title"))
    return text[:MAX_ANCHOR_LENGTH].rstrip()


def _spaced_text(tag: Element) -> str:
    """A link around a teaser has a kicker, a heading and more, and maybe no space between them."""
    if tag.select_one("p, div, br, h2, h3, h4, style, script, a"):
        pieces = [node for node in islice(tag.descendants, 50) if type(node) is Text]
        has_code = tag.select_one("style, script")
        return " ".join([piece.data for piece in pieces if not has_code or _is_shown(piece)])
    text = "\0".join(islice(tag.strings, 50))
    return _SEAM.sub(" ", text).replace("\0", "") if "\0" in text else text


def _is_shown(text: Text) -> bool:
    return not (type(text.parent) is Element and text.parent.tag in ("style", "script"))


def _value(tag: Element, name: str) -> str:
    return tag.attr(name) or ""
