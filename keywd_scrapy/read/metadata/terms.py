"""The links beside an article that lead to its categories and tags."""

from collections.abc import Iterable
from string import digits
from typing import NamedTuple, Self

from turbohtml import Element, Text

from keywd_scrapy.read.markup import roles
from keywd_scrapy.read.metadata.vicinity import Vicinity
from keywd_scrapy.read.patterns import Wording
from keywd_scrapy.read.values import MAX_TAGS

_MAX_CATEGORIES = 15
_IN_ADDRESS = Wording(r"[/=?&](?:(<<category>>|cat(?==))|<<tag>>)(?:[/:=]|%3A)[^/]")
_LABEL = Wording(r"\W*(?:(<<category>>)|<<tag>>)(?: ?[:：]|\s*$)")
_CLOUD = "[style*=font-size], [class*=cloud i] *"


class Terms(NamedTuple):
    """Names as they are written, in order."""

    categories: list[str]
    tags: list[str]

    def with_stated_tags(self, stated: Iterable[str]) -> Self:
        """Without categories that are just the page's tags, as some sites' addresses call them."""
        names = set(self.categories)
        return self._replace(categories=[]) if len(names) > 1 and names == set(stated) else self


def find_terms(vicinity: Vicinity) -> Terms:
    """A link is known by its `rel`, its address, or else the label or class of what holds it."""
    held: dict[Element, int] = {}
    for line in vicinity.linked_lines():
        label = _LABEL.match(line.text) or _LABEL.fullmatch(
            vicinity.page.lines[line.number - 1].text
        )
        held |= dict.fromkeys(line.links, _kind(label[1]) if label else 0)
    terms = Terms([], [])
    for element, traits, _ in vicinity.marked(roles.TAGS | roles.CATEGORIES)[:10]:
        links = list(element.iter_elements("a", include_self=True))[: MAX_TAGS + 1]
        if element.attr("itemprop") == "articleSection":
            terms.categories.append(element.attr("content") or element.text)
        elif traits & (roles.HIDDEN | roles.WIDGET | roles.CLOUD) or len(links) > MAX_TAGS:
            held |= dict.fromkeys(links, roles.CLOUD)
        elif not links and traits & roles.TAGS and element.tag != "li":
            terms.tags.extend(_items(element))
        elif len(element.text.split()) < 10 + 4 * len(links):
            held |= {link: traits for link in links if not held.get(link, 0) & roles.CLOUD}
    for link, traits in held.items():
        kind = 0 if traits & roles.CLOUD else _stated_kind(link) or traits
        name = link.text.strip() if kind else ""  # "6 Kategorien" leads to the list of all.
        if kind and not _LABEL.fullmatch(name.lstrip(digits)) and not link.matches(_CLOUD):
            (terms.tags if kind & roles.TAGS else terms.categories).append(name)
    # Longer lists are the site's.
    categories = terms.categories if len(set(terms.categories)) <= _MAX_CATEGORIES else []
    return terms._replace(categories=categories or _in_side_column(vicinity))


def _items(element: Element) -> list[str]:
    """Tags that link nowhere are short elements side by side."""
    names = [child.text.strip() for child in element if type(child) is Element]
    is_list = all(len(name.split()) <= 4 for name in names) and len(names) <= MAX_TAGS
    is_bare = "".join(element.text.split()) == "".join("".join(names).split())
    return [name for name in names if not _LABEL.fullmatch(name)] if is_list and is_bare else []


def _in_side_column(vicinity: Vicinity) -> list[str]:
    """A box beside the headline may say "in Politik". A menu has no such words before its links."""
    links = (link for box in vicinity.side_columns() for link in box.element.select("a")[:30])
    worded = (
        a for a in links if type(a.previous_sibling) is Text and a.previous_sibling.text.strip()
    )
    return [link.text.strip() for link in worded if _stated_kind(link) == roles.CATEGORIES]


def _stated_kind(link: Element) -> int:
    relations = (link.attr("rel") or "").split()
    if "category" in relations:
        return roles.CATEGORIES
    if address := _IN_ADDRESS.search(link.attr("href") or ""):
        return _kind(address[1])
    return roles.TAGS if "tag" in relations else 0


def _kind(category: str | None) -> int:
    return roles.CATEGORIES if category else roles.TAGS
