"""Which of the index's stems have a given word as a part."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable

from keywd_scrapy.search.backend import Compound
from keywd_scrapy.search.reading import SHORTEST_PART


def add_compounds(db: sqlite3.Connection, stems: Iterable[str]) -> None:
    """Make stems findable by their parts. One that later leaves the corpus does no harm."""
    by_start: defaultdict[str, set[str]] = defaultdict(set)
    for stem in stems:
        if len(stem) >= 2 * SHORTEST_PART:
            for place in (0, *range(SHORTEST_PART, len(stem) - SHORTEST_PART + 1)):
                by_start[stem[place : place + SHORTEST_PART]].add(stem)
    for start, new in sorted(by_start.items()):
        terms = "\n".join(sorted(new.union(_terms(db, start).split())))
        db.execute("REPLACE INTO compounds VALUES (?, ?)", (start, f"\n{terms}\n"))


def stems_with_part(db: sqlite3.Connection, compound: Compound) -> list[str]:
    """The longer words that have the part."""
    terms, found, end = _terms(db, compound.part[:SHORTEST_PART]), [], 0
    needle = compound.part + "\n" * compound.is_only_last
    while (place := terms.find(needle, end)) >= 0:
        end = terms.index("\n", place)
        found.append(terms[terms.rindex("\n", 0, place) + 1 : end])
    return list(filter(compound.is_in, found))


def _terms(db: sqlite3.Connection, start: str) -> str:
    row = db.execute("SELECT terms FROM compounds WHERE start = ?", (start,)).fetchone()
    return row[0] if row else ""
