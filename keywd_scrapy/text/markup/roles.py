"""What an element is for, by its tag and by the names that its authors gave it."""

import re
from enum import IntEnum
from functools import lru_cache

from turbohtml import Element


class Role(IntEnum):
    PLAIN = 0
    CLUTTER = 1
    FOREIGN = 2


_TAGS = dict.fromkeys(
    ("nav", "aside", "footer", "form", "figcaption", "dialog", "menu"), Role.CLUTTER
)
_FOREIGN = re.compile(r"comment(?!ary)|kommentare|cookie|consent|disqus|related|newsletter|footer")
_CLUTTER = re.compile(
    r"nav|menu|sidebar|share|social|breadcrumb|banner|teaser|widget|caption|byline|meta|promo|subscri|paywall|\btags\b|\bads?\b"
)


def role_of(element: Element, tag: str, style: str) -> Role:
    if tag in ("html", "body"):
        return Role.PLAIN
    return _role(tag, style, element.attr("id"))


@lru_cache(maxsize=4096)
def _role(tag: str, style: str, name: str | None) -> Role:
    names = f"{style} {name}".lower()
    if _FOREIGN.search(names):
        return Role.FOREIGN
    return Role.CLUTTER if _CLUTTER.search(names) else _TAGS.get(tag, Role.PLAIN)
