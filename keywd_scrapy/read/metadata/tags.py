"""The tags that its publisher has given a page."""

from collections.abc import Iterable
from urllib.parse import unquote

from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.metadata.terms import Terms
from keywd_scrapy.read.page import Page
from keywd_scrapy.read.values import is_section, key_of, tag_names


def find_tags(stated: Statements, shown: Terms, page: Page) -> list[str]:
    """Those of the first source that has any, for a page that has its section.

    Where a page shows only categories, as in a wiki, those beside its section are its tags.
    """
    further = [name for name in shown.categories if key_of(name) != key_of(page.section or "")]
    return (
        tag_names(stated.data("keywords"))
        or tag_names(stated.meta("article:tag"))
        or tag_names([*shown.tags, ""])
        or tag_names([*filter(is_section, further), ""])
        or tag_names(stated.meta("news_keywords"))
        or _keywords(stated.meta("keywords"), page.url)
    )


def _keywords(values: Iterable[str], url: str) -> list[str]:
    """Some programs fill this tag with the parts of the page's address."""
    joined = "".join(written := list(values))
    is_address = joined.islower() and key_of(unquote(url)).endswith(key_of(joined))
    return [] if is_address else tag_names(written)
