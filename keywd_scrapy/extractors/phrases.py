"""Keyphrases of one to four words, and whole names."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import islice
from math import exp, log

from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.extractors.protocol import Keyword
from keywd_scrapy.keyphrases.shortlist import Candidate, unpack, weights_for
from keywd_scrapy.lang.lexicon import zipf

# Set by hand: the data that the weights are fitted on has no site, and so no site's own name.
_EVERYWHERE_FROM, _EVERYWHERE_WEIGHT = 0.35, 12.0
_EVERYDAY = 4.2


class Phrases:
    """The page's own shortlist, less what is common in the corpus, without variants."""

    name = "phrases"

    def extract(self, document: Document, corpus: Statistics, count: int) -> list[Keyword]:
        """The best phrase scores 1. Ties go to the phrase that the page alone ranks higher."""
        lang, candidates = document.lang, unpack(document.analysis.candidates)
        ranked = rank(candidates, corpus, weights_for(lang)["common in corpus"])
        best = list(islice(without_variants(ranked, lang), count))
        return [
            Keyword(spelling, max(0.001, round(exp((score - best[0][0]) / 3), 3)))
            for score, spelling, _ in best
        ]


def commonness(df: int, size: int) -> float:
    """The opposite of idf: 0 for a word on one page. Shares far below 1% are much alike."""
    return log((df + size / 100) / (1 + size / 100)) if df > 1 else 0.0


def rank(candidates: Iterable[Candidate], corpus: Statistics, weight: float) -> Iterator[Candidate]:
    """Rescore a shortlist. The corpus only lowers scores, so most of it need never be read."""
    size = len(corpus)
    waiting: list[tuple[float, int, Candidate]] = []
    for place, (score, spelling, keys) in enumerate(candidates):
        while waiting and -waiting[0][0] >= score:
            yield heapq.heappop(waiting)[2]
        dfs = [df for df in map(corpus.df_of_key, keys) if df] or [1]
        share = (min(dfs) - 1) / (size + 2)  # of the other pages; in a tiny corpus it says less
        score += weight * commonness(max(dfs), size)
        score -= _EVERYWHERE_WEIGHT * max(0.0, share - _EVERYWHERE_FROM)
        heapq.heappush(waiting, (-score, place, (score, spelling, keys)))
    yield from (candidate for _, _, candidate in sorted(waiting))


def without_variants(ranked: Iterable[Candidate], lang: str) -> Iterator[Candidate]:
    """Skip a phrase that is a variant of a better one, or has a word that better ones use up."""
    most_uses = 2 if lang == "fr" else 3
    taken: list[set[str]] = []
    seen: set[frozenset[str]] = set()
    uses: dict[str, int] = {}
    chosen: list[Candidate] = []
    for candidate in ranked:
        keys = set(candidate[2])
        words = frozenset("-".join(keys).split("-"))
        if words in seen or any(uses.get(word) == most_uses for word in words):
            continue
        if lang == "de" and _repeats(candidate, chosen):
            continue
        if not any(_is_variant(keys, better, lang) for better in taken):
            chosen.append(candidate)
            taken.append(keys)
            seen.add(words)
            uses.update({word: uses.get(word, 0) + 1 for word in words})
            yield candidate


def _repeats(candidate: Candidate, better: list[Candidate]) -> bool:
    """Whether a German keyword says again what a better one says, in a compound or in initials."""
    _, spelling, keys = candidate
    if spelling.isupper() and any(_abbreviates(spelling, other[1]) for other in better):
        return True
    if " " in spelling and any(_abbreviates(other[1], spelling) for other in better):
        return True
    if len(keys) > 1:
        return False
    word, words = keys[0], [key for other in better for key in other[2]]
    joined = "\n".join(["", *words, ""])
    if f"\n{word}\n".replace("-", "") in joined.replace("-", ""):
        return True
    if "-" in word:  # "Ferrari-Teamchef" after "Ferrari", but "EU-Kommission" beside "EU"
        first = word.partition("-")[0]
        return len(first) > 2 and [first] in [other[2] for other in better]
    if word.endswith("er") and word[:-2] in words:  # "Gengenbacher" after "Gengenbach"
        return zipf(word, "de") == 0
    is_part = len(word) > 3 and (f"\n{word}" in joined or f"{word}\n" in joined)
    return is_part and zipf(word, "de") >= _EVERYDAY  # "Preis" after "Bachmann-Preis"


def _abbreviates(short: str, long: str) -> bool:
    return (
        short.isupper()
        and " " in long
        and short == "".join(w[0] for w in long.split() if w[0].isupper())
    )


def _is_variant(keys: set[str], better: set[str], lang: str) -> bool:
    """Whether one phrase holds the other.

    French and Chinese have phrases where German has compounds, and "système de fichiers" is no
    more a variant of "système" than "Dateisystem" is of "System".
    """
    return (keys < better and lang != "zh") or (keys > better and lang not in ("fr", "zh"))
