"""Where a page points, and what it asks of robots."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import compress, islice, repeat
from operator import attrgetter, itemgetter, methodcaller, not_

from turbohtml import Element, Text

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.markup.tree import MAX_CHARACTERS, Tree
from keywd_scrapy.read.page import LinkRecord, UnreadablePage, link_records
from keywd_scrapy.read.patterns import Wording
from keywd_scrapy.read.urls import file_url, normal_forms, normalise, with_query_in
from keywd_scrapy.read.values import clean_all

MAX_LINKS = 50_000
"""Distinct targets on one page: as many as a sitemap may hold."""
MAX_ANCHOR_LENGTH = 200

_REFRESH = re.compile(r"""\s*([\d.]+)\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.*)""", re.I | re.DOTALL)
# Between two elements, where a style sheet must be setting them apart.
_SEAM = re.compile(r"\0(?:(?<=[a-zß-ÿ:.!?]{2}\0)(?=\w)|(?<=[\w:.!?]\0)(?=[A-ZÀ-Þ„»]))")
_HREF, _REL = methodcaller("attr", "href"), methodcaller("attr", "rel")
_STRINGS, _START = attrgetter("strings"), itemgetter(slice(10 * MAX_ANCHOR_LENGTH))
_UNSEAMED = methodcaller("replace", "\0", "")
_LATER_PAGE = Wording(r"(?<![a-z])<<page>>[-_=/]?(?:[2-9]|[1-9]\d)(?:\.html?|/)?(?:&|$)", 0)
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
        self._targets: dict[str, str] = {}

    def resolve(self, reference: str) -> str | None:
        """The normal form of an http or https address. A local file may also refer to another."""
        spelled = reference if reference.isascii() else with_query_in(self._encoding, reference)
        url = normalise(spelled, self.base)
        return file_url(reference, self.base) if self._is_local and not url else url

    def resolve_all(self, references: Iterable[str]) -> dict[str, str]:
        """`resolve` for many, without those that have no such form."""
        distinct = dict.fromkeys(references)
        found = normal_forms(distinct, self.base)
        others = [each for each in distinct if each not in found and each[:1] != "#"]
        return found | {each: url for each in others if (url := self.resolve(each))}

    def target(self, link: Element) -> str | None:
        """The other page that one of the `records` leads to."""
        return self._targets.get(link.attr("href") or "")

    @cached_property
    def written(self) -> list[tuple[str, Element]]:
        """The `href` of each link, with its element."""
        tags = self._tree.all("a", "area")
        return [pair for pair in zip(map(_HREF, tags), tags, strict=True) if pair[0]]

    def records(self, *, follow: bool) -> list[LinkRecord]:
        """The links to other pages, each target once and in order. Raises `UnreadablePage`.

        A target has its longest anchor, and may be followed if any link to it may.
        """
        frames = [(tag.attr("src") or "", tag) for tag in self._tree.all("frame", "iframe")]
        others = [url for _, url in (*self.refreshes(), *self.alternates())]
        targets = self._targets = self._other_pages(
            [url for url, _ in self.written + frames] + others
        )
        urls = [targets[each] for each, _ in self.written + frames if each in targets]
        tags = [tag for each, tag in self.written + frames if each in targets]
        anchors = dict.fromkeys(urls + [targets[each] for each in others if each in targets], "")
        for url, anchor in zip(urls, _anchors(tags), strict=True):
            if len(anchor) > len(anchors[url]):
                anchors[url] = anchor
        barred = _not_to_follow(urls, tags) if follow else anchors
        return link_records([(url, text, url not in barred) for url, text in anchors.items()])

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

    def _other_pages(self, references: list[str]) -> dict[str, str]:
        # The parser repeats an unclosed link in each paragraph.
        if len(set(references)) > MAX_LINKS or sum(map(len, references)) > MAX_CHARACTERS:
            raise UnreadablePage(f"more than {MAX_LINKS:,} links, or overlong ones")
        itself, found = self.itself, self.resolve_all(references).items()
        return {each: url for each, url in found if url != itself and _MAIL_ADDRESS not in each}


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


def _not_to_follow(urls: list[str], tags: list[Element]) -> set[str]:
    barred = [bool(rel) and "nofollow" in rel.lower() for rel in map(_REL, tags)]
    return set(compress(urls, barred)).difference(compress(urls, map(not_, barred)))


def _anchors(tags: list[Element]) -> list[str]:
    """Each link's text, or else what describes it. Pages have hundreds, so the loops run in C."""
    pieces = map(islice, map(_STRINGS, tags), repeat(50))
    texts = map(_START, map(str.lstrip, map("\0".join, pieces)))
    # The parser lets no NUL through, so this marks nothing but the end of a link.
    joined = _SEAM.sub(" ", " \0\0\0 ".join(texts)).split(" \0\0\0 ")
    anchors = clean_all(list(map(_UNSEAMED, joined)), MAX_ANCHOR_LENGTH)
    return [
        text if text and "{" not in text and tag.tag != "iframe" else _apart(tag, bool(text))
        for text, tag in zip(anchors, tags, strict=False)
    ]


def _apart(tag: Element, has_text: bool) -> str:
    """The anchor of a link that has no text, or may have code among it."""
    text = None
    if has_text:
        texts = (node for node in islice(tag.descendants, 50) if type(node) is Text)
        text = " ".join(text.data for text in texts if _is_shown(text)).strip()
    image = tag.select_one("img[alt]") or tag
    text = text or image.attr("alt") or tag.attr("aria-label") or tag.attr("title")
    return clean(text[: 10 * MAX_ANCHOR_LENGTH])[:MAX_ANCHOR_LENGTH].rstrip() if text else ""


def _is_shown(text: Text) -> bool:
    return not (type(text.parent) is Element and text.parent.tag in ("style", "script", "iframe"))
