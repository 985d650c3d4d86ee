"""The report's tables as CSV for a German Excel: a byte order mark, semicolons, decimal commas."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

from keywd_scrapy.analysis.changes.compare import Changes
from keywd_scrapy.report.export import as_cell
from keywd_scrapy.report.profile import Profile

Table = Iterable[Iterable[object]]


def write_csv(path: Path, table: Table) -> None:
    """Write a table whose first row names its columns."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file, delimiter=";").writerows(map(_cell, row) for row in table)


def tables(profile: Profile) -> dict[str, Table]:
    """The tables by file name. Unlike those on the pages, they are never cut short."""
    duplicates = ((url, card.url) for card in profile.cards for url in card.duplicates)
    changes = {"changes": _changes(profile.changes)} if profile.changes else {}
    return {
        **changes,
        "documents": _documents(profile),
        "document-keywords": _document_keywords(profile),
        "keywords": _keywords(profile),
        "competing-pages": _competing_pages(profile),
        "missing-links": _missing_links(profile),
        "hosts": [("host", "pagerank", "pages", "linking_pages"), *profile.hosts()],
        "skipped": [("url", "outcome", "reason"), *(visit[:3] for visit in profile.omissions)],
        "duplicates": [("url", "copy_of"), *duplicates],
    }


def _documents(profile: Profile) -> Iterator[Iterable[object]]:
    yield "url", "title", "lang", "kind", "pagerank", "incoming_links", *profile.extractors
    for card in profile.cards:
        lists = (", ".join(pick.term for pick in picks) for picks in card.picks.values())
        yield (
            card.url,
            card.label,
            card.lang,
            card.kind,
            card.pagerank,
            len(card.linked_from),
            *lists,
        )


def _document_keywords(profile: Profile) -> Iterator[Iterable[object]]:
    yield "url", "extractor", "rank", "keyword", "tf", "df", "score"
    usage = profile.usage
    for card in profile.cards:
        for name, picks in card.picks.items():
            for rank, (term, score, key, _) in enumerate(picks, 1):
                yield card.url, name, rank, term, usage.tf(card, key), usage.df[key], score


def _keywords(profile: Profile) -> Iterator[Iterable[object]]:
    yield "keyword", "keyword_of_pages", "df", "occurrences"
    usage = profile.usage
    for key, topic in profile.leading.items():
        yield topic.term, len(topic.pages), usage.df[key], usage.total(key)


def _competing_pages(profile: Profile) -> Iterator[Iterable[object]]:
    yield "keyword", "url", "title", "pagerank"
    for subject in profile.rivalries:
        yield from ((subject.term, card.url, card.label, card.pagerank) for card in subject.cards)


def _missing_links(profile: Profile) -> Iterator[Iterable[object]]:
    yield "from", "to", "keyword", "tf"
    for source, target, subject, tf in profile.missing_links:
        yield source.url, target.url, subject.term, tf


def _changes(changes: Changes) -> Iterator[Iterable[object]]:
    yield "change", "url", "title", "reason", "keyword", "before", "after", "score"
    for name in ("new", "changed", "gone", "unlinked"):
        yield from (
            (name, page.url, page.title, page.reason, *[""] * 4) for page in getattr(changes, name)
        )
    for name in ("rising", "falling"):
        for shift in getattr(changes, name):
            yield name, "", "", "", shift.term, shift.before, shift.after, shift.score


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.9f}".rstrip("0").rstrip(".").replace(".", ",")
    return as_cell(value)
