"""The phrases that lead pages: their best keyphrase candidates."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from keywd_scrapy.corpus.matcher import Matches, find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.keyphrases.grammar import grammar
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.forms import best_form
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.matching import modifier_key
from keywd_scrapy.lang.synonyms import Synonyms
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
    the user's aliases or some synonyms make one are named by all their names, joined by tabs.
    """

    def __init__(
        self, positions: Positions, candidates: Sequence[str], synonyms: Synonyms | None = None
    ) -> None:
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
        self._others: dict[str, list[str]] = {}
        if aliases():
            self._merge(aliases().listed, is_shown=True)
        if synonyms:
            self._merge_synonyms(synonyms)

    def on_pages(self, least: int) -> list[str]:
        """The phrases that so many pages have as a candidate, by the alphabet.

        In a small corpus the first few of any one page are among them.
        """
        pages = self.of_page if self._is_small else ()
        firsts = {keys for phrases in pages for keys in phrases[:_FIRST]}
        return sorted(firsts.union(keys for keys, uses in self.uses.items() if len(uses) >= least))

    def spellings(self, keys: str) -> list[str]:
        """The form to print, and then the other names that count for it."""
        uses = self.uses[keys]
        forms = [spelling for _, _, spelling in uses]
        usual = forms[0] if forms.count(forms[0]) == len(forms) else best_form(Counter(forms))
        own = aliases().spellings(usual, self._positions.langs[uses[0][0]])
        return list(dict.fromkeys(own + self._others[keys])) if keys in self._others else own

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

    def _merge_synonyms(self, synonyms: Synonyms) -> None:
        openings = cache(synonyms.openings)

        def thing(term: str, lang: str) -> str | None:
            return synonyms.thing(term, lang) if term[:3].lower() in openings(lang) else None

        for name, (group, lang) in self._merge(thing, is_shown=False).items():
            self._others[name] = sorted(synonyms.spellings(group, lang))

    def _merge(
        self, group_of: Callable[[str, str], str | None], is_shown: bool
    ) -> dict[str, tuple[str, str]]:
        """Make one phrase of each group, which may be the spelling to show.

        Returns the group and the language of each such phrase.
        """
        groups, names, merged = defaultdict[str, list[str]](list), dict[str, str](), {}
        for keys, uses in self.uses.items():
            if group := group_of(uses[0][2], self._positions.langs[uses[0][0]]):
                groups[group].append(keys)
        for group, members in groups.items():
            names |= dict.fromkeys(members, name := "\t".join(sorted(members)))
            uses = sorted((use for keys in members for use in self.uses.pop(keys)), reverse=True)
            best = {page: (page, place, group if is_shown else own) for page, place, own in uses}
            self.uses[name] = list(best.values())
            merged[name] = group, self._positions.langs[uses[0][0]]
        for page in {page for name in merged for page, _, _ in self.uses[name]}:
            own = self.of_page[page]
            self.of_page[page] = list(dict.fromkeys(map(names.get, own, own)))
        return merged


@lru_cache(maxsize=50_000)
def _phrase_name(spelling: str, packed_keys: str, lang: str) -> str:
    keys = packed_keys.split(" ")
    if len(_BETWEEN_WORDS.split(spelling)) > len(keys):  # a candidate's keys lack its "of"
        keys = list(map(language(lang).token_key, segment(spelling, lang)[1::2]))
    return " ".join([*(modifier_key(key, lang) for key in keys[:-1]), keys[-1]])
