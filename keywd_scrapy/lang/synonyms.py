"""Which keywords name one thing: a country's names, and abbreviations that texts spell out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.folders import language_data
from keywd_scrapy.lang.matching import keyword_key
from keywd_scrapy.lang.stopwords import per_stop_lists

_SHORT = r"[A-ZÄÖÜÉ][a-zA-ZÄÖÜÉ]{0,6}[A-ZÄÖÜÉ]"
_SHORT_IN_BRACKETS = re.compile(rf" \(({_SHORT})\)")
_LONG_IN_BRACKETS = re.compile(r" \(([^\W\d_][\w '’-]{8,80})\)")
_SHORT_AT_END = re.compile(rf"\b{_SHORT}$")
_WORDS_AT_END = re.compile(r"(?<!\S)[„“\"«]?((?:[\w'’-]+ )*[\w'’-]+)[“”\"»]?$")
_LOOK_BACK = 120  # characters
_SURE_TEXTS = 3


class Synonyms:
    """The things that have several names in some texts, which are given with their languages."""

    def __init__(self, texts: Iterable[tuple[str, str]] = ()) -> None:
        self._things: dict[str, str] = {}
        self._spellings: defaultdict[str, set[str]] = defaultdict(set)
        for short, (long, lang) in sorted(_abbreviations(texts).items()):
            key = keyword_key(long, lang)
            thing = territory(long, lang) or self._things.setdefault(key, f"({short})")
            self._things[short] = thing
            self._spellings[thing].update((short, long))

    def thing(self, term: str, lang: str) -> str | None:
        """What all names of a thing share, in any inflection. None for a term without synonyms."""
        things = self._things
        return things.get(term) or territory(term, lang) or things.get(keyword_key(term, lang))

    def row(self, term: str, lang: str) -> str:
        """What the terms of one row in a table share: their `thing`, after the user's aliases."""
        shown = aliases().shown(term, lang)
        return self.thing(shown, lang) or shown.lower()

    def openings(self, lang: str) -> set[str]:
        """The first three letters, in lower case, of every term that has synonyms."""
        groups = [*self._spellings.values(), *territory_names(lang).values()]
        return {name[:3].lower() for names in groups if len(names) > 1 for name in names}

    def spellings(self, thing: str, lang: str) -> set[str]:
        """The names of a `thing` on pages in a language."""
        return self._spellings.get(thing, set()).union(territory_names(lang).get(thing, ()))


def territory(term: str, lang: str) -> str | None:
    """The code of the country or union that a term names, such as `US` or `EU`."""
    if term[:1].islower():
        return None
    table = _territories(lang)
    return table.get(term) or table.get(keyword_key(term, lang))


@cache
def territory_names(lang: str) -> Mapping[str, tuple[str, ...]]:
    """The names of each country: those in the language's folder, or else Babel's."""
    from babel import Locale, UnknownLocaleError

    try:
        usual = Locale(lang).territories
    except (UnknownLocaleError, ValueError):
        return {}
    others = language_data(lang, "places")
    return {
        code: tuple(others.get(code, name).split(", "))
        for code, name in usual.items()
        if code.isalpha()
    }


@per_stop_lists
def _territories(lang: str) -> dict[str, str]:
    """By key, but abbreviations by their spelling: "US" is not "Us"."""
    return {
        name if name.isupper() else keyword_key(name, lang): code
        for code, names in territory_names(lang).items()
        for name in names
    }


def _abbreviations(texts: Iterable[tuple[str, str]]) -> dict[str, tuple[str, str]]:
    """What each abbreviation stands for, and in which language.

    Its letters must be in the words beside it, in most texts that have it in brackets. So
    "Europäische Zentralbank (EZB)" counts, and "Angela Merkel (CDU)" counts against "CDU".
    """
    uses: Counter[str] = Counter()
    found: defaultdict[str, defaultdict[str, list[tuple[str, str]]]]
    found = defaultdict(lambda: defaultdict(list))
    for text, lang in texts:
        for short, beside in dict(_bracketed(text)).items():
            uses[short] += 1
            if long := _spelled_out(short, beside.split(" ")):
                found[short][keyword_key(long, lang)].append((long, lang))
    best = {short: max(sorted(forms.values()), key=len) for short, forms in found.items()}
    return {
        short: min(forms)
        for short, forms in best.items()
        if 2 * len(forms) > uses[short]
        and (len(forms) >= _SURE_TEXTS or not _missing(short, forms[0][0]))
    }


def _bracketed(text: str) -> Iterator[tuple[str, str]]:
    """Each abbreviation in brackets with the words before it, or the other way round."""
    for match in _SHORT_IN_BRACKETS.finditer(text):
        before = text[max(0, match.start() - _LOOK_BACK) : match.start()]
        words = _WORDS_AT_END.search(before)
        yield match[1], words[1] if words else ""
    for match in _LONG_IN_BRACKETS.finditer(text):
        short = _SHORT_AT_END.search(text, max(0, match.start() - 9), match.start())
        if short and _spelled_out(short[0], match[1].split(" ")) == match[1]:
            yield short[0], match[1]


def _spelled_out(short: str, words: list[str]) -> str:
    """The last words that hold an abbreviation's letters, or all but one of three or more."""
    ends = (" ".join(words[-n:]) for n in range(1, min(len(words), len(short) + 3) + 1))
    fitting = [end for end in ends if end[:1].upper() == short[0] and len(end) > 2 * len(short)]
    fitting = [end for end in fitting if not end[0].islower() or " " not in end[:4]]  # "of …"
    best = min(fitting, key=lambda end: _missing(short, end), default="")
    return best if _missing(short, best) <= (len(short) > 2) else ""


def _missing(short: str, long: str) -> int:
    """How many of an abbreviation's letters a long form lacks, or how many capitals it adds."""
    from rapidfuzz.distance import LCSseq

    initials = "".join(word[0] for word in long.split() if word[0].isupper())
    unused = len(initials) - LCSseq.similarity(initials, short.upper())
    return max(unused, len(short) - LCSseq.similarity(short.lower(), long.lower()))
