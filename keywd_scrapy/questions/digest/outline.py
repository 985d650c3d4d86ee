"""A digest as a person reads it, in a language. Every format shows this one outline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from keywd_scrapy.questions.changes.passages import ChangedPassage
from keywd_scrapy.questions.digest import Digest
from keywd_scrapy.questions.digest.articles import stated_span
from keywd_scrapy.questions.digest.corrections import Correction
from keywd_scrapy.questions.digest.sources import STALE_AFTER, Trouble
from keywd_scrapy.questions.digest.stories import Entry, Story
from keywd_scrapy.questions.digest.watch import Match
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.rendering import Renderer

LIMIT, MAX_ITEMS = 20, 500
"""The items of a section: by default, and in the report and the server."""

_FURTHER_ARTICLES, _PASSAGES, _PASSAGE_WIDTH = 4, 3, 300
_CONTEXT_WORDS = 8  # on each side of an edit, so that it can be found in a plain mail
_TROUBLES = {
    "failed": "{url} has failed: {reason}.",
    "unchecked": "{url} could not be checked in the last refresh.",
    "incomplete": "{url} lists {n} article that could not be fetched: {reason}."
    "|{url} lists {n} articles that could not be fetched: {reason}.",
    "silent": "{url} has gone silent.",
}


class Quote(NamedTuple):
    """A sentence: `before + removed + after` was edited into `before + marked + after`."""

    before: str
    marked: str = ""
    after: str = ""
    removed: str | None = None
    """None unless it shows an edit."""


@dataclass(frozen=True)
class Item:
    """A headline with what is said about it. `key` stays the same from one digest to the next."""

    key: str
    article: Entry
    facts: str
    updated: str
    quotes: list[Quote] = field(default_factory=list)
    keywords: Sequence[str] = ()
    further: Sequence[Entry] = ()
    more: str = ""
    """What is left out."""

    @property
    def is_brief(self) -> bool:
        """Whether it is a headline and no more."""
        return not (self.quotes or self.further)


class Section(NamedTuple):
    """A heading with its items, and what is left out of them."""

    name: str
    heading: str
    items: list[Item]
    more: str


class Outline:
    """The parts in reading order. A `limit` of 0 shows every item.

    With `now`, a Unix time, it warns if the refreshes have stopped.
    """

    def __init__(
        self, found: Digest, renderer: Renderer, limit: int = LIMIT, now: float | None = None
    ) -> None:
        self.digest, self.renderer, self._limit = found, renderer, limit or None
        self._say = say = renderer.say
        self.title = say("Digest since {date}", date=self._date(found.since))
        self.notices = dict(self._notices(now))
        """By keys like those of the items."""
        self.summary = self._summary()
        self.sections = [section for section in self._sections() if section.items]
        rises = (
            say("{term} ({count}, before {before})", term=term, count=len(pages), before=before)
            for term, pages, before in (vars(rise).values() for rise in found.rising)
        )
        self.rising = " · ".join(rises)

    def _notices(self, now: float | None) -> Iterator[tuple[str, str]]:
        refreshed = self.digest.refreshed
        if now and refreshed and now - datetime.fromisoformat(refreshed).timestamp() > STALE_AFTER:
            date = self._date(refreshed)
            yield f"stale {refreshed}", self._say("The last crawl was on {date}.", date=date)
        for source in self.digest.sources:
            yield f"{source.state} {source.url} {source.last_article}", self._trouble(source)

    def _trouble(self, source: Trouble) -> str:
        url, reason, last = source.url, self._reason(source.reason), source.last_article
        said = self._say(_TROUBLES[source.state], url=url, reason=reason, n=source.count)
        if last and source.state != "incomplete":
            said += " " + self._say("Its last article came on {date}.", date=self._date(last))
        return said

    def _reason(self, reason: str) -> str:
        return ": ".join(map(self._say, reason.split(": ")))

    def _summary(self) -> str:
        say, stories = self._say, self.digest.stories
        sites = {site for story in stories for site in story.sites if site}
        parts = [
            say("{n} story|{n} stories", n=len(stories)),
            say("{n} article|{n} articles", n=sum(len(story.pages) for story in stories)),
            *[say("{n} site|{n} sites", n=len(sites))] * bool(sites),
        ]
        parts = parts if stories else [say("No new articles")]
        if passed := self.digest.passed_over:
            parts.append(say("{n} older articles are not listed", n=passed))
        return " · ".join(filter(None, [*parts, self.digest.made_with["selection"]]))

    def _sections(self) -> Iterator[Section]:
        found, say, limit = self.digest, self._say, self._limit
        for watched in found.watched:
            items = [self._match(watched.name, match) for match in watched.matches[:limit]]
            heading = say("Watched: {name}", name=watched.name)
            yield Section("watched", heading, items, self._more(watched.matches, limit))
        for name, heading in ("stories", "Stories"), ("missed", "Only the others have these"):
            stories = [story for story in found.stories if story.missed == (name == "missed")]
            items = list(map(self._story, stories[:limit]))
            yield Section(name, say(heading), items, self._more(stories, limit))
        ordered = sorted(found.corrections, key=lambda one: one.passages)
        alike = [list(group) for _, group in groupby(ordered, key=lambda one: one.passages)]
        alike.sort(key=lambda group: (len(group), found.changed.index(group[0].article.url)))
        items = list(map(self._correction, alike[:limit]))
        yield Section("corrections", say("Corrections"), items, self._more(alike, limit))

    def _match(self, name: str, match: Match) -> Item:
        article, quote = match.article, Quote(match.before, match.words, match.after)
        key = f"watched {name} {article.url}"
        return Item(key, article, self._byline(article), article.first_seen, [quote])

    def _story(self, story: Story) -> Item:
        lead, *further = story.articles
        shown = self._limit and _FURTHER_ARTICLES
        # A second article of a site gives way to the first of another.
        sites = [article.site for article in story.articles]
        further.sort(key=lambda one: story.articles[sites.index(one.site)] is not one)
        first = (story.earlier or sorted(story.articles, key=lambda one: one.first_seen))[0]
        return Item(
            key=f"story {first.url}",
            article=lead,
            facts=" · ".join(filter(None, self._facts(story))),
            updated=max(article.first_seen for article in story.articles),
            quotes=[Quote(story.lead)] if story.lead else [],
            keywords=story.keywords if story.lead else (),
            further=further[:shown],
            more=self._more(further, shown),
        )

    def _facts(self, story: Story) -> Iterator[str]:
        say = self._say
        yield self._byline(story.articles[0])
        if story.sites[1:]:
            yield say("{n} site|{n} sites", n=len(story.sites))
        if story.earlier:
            yield say("goes on since {date}", date=self.renderer.day(_came_out(story.earlier[0])))
        elif story.lead:
            yield say("new")
        if story.first:
            yield say("first at {site}", site=story.first)

    def _correction(self, alike: list[Correction]) -> Item:
        """Articles that were edited alike are one item."""
        (article, *others), passages = (one.article for one in alike), alike[0].passages
        most, shown = self._limit and _PASSAGES, self._limit and _FURTHER_ARTICLES
        return Item(
            key=f"corrected {article.url} {passages}",
            article=article,
            facts=self._byline(article),
            updated=self.digest.refreshed or article.first_seen,
            quotes=list(map(_edit, passages[:most])),
            further=others[:shown],
            more=self._more(others, shown) or self._more(passages, most),
        )

    def source_of(self, article: Entry) -> str:
        """An article's site, with those of its copies."""
        copies = dict.fromkeys(map(site_of, article.copies)).keys() - {article.site, ""}
        also = self._say("also at {sites}", sites=", ".join(sorted(copies)))
        return f"{article.site} ({also})".strip() if copies else article.site

    def _byline(self, article: Entry) -> str:
        date = self._date(_came_out(article)) if article.published else ""
        return ", ".join(filter(None, [self.source_of(article), date]))

    def _more(self, items: Sequence[object], shown: int | None) -> str:
        left = len(items) - (shown or len(items))
        return self._say("… and {n} more", n=left) if left > 0 else ""

    def _date(self, iso: str) -> str:
        try:
            moment = datetime.fromisoformat(iso).timestamp() if "T" in iso else None
            return self.renderer.date(moment) if moment else self.renderer.day(iso)
        except (ValueError, OverflowError, OSError):
            return iso


def _came_out(article: Entry) -> str:
    """Its date, unless that was still to come when it was first seen."""
    return min(article.published or article.first_seen, article.first_seen, key=stated_span)


def _edit(passage: ChangedPassage) -> Quote:
    before, removed, added, after = passage
    if (words := before.split(" "))[_CONTEXT_WORDS + 3 :]:
        before = " ".join(["…", *words[-_CONTEXT_WORDS - 1 :]])
    if (words := after.split(" "))[_CONTEXT_WORDS + 3 :]:
        after = " ".join([*words[:_CONTEXT_WORDS], "…"])
    return Quote(_cut(before), _cut(added), _cut(after), _cut(removed))


def _cut(part: str) -> str:
    return part if len(part) <= _PASSAGE_WIDTH else f"{part[:_PASSAGE_WIDTH]}… "
