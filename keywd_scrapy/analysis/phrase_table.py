"""The phrases that lead pages, and all the pages that each of them stands on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.positions import Numbers, Positions
from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.language import language
from keywd_scrapy.text.phrases.grammar import grammar

LEADING = 15
"""So many of a page's best phrase candidates say what it is about."""
MAX_CANDIDATES = 150_000
"""Further ones are read too, as long as all pages together have no more."""

_BETWEEN_WORDS = re.compile(" |(?<=\\b[dl])['’]")


class Leads:
    """The best phrase candidates of each page of some corpora.

    A phrase is named by the keys of its tokens, joined by spaces, which its inflections share.
    """

    def __init__(self, *corpora: Corpus) -> None:
        self.uses: defaultdict[str, list[tuple[str, int, str]]] = defaultdict(list)
        """For each phrase: a page's URL, the phrase's place among its candidates, its spelling."""
        self.best: dict[str, list[str]] = {}
        """The `LEADING` phrases of each page."""
        depth = max(LEADING, MAX_CANDIDATES // max(1, sum(map(len, corpora))))
        for corpus in corpora:
            langs = corpus.column("lang").items()
            for (url, lang), packed in zip(langs, corpus.candidates(), strict=True):
                self._add(url, lang, packed.split("\n", depth)[:depth] if packed else [])

    def on_pages(self, least: int) -> list[str]:
        """The phrases that at least so many pages have as a candidate, by the alphabet."""
        return sorted(keys for keys, uses in self.uses.items() if len(uses) >= least)

    def spelling(self, keys: str) -> str:
        """The form to print."""
        return best_form(Counter(spelling for _, _, spelling in self.uses[keys]))

    def weights(self, keys: str) -> dict[str, float]:
        """For each page that has a phrase as a candidate: 1 if it is the best, ½ if the sixth."""
        return {url: 5 / (5 + place) for url, place, _ in self.uses[keys]}

    def _add(self, url: str, lang: str, lines: list[str]) -> None:
        best = self.best[url] = []
        vague, token_key = grammar(lang).vague, language(lang).token_key
        for place, line in enumerate(lines):
            _, spelling, keys = line.split("\t")
            if " " in keys and len(words := _BETWEEN_WORDS.split(spelling)) > keys.count(" ") + 1:
                keys = " ".join(map(token_key, words))  # a candidate's keys lack its "of"
            if keys not in vague:  # such as "Montag", "Februar" and "Prozent"
                self.uses[keys].append((url, place, spelling))
                if place < LEADING:
                    best.append(keys)


class PhraseTable:
    """Which pages have each of many phrases in their title or text, in any inflection."""

    def __init__(self, corpus: Corpus, phrases: Sequence[str]) -> None:
        self._urls, positions = corpus.urls, corpus.positions(titles=True)
        self.words = int((positions.starts[1:] - positions.text_starts - 1).sum())
        """In the texts, without their titles."""
        size, codes = max(1, len(corpus)), [np.zeros(0, np.int64)]
        for found, at in _occurrences(positions, phrases):
            documents = positions.documents[at]
            codes.append((found * size + documents) * 2 + (at >= positions.text_starts[documents]))
        ordered = np.sort(np.concatenate(codes))  # by phrase, by page, and a title first
        firsts = ordered[np.diff(ordered >> 1, prepend=-1) > 0]
        self._in_title = firsts & 1 == 0
        self._phrases, self._documents = np.divmod(firsts >> 1, size)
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

    def titled(self, phrase: int) -> set[str]:
        """Those of `pages` that have it in their title."""
        in_title = self._in_title[self._starts[phrase] : self._starts[phrase + 1]]
        return set(compress(self.pages(phrase), in_title.tolist()))


def _occurrences(positions: Positions, phrases: Sequence[str]) -> Iterator[tuple[Numbers, Numbers]]:
    """For each length, the phrase and the last position of every occurrence.

    All phrases are followed at once, a word at a time, down a tree of their beginnings.
    """
    keys, numbers = positions.keys, positions.vocabulary.key_numbers
    paths = [[numbers.get(key, -1) for key in phrase.split(" ")] for phrase in phrases]
    live = {phrase: 0 for phrase, path in enumerate(paths) if -1 not in path}
    at: Numbers = np.flatnonzero(~positions.is_stop_word)
    nodes = None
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
