"""Keyphrases of one to four words."""

from math import exp, log

from keywd_scrapy.corpus.document import Document
from keywd_scrapy.corpus.statistics import Statistics
from keywd_scrapy.extractors.protocol import Keyword
from keywd_scrapy.text.phrases.shortlist import unpack, weights


class Phrases:
    """The page's own shortlist, weighed by rarity in the corpus, without variants."""

    name = "phrases"

    def extract(self, document: Document, corpus: Statistics, count: int) -> list[Keyword]:
        """Scores are positive. Ties go to the phrase that the page alone ranks higher."""
        weight, size = weights(document.lang)["rarity"], len(corpus) or 1
        ranked = [
            (score + weight * log(size / (min(map(corpus.df_of_key, keys)) or 1)), form, set(keys))
            for score, form, keys in unpack(document.analysis.candidates)
        ]
        ranked.sort(key=lambda phrase: -phrase[0])
        keywords: list[Keyword] = []
        taken: list[set[str]] = []
        for score, form, keys in ranked:
            if len(keywords) < count and not any(keys <= t or t <= keys for t in taken):
                taken.append(keys)
                keywords.append(Keyword(form, round(exp(score / 4), 3)))
        return keywords
