"""The phrases that lead pages, and all the pages that each of them stands on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.positions import Numbers, Positions, distinct
from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.language import language

Keys = tuple[str, ...]
"""The keys of a phrase's tokens: the same for all its inflections."""

LEADING = 15
"""So many of a page's best phrase candidates count as what it is about."""

_BETWEEN_WORDS = re.compile(" |(?<=\\b[dl])['’]")


class Leads:
    """The `LEADING` phrases of each page of some corpora, by their keys."""

    def __init__(self, *corpora: Corpus) -> None:
        self.uses: defaultdict[str, list[tuple[str, int, str]]] = defaultdict(list)
        """For each phrase, its keys joined by spaces: the URL, its place there, its spelling."""
        token_key = cache(lambda word, lang: language(lang).token_key(word))
        for corpus in corpora:
            langs = corpus.column("lang").items()
            for (url, lang), packed in zip(langs, corpus.candidates(), strict=True):
                for place, line in enumerate(packed.split("\n", LEADING)[: LEADING * bool(packed)]):
                    _, spelling, keys = line.split("\t")
                    if spelling.count(" ") > keys.count(" ") or "'" in spelling or "’" in spelling:
                        words = _BETWEEN_WORDS.split(spelling)  # the candidate lacks its "of"
                        keys = " ".join(token_key(word, lang) for word in words)
                    self.uses[keys].append((url, place, spelling))

    def on_pages(self, least: int) -> list[str]:
        """The phrases that lead at least so many pages, by the alphabet."""
        return sorted(keys for keys, uses in self.uses.items() if len(uses) >= least)

    def spelling(self, keys: str) -> str:
        """The form to print."""
        return best_form(Counter(spelling for _, _, spelling in self.uses[keys]))

    def weights(self, keys: str) -> dict[str, float]:
        """For each page that a phrase leads, from 1 for its best phrase down towards 0."""
        return {url: 1 - place / LEADING for url, place, _ in self.uses[keys]}


class PhraseTable:
    """Which pages have each of many phrases in their title or text, in any inflection."""

    def __init__(self, corpus: Corpus, phrases: Sequence[str]) -> None:
        self._urls, positions = corpus.urls, corpus.positions(titles=True)
        self.words = int((np.diff(positions.starts) - 1).sum()) - int(
            (positions.text_starts - positions.starts[:-1]).sum()
        )
        """In the texts, without their titles."""
        size = max(1, len(corpus))
        found = [n * size + positions.documents[at] for n, at in _occurrences(positions, phrases)]
        pairs, _ = distinct(np.concatenate([np.zeros(0, np.int64), *found]))
        self._phrases, self._documents = np.divmod(pairs, size)
        self._starts = np.searchsorted(self._phrases, np.arange(len(phrases) + 1))

    def counts(self, among: Iterable[str] | None = None) -> Numbers:
        """For each phrase, how many pages have it: of all, or of those at some URLs."""
        phrases = self._phrases
        if among is not None:
            counted = np.fromiter(map(set(among).__contains__, self._urls), bool)
            phrases = phrases[counted[self._documents]]
        return np.bincount(phrases, minlength=len(self._starts) - 1)

    def pages(self, phrase: int) -> list[str]:
        """The URLs of the pages that have a phrase, which is given by its place."""
        documents = self._documents[self._starts[phrase] : self._starts[phrase + 1]]
        return [self._urls[document] for document in documents.tolist()]


def _occurrences(positions: Positions, phrases: Sequence[str]) -> Iterator[tuple[Numbers, Numbers]]:
    """For each length, the phrase and the last position of every occurrence.

    All phrases are followed at once, a word at a time, down a tree of their beginnings.
    """
    keys, numbers = positions.keys, positions.vocabulary.key_numbers
    paths = [[numbers.get(key, -1) for key in phrase.split(" ")] for phrase in phrases]
    live = {phrase: 0 for phrase, path in enumerate(paths) if -1 not in path}
    at, nodes = np.flatnonzero(~positions.is_stop_word), None
    for depth in range(max(map(len, paths), default=0)):
        edges = {
            phrase: node * len(numbers) + paths[phrase][depth] for phrase, node in live.items()
        }
        tree = np.array(sorted(set(edges.values())), np.int64)
        at, nodes = _step(tree, len(numbers), keys, at, nodes)
        reached = dict(
            zip(edges, np.searchsorted(tree, list(edges.values())).tolist(), strict=True)
        )
        live = {phrase: node for phrase, node in reached.items() if len(paths[phrase]) > depth + 1}
        ending, goes_on = np.full(len(tree), -1), np.zeros(len(tree), bool)
        for phrase in reached.keys() - live.keys():
            ending[reached[phrase]] = phrase
        goes_on[list(live.values())] = True
        ends = ending[nodes] >= 0
        yield ending[nodes[ends]], at[ends]
        more = goes_on[nodes] & positions.in_sentence[at + 1]
        at, nodes = at[more] + 1, nodes[more]


def _step(
    tree: Numbers, base: int, keys: Numbers, at: Numbers, nodes: Numbers | None
) -> tuple[Numbers, Numbers]:
    """The positions whose key leads on from their node, and the nodes that they reach."""
    node_of = np.full(base, -1, np.int32)
    node_of[tree % base] = np.arange(len(tree))
    is_known = node_of[keys[at]] >= 0
    at = at[is_known]
    if nodes is None:
        return at, node_of[keys[at]]
    edges = nodes[is_known].astype(np.int64) * base + keys[at]
    reached = np.minimum(np.searchsorted(tree, edges), len(tree) - 1)
    is_edge = tree[reached] == edges
    return at[is_edge], reached[is_edge]
