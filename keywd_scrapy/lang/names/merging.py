"""Which spellings are one name: "Merkel", "Merkels" and "Angela Merkel"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.synonyms import territory
from keywd_scrapy.lang.words import fold

NAME_TYPES = ("person", "organisation", "place")

Identity = tuple[str, str]
"""A name and its type."""

_INFLECTIONS = ("s", "es", "'s", "’s", "'", "’")
_GIVEN_NAME = re.compile(r"\w+(?:us|eas)")  # "Andreas" is no form of "Andrea"
_MAJORITY = 2
"""A spelling's rarer type is taken for a mistake if another is this many times as frequent."""


class Name(NamedTuple):
    """A name, its type (`person`, `organisation` or `place`), and how often a text has it."""

    name: str
    type: str
    count: int  # type: ignore[assignment]


def merged_names(pages: Mapping[Identity, int], lang: str) -> dict[Identity, Identity]:
    """The row of each name in a corpus, given its number of pages and the corpus's language.

    It applies the user's aliases, and has no entry for a name that the stop lists remove.
    """
    rows = _one_per_territory(joined_spellings(pages), pages, lang)
    if own := aliases():
        for identity, (name, kind) in rows.items():
            rows[identity] = own.listed(identity[0], lang) or own.shown(name, lang), kind
        by_frequency = sorted(rows, key=lambda identity: (pages[identity], identity))
        types = dict(map(rows.__getitem__, by_frequency))
        chosen = set(own.entries.values())
        rows |= {old: (name, types[name]) for old, (name, _) in rows.items() if name in chosen}
    return {old: new for old, new in rows.items() if not _is_stopped(new[0], lang)}


def renamed(names: Iterable[Name], rows: Mapping[Identity, Identity]) -> list[Name]:
    """A text's names under their rows, the most frequent first, then by the alphabet."""
    counts: dict[Identity, int] = {}
    for name, kind, count in names:
        if row := rows.get((name, kind)):
            counts[row] = counts.get(row, 0) + count
    return sorted((Name(*row, n) for row, n in counts.items()), key=lambda n: (-n.count, n))


def joined_spellings(counts: Mapping[Identity, int]) -> dict[Identity, Identity]:
    """The name that each one stands for, where the others leave no doubt."""
    rows = {identity: identity for identity in counts}
    for step in (_usual_cases, _base_forms, _usual_types, _full_names):
        totals: Counter[Identity] = Counter()
        for identity, row in rows.items():
            totals[row] += counts[identity]
        if changed := step(totals):
            rows = {identity: changed.get(row, row) for identity, row in rows.items()}
    return rows


def _one_per_territory(
    rows: dict[Identity, Identity], pages: Mapping[Identity, int], lang: str
) -> dict[Identity, Identity]:
    """A country's names go to the most frequent of them: "Vereinigte Staaten" to "USA"."""
    totals: Counter[Identity] = Counter()
    for identity, row in rows.items():
        totals[row] += pages[identity]
    codes = {row: territory(row[0], lang) for row in totals if row[1] != "person"}
    usual = {codes[row]: row for row in sorted(codes, key=lambda row: (totals[row], row))}
    return {old: usual[codes[row]] if codes.get(row) else row for old, row in rows.items()}


def _usual_cases(counts: Mapping[Identity, int]) -> dict[Identity, Identity]:
    """ "Nato" and "NATO" are whichever is more frequent."""
    usual = {name.lower(): name for name, _ in sorted(counts, key=lambda i: (counts[i], i))}
    return {(name, kind): (usual[name.lower()], kind) for name, kind in counts}


def _base_forms(counts: Mapping[Identity, int]) -> dict[Identity, Identity]:
    """A genitive goes to its base, but "Roberts" stays beside "Robert" and "Julia Roberts"."""
    surnames = _surnames(counts)
    changed = {}
    for name, kind in counts:
        is_surname = kind == "person" and name in surnames
        for ending in _INFLECTIONS if name[-1] in "s'’" and not is_surname else ():
            base = name.removesuffix(ending)
            is_known = (base, kind) in counts and not _GIVEN_NAME.fullmatch(name)
            is_known |= kind == "person" and base in surnames
            if base != name and is_known and len(base) > 2:
                changed[name, kind] = base, kind
                break
    return changed


def _usual_types(counts: Mapping[Identity, int]) -> dict[Identity, Identity]:
    return {
        (name, kind): (name, other)
        for (name, kind), count in counts.items()
        for other in NAME_TYPES
        if counts.get((name, other), 0) >= _MAJORITY * count
    }


def _full_names(counts: Mapping[Identity, int]) -> dict[Identity, Identity]:
    """A surname goes to the only full name that ends in it."""
    return {
        (surname, "person"): (names[0], "person")
        for surname, names in _surnames(counts).items()
        if len(names) == 1
    }


def _surnames(identities: Iterable[Identity]) -> dict[str, list[str]]:
    """The full names under each of their ends: "Leyen", "der Leyen" and "von der Leyen"."""
    persons = {name for name, kind in identities if kind == "person"}
    ends: defaultdict[str, list[str]] = defaultdict(list)
    for name in persons:
        words = name.split(" ")
        if name[0].isupper() and not (name[-1] == "s" and name[:-1] in persons):
            for start in range(1, len(words)):
                if start == len(words) - 1 or words[start].islower():
                    ends[" ".join(words[start:])].append(name)
    return ends


def _is_stopped(name: str, lang: str) -> bool:
    """Other languages' lists do not count here: "WHO" is a name on a German page."""
    stop_list, folded = language(lang).stop_list, fold(name)
    return stop_list.stops(name, folded) and folded not in stop_list.foreign
