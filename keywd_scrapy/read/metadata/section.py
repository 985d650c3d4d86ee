"""The section of its site that a page stands in."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from urllib.parse import unquote

from turbohtml import Element

from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.page import Page
from keywd_scrapy.read.patterns import Wording
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.read.values import is_section, key_of, plain_text

_MAX_LENGTH = 60
_TAGS = """article:section og:article:section og:section section parsely-section ressort
    category""".split()  # noqa: SIM905
_TRAIL = "[class*=crumb i], [id*=crumb], nav[aria-label*=crumb], [class*=rootline], [class*=ariane]"
_HOME = re.compile(r"(?:(?:https?:)?//[^/]+)?(?:/[a-z]{2})?(?:/(?:index\.\w+)?)?|[./]+")
_ORIGIN = re.compile(r"^(?:https?:)?//[^/]+|\.html?$")
_HISTORY = Wording(r"\W*<<history>>")
_NAMESPACE = re.compile(r"[/=]([a-z][a-z-]+):[\w:.-]+$")
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "é": "e", "è": "e"})


def find_section(
    stated: Statements, categories: list[str], root: Element, page: Page
) -> str | None:
    """The stated section, the first category or step of the breadcrumbs, or the URL's folder."""
    others = {*stated.site_names, key_of(site_of(page.url)), key_of(page.title)}
    for value in chain(
        stated.data("articleSection"),
        stated.meta(*_TAGS),
        categories[:3],
        _NAMESPACE.findall(page.url),
        _first_steps(stated.breadcrumbs()),
        _first_steps(_shown_trail(root, page.title)),
        _folder_names(page),
    ):
        name = plain_text(value, _MAX_LENGTH + 1).strip(" /›>")
        name = name.partition(",")[0].rstrip()  # The first of several.
        if len(name) <= _MAX_LENGTH and key_of(name) not in others and is_section(name):
            return name[0].upper() + name[1:]
    return None


def _first_steps(steps: Iterable[tuple[str, str]]) -> Iterator[str]:
    """The names of the first steps of a trail, without the one to the site's front."""
    for number, (name, url) in zip(range(3), steps, strict=False):
        if "://" not in name and (number or not url or not _HOME.fullmatch(url)):
            yield name


def _shown_trail(root: Element, title: str) -> Iterator[tuple[str, str]]:
    """A list of the pages that the reader has visited looks the same, and is none.

    A trail ends at the page itself. What stands behind that is a tool, such as "Edit".
    """
    trails = root.select(_TRAIL)[:5]
    trail = next((t for t in trails if len(t.text) < 5000 and 0 < len(t.text.split()) < 50), None)
    if trail and not _HISTORY.match(trail.text):
        _, is_ended, behind = key_of(trail.text).rpartition(key_of(title) or " ")
        steps = [(a.text, a.attr("href") or "") for a in trail.select("a")]
        tools = {text for text, _ in steps if is_ended and key_of(text) and key_of(text) in behind}
        first, *rest = [step for step in steps if step[0] not in tools] or [("", "")]
        # Sites call their front anything, and put buttons first. A section's link spells its name.
        path = key_of(unquote(_ORIGIN.sub("", first[1]))).translate(_SPELLED_OUT)
        yield first if path.endswith(key_of(first[0]).translate(_SPELLED_OUT)) else ("", "")
        yield from (step for step in rest if step[1] != first[1] or step[1] in ("", "#"))


def _folder_names(page: Page) -> Iterator[str]:
    """The anchors that spell the first folder of the page's URL, in links to that folder."""
    if match := re.match(r"(https?://[^/]+/(?:[a-z]{2}/)?([^/?]+))/.", page.url):
        start, folder = match[1], key_of(unquote(match[2])).translate(_SPELLED_OUT)
        for link in page.links:
            is_folder = len(link["url"]) < len(start) + 12 and link["url"].startswith(start)
            if is_folder and key_of(link["anchor"]).translate(_SPELLED_OUT) == folder:
                yield link["anchor"]
