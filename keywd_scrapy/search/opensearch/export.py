"""Loading a corpus folder."""

from collections import Counter
from collections.abc import Iterator

from tqdm import tqdm

from keywd_scrapy.analysis.similar import similar_pages
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.search.anchors import incoming_anchors
from keywd_scrapy.search.answer import Similar
from keywd_scrapy.search.backend import SIMILAR
from keywd_scrapy.search.fields import vocabulary
from keywd_scrapy.search.opensearch.layout import Page, offered_spellings
from keywd_scrapy.search.opensearch.load import Load, replace
from keywd_scrapy.search.opensearch.server import Server


def export(corpus: Corpus, extractors: Extractors, server: Server) -> None:
    """Make the corpus the one that the server's alias serves. Raises `KeywdError`."""
    spellings: Counter[str] = Counter()

    def pages() -> Iterator[Page]:
        for page in _pages(corpus, extractors):
            spellings.update(offered_spellings(page.document, page.keywords))
            yield page

    def fill(load: Load) -> int:
        load.add_pages(pages())
        return load.add_words(vocabulary(spellings))

    replace(server, len(corpus), fill)


def _pages(corpus: Corpus, extractors: Extractors) -> Iterator[Page]:
    anchors, neighbours = incoming_anchors(corpus), similar_pages(corpus, SIMILAR)
    titles = {document.url: document.title for document in corpus}
    for document in tqdm(corpus, "Loading", unit=" pages", leave=False, disable=None, delay=1):
        found = extractors.keywords(document, corpus)
        keywords = {name: [keyword._asdict() for keyword in found[name]] for name in found}
        similar = [Similar(url, titles[url], cosine) for url, cosine in neighbours[document.url]]
        yield Page(document, keywords, anchors[document.url], corpus, similar)
