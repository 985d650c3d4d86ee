"""From a batch of texts to each one's candidates, best first."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from keywd_scrapy.arrays import Numbers
from keywd_scrapy.keyphrases.batch import Batch
from keywd_scrapy.keyphrases.candidates import Candidates
from keywd_scrapy.keyphrases.citation import Spellings
from keywd_scrapy.keyphrases.context import classify
from keywd_scrapy.keyphrases.features import features
from keywd_scrapy.keyphrases.model import LEARNED, model_for, word_features
from keywd_scrapy.keyphrases.rivals import Rivals
from keywd_scrapy.keyphrases.shortlist import TRUSTED, Candidate
from keywd_scrapy.keyphrases.words import Words

SHORTLIST = 50
"""How many of a text's candidates are kept."""


def shortlists(batch: Batch) -> list[Iterator[Candidate]]:
    """Each text's candidates. They are spelled as they are read."""
    classify(batch)
    candidates = Candidates(batch)
    if not len(candidates):
        return [iter(()) for _ in range(batch.size)]
    model = model_for(batch.lang)
    words = Words(candidates, model.glossary)
    rows = features(candidates, words)
    rows[:, :LEARNED] = word_features(model.letters, model.glossary, candidates, words)
    rivals = Rivals(candidates, words, model.first(rows))
    return ranked(candidates, rivals, model.second(rivals.features()))


def ranked(candidates: Candidates, rivals: Rivals, scores: Numbers) -> list[Iterator[Candidate]]:
    """Each text's candidates by their scores, without those that repeat a better one."""
    if "whole" in candidates.batch.grammar.rules["repeats"]:
        outdone, scores = rivals.outdone(scores), scores.copy()
        scores[outdone] = np.minimum(scores[outdone], TRUSTED)
    order = np.lexsort((rivals.rank, -scores, candidates.text))
    place = np.empty(len(order), np.int64)
    place[order] = np.arange(len(order))
    is_kept = np.ones(len(order), bool)
    own, other = (place[side] for side in rivals.repeats())
    is_kept[own[own > other]] = False
    order, spell = order[is_kept], Spellings(candidates)
    rounded = scores.round(2).tolist()
    bounds = candidates.text[order].searchsorted(np.arange(candidates.batch.size + 1)).tolist()
    best = order.tolist()
    return [
        ((rounded[at], *spell(at)) for at in best[start:end][:SHORTLIST])
        for start, end in pairwise(bounds)
    ]
