"""The phrases that lead pages: their best keyphrase candidates."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from keywd_scrapy.corpus.matcher import Matches, find
from keywd_scrapy.corpus.positions import Positions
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
    """The best phrase candidates of each of some pages, which are numbered in the order given.

    A phrase is named by the keys of its tokens, joined by spaces, which its inflections share.
    Those before the last have no ending, so that "Grüner Strom" is "grünen Strom". Phrases that
    the user's aliases make one are named by all their names, joined by tabs.
    """

    def __init__(self, positions: Positions, candidates: Sequence[str]) -> None:
        """`candidates` has the packed ones of each document of `positions`."""
        self._positions = positions
        self.uses: defaultdict[str, list[tuple[int, int, str]]] = defaultdict(list)
        """For each phrase: a page, the phrase's place among its candidates, and its spelling."""
        self.of_page: list[list[str]] = []
        """The phrases of each page, best first."""
        depth = max(LEAST_DEPTH, MAX_CANDIDATES // max(1, len(candidates)))
        self._is_small = depth > _DEEP
        for lang, packed in zip(positions.langs, candidates, strict=True):
            self._add(lang, packed.split("\n", depth)[:depth] if packed else [])
        if aliases():
            self._merge_aliases()

    def on_pages(self, least: int) -> list[str]:
        """The phrases that so many pages have as a candidate, by the alphabet.

        In a small corpus the first few of any one page are among them.
        """
        pages = self.of_page if self._is_small else ()
        firsts = {keys for phrases in pages for keys in phrases[:_FIRST]}
        return sorted(firsts.union(keys for keys, uses in self.uses.items() if len(uses) >= least))

    def spellings(self, keys: str) -> list[str]:
        """The form to print, and then those that the user's aliases make it of."""
        uses = self.uses[keys]
        forms = [spelling for _, _, spelling in uses]
        usual = forms[0] if forms.count(forms[0]) == len(forms) else best_form(Counter(forms))
        return aliases().spellings(usual, self._positions.langs[uses[0][0]])

    def matches(self, phrases: Sequence[str]) -> Matches:
        """Where some of the phrases stand, on any page."""
        return find(self._positions, list(map(self.spellings, phrases)), typed=False)

    def weights(self, keys: str) -> dict[int, float]:
        """For each page that has a phrase as a candidate: 1 if it is the best, ½ if the sixth."""
        return {page: 5 / (5 + place) for page, place, _ in self.uses[keys]}

    def _add(self, lang: str, lines: list[str]) -> None:
        vague, uses, own = grammar(lang).vague, self.uses, dict[str, None]()
        page = len(self.of_page)
        for place, line in enumerate(lines):
            _, spelling, keys = line.split("\t")
            if " " in keys:
                keys = _phrase_name(spelling, keys, lang)
            elif keys in vague:  # such as "Montag", "Februar" and "Prozent"
                continue
            if keys not in own:  # two candidates may be inflections of one phrase
                own[keys] = None
                uses[keys].append((page, place, spelling))
        self.of_page.append(list(own))

    def _merge_aliases(self) -> None:
        groups, names = defaultdict[str, list[str]](list), dict[str, str]()
        for keys, ((page, _, spelling), *_) in self.uses.items():
            if shown := aliases().listed(spelling, self._positions.langs[page]):
                groups[shown].append(keys)
        for shown, group in groups.items():
            names |= dict.fromkeys(group, name := "\t".join(sorted(group)))
            uses = sorted((use for keys in group for use in self.uses.pop(keys)), reverse=True)
            places = {page: place for page, place, _ in uses}  # the best one comes last
            self.uses[name] = [(page, place, shown) for page, place in places.items()]
        self.of_page = [list(dict.fromkeys(map(names.get, own, own))) for own in self.of_page]


@lru_cache(maxsize=50_000)
def _phrase_name(spelling: str, packed_keys: str, lang: str) -> str:
    keys = packed_keys.split(" ")
    if len(_BETWEEN_WORDS.split(spelling)) > len(keys):  # a candidate's keys lack its "of"
        keys = list(map(language(lang).token_key, segment(spelling, lang)[1::2]))
    return " ".join([*(modifier_key(key, lang) for key in keys[:-1]), keys[-1]])
