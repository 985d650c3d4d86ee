"""The table of `keywd audit --pages`."""

from typing import NamedTuple

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.questions.audit.site import Site
from keywd_scrapy.questions.audit.texts import Texts


class PageRow(NamedTuple):
    """What became of a URL. `title`, `h1` and `description` are as the page's tags have them."""

    url: str
    status: int | None
    title: str | None
    h1: str | None
    description: str | None
    canonical: str | None
    depth: int
    words: int | None
    incoming: int
    """How many other pages link to it, be it through redirects."""
    redirect: str | None
    reason: str = ""
    """Why it gave no document."""


def page_rows(corpus: Corpus) -> list[PageRow]:
    """A row for each URL that the corpus knows, by URL. A selection has those of its pages."""
    store = corpus.store
    site, texts = Site(store, store.visits, store.checks), Texts(corpus.whole)
    reasons = {visit.url: visit.reason for visit in store.visits.omitted()}
    selected = (url for url in site.visits if corpus is corpus.whole or corpus.resolve(url))
    return [_page_row(site, texts, url)._replace(reason=reasons.get(url, "")) for url in selected]


def _page_row(site: Site, texts: Texts, url: str) -> PageRow:
    visit, page = site.visits[url], site.pages.get(url)
    answer, words = site.answer(url) or visit, texts.extent(url).words
    if page and (url in texts.originals or not words):
        words = texts.words_alone(page.content)
    facts = page.facts if page else None
    return PageRow(
        url,
        answer.status,
        title=facts.title if facts else page.title if page else None,
        h1=facts.h1 if facts else None,
        description=facts.description if facts else None,
        canonical=page.canonical if page else None,
        depth=visit.depth,
        words=words if page else None,
        incoming=len(site.incoming(url) or site.links.to(url, but=url)),
        redirect=answer.target,
    )
