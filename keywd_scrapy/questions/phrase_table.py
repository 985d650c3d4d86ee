"""The phrases that lead pages, and all the pages that each of them stands on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.positions import Mask, Numbers, Positions
from keywd_scrapy.keyphrases.grammar import grammar
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.forms import best_form
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.matching import modifier_key
from keywd_scrapy.lang.tokens import segment

MAX_CANDIDATES, LEAST_DEPTH = 100_000, 10
"""So many are read of all pages together, but at least so many of each."""

_FIRST = 3
_DEEP = 30  # candidates of each page; a corpus that allows more is small
_BETWEEN_WORDS = re.compile(" |(?<=\\b[dl])['’]")


class Leads:
    """The best phrase candidates of each page of some corpora.

    A phrase is named by the keys of its tokens, joined by spaces, which its inflections share.
    Those before the last have no ending, so that "Grüner Strom" is "grünen Strom". Phrases that
    the user's aliases make one are named by all their names, joined by tabs.
    """

    def __init__(self, *corpora: Corpus) -> None:
        self.uses: defaultdict[str, list[tuple[str, int, str]]] = defaultdict(list)
        """For each phrase: a page's URL, the phrase's place among its candidates, its spelling."""
        self.of_page: dict[str, list[str]] = {}
        """The phrases of each page, best first."""
        depth = max(LEAST_DEPTH, MAX_CANDIDATES // max(1, sum(map(len, corpora))))
        self._is_small = depth > _DEEP
        for corpus in corpora:
            langs = corpus.column("lang").items()
            for (url, lang), packed in zip(langs, corpus.candidates(), strict=True):
                self._add(url, lang, packed.split("\n", depth)[:depth] if packed else [])
        if aliases():
            self._merge_aliases(
                {url: lang for c in corpora for url, lang in c.column("lang").items()}
            )

    def on_pages(self, least: int) -> list[str]:
        """The phrases that so many pages have as a candidate, by the alphabet.

        In a small corpus the first few of any one page are among them.
        """
        pages = self.of_page.values() if self._is_small else ()
        firsts = {keys for phrases in pages for keys in phrases[:_FIRST]}
        return sorted(firsts.union(keys for keys, uses in self.uses.items() if len(uses) >= least))

    def spelling(self, keys: str) -> str:
        """The form to print."""
        return best_form(Counter(spelling for _, _, spelling in self.uses[keys]))

    def weights(self, keys: str) -> dict[str, float]:
        """For each page that has a phrase as a candidate: 1 if it is the best, ½ if the sixth."""
        return {url: 5 / (5 + place) for url, place, _ in self.uses[keys]}

    def _add(self, url: str, lang: str, lines: list[str]) -> None:
        vague, uses, own = grammar(lang).vague, self.uses, dict[str, None]()
        for place, line in enumerate(lines):
            _, spelling, keys = line.split("\t")
            if " " in keys:
                keys = _phrase_name(spelling, keys, lang)
            elif keys in vague:  # such as "Montag", "Februar" and "Prozent"
                continue
            if keys not in own:  # two candidates may be inflections of one phrase
                own[keys] = None
                uses[keys].append((url, place, spelling))
        self.of_page[url] = list(own)

    def _merge_aliases(self, langs: Mapping[str, str]) -> None:
        groups, names = defaultdict[str, list[str]](list), dict[str, str]()
        for keys, ((url, _, spelling), *_) in self.uses.items():
            if shown := aliases().listed(spelling, langs[url]):
                groups[shown].append(keys)
        for shown, group in groups.items():
            names |= dict.fromkeys(group, name := "\t".join(sorted(group)))
            uses = sorted((use for keys in group for use in self.uses.pop(keys)), reverse=True)
            places = {url: place for url, place, _ in uses}  # the best one comes last
            self.uses[name] = [(url, place, shown) for url, place in places.items()]
        for url, phrases in self.of_page.items():
            self.of_page[url] = list(dict.fromkeys(map(names.get, phrases, phrases)))


@lru_cache(maxsize=50_000)
def _phrase_name(spelling: str, packed_keys: str, lang: str) -> str:
    keys = packed_keys.split(" ")
    if len(_BETWEEN_WORDS.split(spelling)) > len(keys):  # a candidate's keys lack its "of"
        keys = list(map(language(lang).token_key, segment(spelling, lang)[1::2]))
    return " ".join([*(modifier_key(key, lang) for key in keys[:-1]), keys[-1]])


class PhraseTable:
    """Which pages have each of many phrases in their title or text, in any inflection."""

    def __init__(self, corpus: Corpus, phrases: Sequence[str]) -> None:
        self._urls, positions = corpus.urls, corpus.positions(titles=True)
        self._sizes = positions.starts[1:] - positions.text_starts - 1
        size, codes = max(1, len(corpus)), [np.zeros(0, np.int64)]
        for found, at in _Tree(positions, phrases, corpus.lang).occurrences():
            documents = positions.documents[at]
            codes.append(
                (found.astype(np.int64) * size + documents) * 2
                + (at >= positions.text_starts[documents])
            )
        ordered = np.sort(np.concatenate(codes))  # by phrase, by page, and a title first
        firsts = ordered[np.diff(ordered >> 1, prepend=-1) > 0]
        self._in_title = firsts & 1 == 0
        self._phrases, self._documents = np.divmod(firsts >> 1, size)
        self._starts = np.searchsorted(self._phrases, np.arange(len(phrases) + 1))

    def counts(self, among: Iterable[str] | None = None) -> Numbers:
        """For each phrase, how many pages have it: of all, or of those at some URLs."""
        phrases = self._phrases
        if among is not None:
            phrases = phrases[self._are(among)[self._documents]]
        return np.bincount(phrases, minlength=len(self._starts) - 1)

    def words(self, among: Iterable[str]) -> int:
        """How many words the texts at some URLs have, without their titles."""
        return int(self._sizes[self._are(among)].sum())

    def pages(self, phrase: int) -> list[str]:
        """The URLs of the pages that have a phrase, which is given by its place."""
        documents = self._documents[self._starts[phrase] : self._starts[phrase + 1]]
        return [self._urls[document] for document in documents.tolist()]

    def titled(self, phrase: int) -> set[str]:
        """Those of `pages` that have it in their title."""
        in_title = self._in_title[self._starts[phrase] : self._starts[phrase + 1]]
        return set(compress(self.pages(phrase), in_title.tolist()))

    def _are(self, urls: Iterable[str]) -> Mask:
        return np.fromiter(map(set(urls).__contains__, self._urls), bool)


class _Tree:
    """Phrases as a tree of their words, down which all positions go at once, a word at a time."""

    def __init__(self, positions: Positions, phrases: Sequence[str], lang: str) -> None:
        self._positions, self._keys = positions, positions.keys
        numbers = positions.vocabulary.key_numbers
        self._base = len(numbers) + sum(phrase.count(" ") for phrase in phrases)
        self._endings: dict[int, int] = {}
        self._branches: dict[int, int] = {}
        modifiers: dict[str, int] = {}
        for place, phrase in (
            (place, phrase) for place, name in enumerate(phrases) for phrase in name.split("\t")
        ):
            *before, last = phrase.split(" ")
            node = 0
            for word in before:
                edge = node * self._base + modifiers.setdefault(word, len(modifiers) + 1)
                node = self._branches.setdefault(edge, len(self._branches) + 1)
            if last in numbers:
                self._endings[node * self._base + numbers[last]] = place
        self._as_modifier = np.zeros(self._base, np.int32)
        for key, number in numbers.items():
            if key in modifiers or key[:-1] in modifiers or key[:-2] in modifiers:
                self._as_modifier[number] = modifiers.get(modifier_key(key, lang), 0)

    def occurrences(self) -> Iterator[tuple[Numbers, Numbers]]:
        """For each length: the phrase's place, and its last position, of every occurrence."""
        endings, branches = _Edges(self._endings, self._base), _Edges(self._branches, self._base)
        # Alone, a stop word is no term even if it has a term's key; but it begins "Den Haag".
        yield endings.from_root(np.where(self._positions.is_stop_word, 0, self._keys))
        nodes, at = branches.from_root(self._as_modifier[self._keys])
        while len(at):
            goes_on = self._positions.in_sentence[at + 1]
            nodes, at = nodes[goes_on], at[goes_on] + 1
            yield endings.follow(nodes, self._keys[at], at)
            nodes, at = branches.follow(nodes, self._as_modifier[self._keys[at]], at)


class _Edges:
    """What a node and a word lead to. An edge is the node times `base`, plus the word."""

    def __init__(self, targets: dict[int, int], base: int) -> None:
        edges, self._targets = np.array(sorted(targets.items()), np.int64).reshape(-1, 2).T
        self._edges, self._base = edges.copy(), base
        self._from_root, self._is_used = np.full(base, -1, np.int32), np.zeros(base, bool)
        self._from_root[edges[edges < base]] = self._targets[edges < base]
        self._is_used[edges[edges >= base] % base] = True

    def from_root(self, words: Numbers) -> tuple[Numbers, Numbers]:
        """`follow` from the root, for the word at every position."""
        targets = self._from_root[words]
        at = np.flatnonzero(targets >= 0)
        return targets[at], at

    def follow(self, nodes: Numbers, words: Numbers, at: Numbers) -> tuple[Numbers, Numbers]:
        """The targets that words reach from these nodes, and the positions of those words."""
        may = self._is_used[words]
        edges = nodes[may].astype(np.int64) * self._base + words[may]
        places = np.minimum(np.searchsorted(self._edges, edges), len(self._edges) - 1)
        is_edge = self._edges[places] == edges
        return self._targets[places[is_edge]], at[may][is_edge]
