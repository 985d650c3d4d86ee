"""What other pages call a page."""

from collections import Counter, defaultdict

from keywd_scrapy.corpus.corpus import Corpus


def incoming_anchors(corpus: Corpus) -> defaultdict[str, Counter[str]]:
    """For each document's URL, how many other documents link to it with each text."""
    anchors: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for page in corpus:
        links = {(corpus.resolve(link.url), link.anchor) for link in page.links if link.follow}
        for target, anchor in links:
            if anchor and target and target != page.url:
                anchors[target][anchor] += 1
    return anchors
