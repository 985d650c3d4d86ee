"""Keywords of texts, with no corpus folder."""

from collections import Counter

from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.extractors.phrases import Phrases
from keywd_scrapy.keyphrases.analysis import analyse
from keywd_scrapy.lang.tokens import tokenize


def document(text, title="", lang=None):
    analysis = analyse(tokenize(title, text, lang))
    return Document(url="x", title=title, text=text, analysis=analysis)


def keywords(extractor, page, others=(), count=10):
    """Of one document, in a corpus that also holds the others."""
    pages = [page, *others]
    dfs = Counter(key for each in pages for key in each.analysis.counts)
    return extractor.extract(page, Statistics(len(pages), dfs, page.lang), count)


def phrases(text, title="", lang=None, count=50):
    """The keyphrases of a text that is alone in its corpus."""
    return [keyword.term for keyword in keywords(Phrases(), document(text, title, lang), (), count)]
