"""Where a page points, and what it asks of robots."""

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element, Text

from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.markup.tree import MAX_CHARACTERS, Tree
from keywd_scrapy.read.page import LinkRecord, UnreadablePage, link_records
from keywd_scrapy.read.urls import file_url, normalise, with_query_in
from keywd_scrapy.read.values import clean_all

MAX_LINKS = 50_000
"""Distinct targets on one page: as many as a sitemap may hold."""
MAX_ANCHOR_LENGTH = 200

_REFRESH = re.compile(r"""\s*([\d.]+)\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.*)""", re.I | re.DOTALL)
# Between two elements, where a style sheet must be setting them apart.
_SEAM = re.compile(r"\0(?<=[a-zß-ÿ:.!?]\0)(?=[A-ZÀ-Þ\d„»])")
_LATER_PAGE = re.compile(r"(?<![a-z])(?:seite|page)[-_=/]?(?:[2-9]|[1-9]\d)(?:\.html?|/)?(?:&|$)")
_DIRECTIVE = re.compile(r"[a-z-]+(?:\s*:\s*[\w-]+)?")
_HEADER_LINK = re.compile(r'<([^<>]*)>((?:[^",<\n]|"[^"]*")*)')
_PARAMETER = re.compile(r';\s*(\w+)\s*=\s*(?:"([^"]*)"|([^\s;]*))')
_MAX_HEADER_LENGTH = 20_000
_MAIL_ADDRESS = "/cdn-cgi/l/email-protection"  # A script turns this into `mailto:`.


class Links:
    """The references on one page. `encoding` is the page's, and `header` its `Link` headers."""

    def __init__(
        self, tree: Tree, stated: Statements, url: str, encoding: str = "utf-8", header: str = ""
    ) -> None:
        self._tree, self._stated, self._encoding = tree, stated, encoding
        self.base, self._is_local = url, url.startswith("file:")
        self.itself = self.resolve(url)
        self._in_header = list(_header_links(header, url))
        if bases := [href for tag in tree.tags["base"] if (href := tag.attr("href")) is not None]:
            self.base = self.resolve(bases[0]) or url
        self._targets: dict[str, str | None] = {}

    def resolve(self, reference: str) -> str | None:
        """The normal form of an http or https address. A local file may also refer to another."""
        spelled = reference if reference.isascii() else with_query_in(self._encoding, reference)
        url = normalise(spelled, self.base)
        return file_url(reference, self.base) if self._is_local and not url else url

    def target(self, link: Element) -> str | None:
        """The other page that one of the `records` leads to."""
        return self._targets.get(link.attr("href") or "")

    def records(self, *, follow: bool) -> list[LinkRecord]:
        """The links to other pages, each target once and in order. Raises `UnreadablePage`.

        A target has its longest anchor, and may be followed if any link to it may.
        """
        found = list(self._to_other_pages())
        texts = clean_all([_anchor(tag) if tag else "" for _, tag in found], MAX_ANCHOR_LENGTH)
        anchors: dict[str, str] = {}
        followed = set()
        for (target, tag), text in zip(found, texts, strict=True):
            if len(text) > len(anchors.setdefault(target, text)):
                anchors[target] = text
            if follow and not (tag and (rel := tag.attr("rel")) and "nofollow" in rel.lower()):
                followed.add(target)
        return link_records([(url, anchor, url in followed) for url, anchor in anchors.items()])

    def canonical(self) -> str | None:
        """The address under which the page asks to be known, in its `head` or else its header."""
        own = (tag for tag in self._stated.links("canonical") if _is_in_head(tag))
        in_head = (normalise(tag.attr("href") or "", self.base) for tag in own)
        in_header = (url for url, about in self._in_header if "canonical" in about["rel"].split())
        named = next(in_head, None) or next(in_header, None)
        # The later pages of a long article often name the first, though their text is their own.
        is_later = named and _LATER_PAGE.search(self.itself or "")
        return None if named and is_later and not _LATER_PAGE.search(named) else named

    def alternates(self) -> list[tuple[str, str]]:
        """The `hreflang` and the URL of each version of the page that it names."""
        written = ((t.attr("hreflang"), t.attr("href")) for t in self._stated.links("alternate"))
        found = [(lang, href and self.resolve(href)) for lang, href in written if lang]
        found += [
            (a.get("hreflang", ""), url) for url, a in self._in_header if "alternate" in a["rel"]
        ]
        return list(dict.fromkeys((lang.strip()[:50], url) for lang, url in found if lang and url))

    def redirect(self) -> str | None:
        """Where a meta refresh sends the reader within a second, unless that is the page itself."""
        at_once, reference = next(self.refreshes(), (False, ""))
        target = normalise(reference, self.base) if at_once else None
        return target if target != self.itself else None

    def refreshes(self) -> Iterator[tuple[bool, str]]:
        """Whether each meta refresh takes effect at once, and its target as written."""
        for value in self._stated.meta("http-equiv:refresh"):
            if match := _REFRESH.match(value):
                seconds, quote, target = match.groups()
                at_once = seconds.partition(".")[0].lstrip("0") in ("", "1")
                yield at_once, target.partition(quote)[0] if quote else target

    def _to_other_pages(self) -> Iterator[tuple[str, Element | None]]:
        targets, length = self._targets, 0
        for reference, tag in self._references():
            length += len(reference)  # The parser repeats an unclosed link in each paragraph.
            if reference not in targets:
                target = self.resolve(reference)
                is_other = target != self.itself and _MAIL_ADDRESS not in reference
                targets[reference] = target if is_other else None
            if len(targets) > MAX_LINKS or length > MAX_CHARACTERS:
                raise UnreadablePage(f"more than {MAX_LINKS:,} links, or overlong ones")
            if target := targets[reference]:
                yield target, tag

    def _references(self) -> Iterator[tuple[str, Element | None]]:
        """Each link as written, with the element that has its anchor."""
        for tag in self._tree.all("a", "area"):
            if (reference := tag.attr("href")) and reference[0] != "#":
                yield reference, tag
        yield from ((tag.attr("src") or "", tag) for tag in self._tree.all("frame", "iframe"))
        yield from ((reference, None) for _, reference in self.refreshes())
        yield from ((url, None) for _, url in self.alternates())


def robots_directives(stated: Statements) -> set[str]:
    """What the page's meta tags ask of keywd, such as `noindex` and `nofollow`."""
    found = set(_DIRECTIVE.findall(",".join(stated.meta("robots", "keywd")).lower()))
    return found | {"noindex", "nofollow"} if "none" in found else found


def _header_links(header: str, base: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The targets of `Link` headers, each with its parameters."""
    for reference, rest in _HEADER_LINK.findall(header[:_MAX_HEADER_LENGTH]):
        about = {name.lower(): quoted or bare for name, quoted, bare in _PARAMETER.findall(rest)}
        if "anchor" not in about and (url := normalise(reference, base)):
            yield url, about | {"rel": about.get("rel", "").lower()}


def _is_in_head(tag: Element) -> bool:
    """In the body, anyone who may write a comment could put a link there."""
    return type(tag.parent) is Element and tag.parent.tag == "head"


def _anchor(tag: Element) -> str:
    """A link's text, yet to be cleaned."""
    if len(tag) == 1 and type(only := tag[0]) is Text:
        text = only.data if tag.tag != "iframe" else ""
    else:
        text = _spaced_text(tag)
    if text := text.lstrip():
        return text[: 10 * MAX_ANCHOR_LENGTH]
    image = tag.select_one("img[alt]") or tag
    return image.attr("alt") or tag.attr("aria-label") or tag.attr("title") or ""


def _spaced_text(tag: Element) -> str:
    """A link around a teaser has a kicker, a heading and more, and maybe no space between them."""
    if not tag.select_one("p, div, br, h2, h3, h4, style, script, a"):
        text = "\0".join(islice(tag.strings, 50))
        return _SEAM.sub(" ", text).replace("\0", "") if "\0" in text else text
    if tag.select_one("style, script"):
        texts = (node for node in islice(tag.descendants, 50) if type(node) is Text)
        return " ".join(text.data for text in texts if _is_shown(text))
    return " ".join(islice(tag.stripped_strings, 20))


def _is_shown(text: Text) -> bool:
    return not (type(text.parent) is Element and text.parent.tag in ("style", "script"))
