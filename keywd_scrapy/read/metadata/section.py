"""The section of its site that a page stands in."""

import re
from collections.abc import Iterator
from itertools import chain
from urllib.parse import unquote

from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.metadata.vicinity import Vicinity
from keywd_scrapy.read.page import Page
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.read.values import key_of, plain_text

_MAX_LENGTH = 60
_TAGS = """article:section og:article:section og:section section parsely-section ressort
    category""".split()  # noqa: SIM905
_TRAIL = """[class*=crumb i], [id*=crumb], nav[aria-label*=crumb i], ol[itemtype$=BreadcrumbList],
    [class*=rootline], [class*=ariane]"""
_NO_SECTION = re.compile(
    r"(?:zur)?(?:home|start)(?:page|seite)?|accueil|[首主]页|index|artikel|articles?|de|en|fr|zh"
    r"|\w*navigation|allgemein|uncategori[sz]ed|unkategorisiert|nonclassé|未分类|siesindhier|youarehere|\d*"
)
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "é": "e", "è": "e"})


def find_section(stated: Statements, vicinity: Vicinity, page: Page) -> str | None:
    """The stated section, the first step of the breadcrumbs, or the menu's name for the folder."""
    others = {*map(key_of, stated.site_names()), key_of(site_of(page.url)), key_of(page.title)}
    named = chain(
        stated.data("articleSection"), stated.meta(*_TAGS), _shown(stated, vicinity, page)
    )
    for value in named:
        name = plain_text(value, _MAX_LENGTH + 1).strip(" /›>")
        name = name.partition(",")[0].rstrip()  # The first of several.
        key = key_of(name)
        if len(name) <= _MAX_LENGTH and key not in others and not _NO_SECTION.fullmatch(key):
            return name[0].upper() + name[1:]
    return None


def _shown(stated: Statements, vicinity: Vicinity, page: Page) -> Iterator[str]:
    for tag in vicinity.select("[itemprop~=articleSection], a[rel~=category]")[:3]:
        yield tag.attr("content") or tag.text
    yield from (name for name in stated.breadcrumbs()[1:3] if "://" not in name)
    if trail := next((t for t in vicinity.root.select(_TRAIL)[:5] if _is_trail(t.text)), None):
        yield from (link.text for link in trail.select("a")[1:3])
    yield from _folder_names(page)


def _is_trail(text: str) -> bool:
    return len(text) < 5000 and 0 < len(text.split()) < 50


def _folder_names(page: Page) -> Iterator[str]:
    """The anchors that spell the first folder of the page's URL, in links to that folder."""
    if match := re.match(r"(https?://[^/]+/(?:[a-z]{2}/)?([^/?]+))/.", page.url):
        folder = key_of(unquote(match[2])).translate(_SPELLED_OUT)
        for link in page.links:
            is_folder = link["url"].startswith(match[1]) and len(link["url"]) < len(match[1]) + 12
            if is_folder and key_of(link["anchor"]).translate(_SPELLED_OUT) == folder:
                yield link["anchor"]
