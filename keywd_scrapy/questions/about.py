"""What a corpus is about: its keywords, topics and names."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.topics import MIN_TEXTS
from keywd_scrapy.errors import UsageError
from keywd_scrapy.questions.profile import SiteKeyword, site_keywords


@dataclass(frozen=True, slots=True)
class Topic:
    """A group of pages on one subject. `id` is what their `Document.topic` says."""

    id: int
    label: str
    keywords: tuple[str, ...]
    pages: int
    urls: tuple[str, ...] = field(repr=False)
    """The most typical page first."""


@dataclass(frozen=True, slots=True)
class SiteName:
    """A `person`, an `organisation` or a `place`, and how many pages name it."""

    name: str
    type: str
    pages: int
    urls: tuple[str, ...] = field(repr=False)
    """The page that names it most often first."""


@dataclass(frozen=True, slots=True)
class About:
    """The keywords, best first, and the topics and names, those with most pages first."""

    pages: int
    keywords: tuple[SiteKeyword, ...]
    topics: tuple[Topic, ...]
    names: tuple[SiteName, ...]
    made_with: dict[str, Any]
    """keywd's version, the corpus's revision, and the selection."""
    too_small: bool
    """Whether the whole corpus has too few pages to have topics."""
    has_name_models: bool
    """Whether the corpus was given a model that finds names."""

    def as_json(self) -> dict[str, Any]:
        """The object that `keywd about --json` prints."""
        return {
            "pages": self.pages,
            "keywords": [
                {"term": k.term, "score": k.score, "pages": k.pages} for k in self.keywords
            ],
            "topics": [
                {"id": t.id, "label": t.label, "keywords": list(t.keywords), "pages": t.pages}
                for t in self.topics
            ],
            "names": [{"name": n.name, "type": n.type, "pages": n.pages} for n in self.names],
            "made_with": self.made_with,
        }


def about(corpus: Corpus, limit: int = 20) -> About:
    """What a corpus or a selection is about. `limit` bounds each list, and 0 gives all.

    A selection has keywords and counts of its own, and the topics of the whole corpus.
    """
    if limit < 0:
        raise UsageError(f"a limit is 0 or more, not {limit}")
    return About(
        pages=len(corpus),
        keywords=tuple(site_keywords(corpus, limit)),
        topics=tuple(topics_of(corpus)[: limit or None]),
        names=tuple(names_of(corpus, limit)),
        made_with=corpus.made_with(),
        too_small=len(set(corpus.whole.column("text_digest").values())) < MIN_TEXTS,
        has_name_models=bool(corpus.options.name_models),
    )


def topics_of(corpus: Corpus) -> list[Topic]:
    """The topics that have pages here, the largest first."""
    stored = corpus.annotations
    members: defaultdict[int, dict[str, float]] = defaultdict(dict)
    for url, text in corpus.column("text_digest").items():
        if topic := stored.topic_of.get(text):
            members[topic][url] = stored.strength_of(text)
    topics = [
        Topic(number, *stored.topics[number], len(pages), _strongest_first(pages))
        for number, pages in members.items()
    ]
    return sorted(topics, key=lambda topic: (-topic.pages, topic.id))


def names_of(corpus: Corpus, limit: int = 0) -> list[SiteName]:
    """The names on these pages, by their number of pages, then of mentions."""
    stored = corpus.annotations
    counts: defaultdict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for url, text in corpus.column("text_digest").items():
        for name, kind, count in stored.names_of(text):
            counts[name, kind][url] = count
    ranked = sorted(counts, key=lambda row: (-len(counts[row]), -sum(counts[row].values()), row))
    return [
        SiteName(*row, len(counts[row]), _strongest_first(counts[row]))
        for row in ranked[: limit or None]
    ]


def _strongest_first(pages: dict[str, float]) -> tuple[str, ...]:
    return tuple(sorted(pages, key=pages.__getitem__, reverse=True))
