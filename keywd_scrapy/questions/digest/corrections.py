"""The edits that an author has made to an article after it came out."""

from collections.abc import Iterable
from dataclasses import dataclass

from keywd_scrapy.questions.changes.passages import ChangedPassage, passages_between
from keywd_scrapy.questions.changes.revisions import revise
from keywd_scrapy.questions.changes.snapshot import Snapshot
from keywd_scrapy.questions.digest.articles import Archive
from keywd_scrapy.questions.digest.news import Revision
from keywd_scrapy.questions.digest.stories import Entry


@dataclass(frozen=True)
class Correction:
    """An article with its edits, that of the headline first."""

    article: Entry
    passages: list[ChangedPassage]


def corrections(archive: Archive, revisions: Iterable[Revision]) -> list[Correction]:
    """One for each article whose words have changed, the latest article first."""
    whole, found = archive.corpus.whole, dict[str, Correction]()
    pages, snapshot = whole.store.pages, Snapshot(whole.store)
    for article, page, before in sorted(revisions, key=lambda one: -one.article.span.last):
        old, new = pages.get_text(before), pages.get_text(page.content)
        lang = whole.rows()[article.url]["lang"]
        # Every link leads to the same place here: a link's new target is no correction.
        edits = revise(old, new, snapshot.banners(page.url), lang, lambda _: "")
        if passages := [*passages_between([old.title], [new.title], lang), *edits]:
            found.setdefault(article.url, Correction(Entry.of(article, archive), passages))
    return list(found.values())
