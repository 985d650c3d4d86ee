"""Loading a corpus folder."""

from collections import Counter
from collections.abc import Iterator

from tqdm import tqdm

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.selection import annotated_rows
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.questions.similar import similar_pages
from keywd_scrapy.search.answer import Similar
from keywd_scrapy.search.backend import SIMILAR
from keywd_scrapy.search.labels import labels_of
from keywd_scrapy.search.opensearch.layout import DocumentInContext, offered_spellings
from keywd_scrapy.search.opensearch.load import Load, replace
from keywd_scrapy.search.opensearch.server import Server
from keywd_scrapy.search.vocabulary import vocabulary


def export(corpus: Corpus, extractors: Extractors, server: Server) -> None:
    """Make a corpus or a selection the one that the server's alias serves. Raises `KeywdError`."""
    spellings: Counter[tuple[str, str]] = Counter()

    def pages() -> Iterator[DocumentInContext]:
        for page in _pages(corpus, extractors):
            spellings.update(offered_spellings(page.document, page.keywords, page.tokens))
            yield page

    def fill(load: Load) -> int:
        load.add_pages(pages())
        return load.add_words(vocabulary(spellings))

    replace(server, len(corpus), fill)


def _pages(corpus: Corpus, extractors: Extractors) -> Iterator[DocumentInContext]:
    labels, neighbours = labels_of(corpus), similar_pages(corpus, SIMILAR)
    rows = annotated_rows(corpus)
    for document in tqdm(corpus, "Loading", unit=" pages", leave=False, disable=None, delay=1):
        url, found = document.url, extractors.keywords(document, corpus.whole)
        yield DocumentInContext(
            document,
            {name: [keyword._asdict() for keyword in found[name]] for name in found},
            labels[url],
            corpus,
            [Similar(other, rows[other]["title"], cosine) for other, cosine in neighbours[url]],
            rows[url]["topic_label"],
            corpus.tokens(url),
        )
