"""The tags that its publisher has given a page."""

from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.metadata.vicinity import Vicinity
from keywd_scrapy.read.values import tag_names


def find_tags(stated: Statements, vicinity: Vicinity) -> list[str]:
    """Those of the first source that has any: JSON-LD, meta tags, or links beside the article."""
    return (
        tag_names(stated.data("keywords"))
        or tag_names(stated.meta("article:tag"))
        or tag_names(link.text for link in vicinity.select("a[rel=tag]"))
        or tag_names(stated.meta("news_keywords", "keywords"))
    )
