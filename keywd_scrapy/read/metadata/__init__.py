"""When a page was published, by whom, in which section, and how it describes and tags itself."""

from turbohtml import Element

from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.metadata.authors import find_authors
from keywd_scrapy.read.metadata.dates import Dates
from keywd_scrapy.read.metadata.section import find_section
from keywd_scrapy.read.metadata.tags import find_tags
from keywd_scrapy.read.metadata.terms import Terms, find_terms
from keywd_scrapy.read.metadata.vicinity import Vicinity
from keywd_scrapy.read.page import Page
from keywd_scrapy.read.values import MAX_DESCRIPTION_LENGTH, plain_text

_DESCRIPTIONS = ("description", "og:description", "twitter:description", "dc.description")


def read_metadata(page: Page, stated: Statements, vicinity: Vicinity | None, root: Element) -> None:
    """Set the dates, authors, section, tags and description of a page that has its title.

    Without a `vicinity`, only what the page states for programs counts, and its breadcrumbs.
    """
    page.published, page.modified = Dates(stated, vicinity, page.url).find()
    page.authors = find_authors(stated, vicinity)
    terms = find_terms(vicinity) if vicinity else Terms([], [])
    terms = terms.with_stated_tags(stated.meta("article:tag"))
    page.section = find_section(stated, terms.categories, root, page)
    page.tags = find_tags(stated, terms, page)
    written = (*stated.meta(*_DESCRIPTIONS), *stated.data("description"))
    descriptions = (plain_text(value, MAX_DESCRIPTION_LENGTH) for value in written)
    page.description = next(filter(None, descriptions), None)
