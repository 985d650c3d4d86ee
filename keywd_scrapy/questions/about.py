"""What a corpus is about: its keywords, topics and names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from keywd_scrapy.corpus.annotations import StoredTopic, labelled
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.tally import distinctive_keywords, read_sample, sample_of
from keywd_scrapy.corpus.topics import MIN_TEXTS
from keywd_scrapy.corpus.unread import Unread
from keywd_scrapy.questions import view
from keywd_scrapy.questions.cells import Table
from keywd_scrapy.questions.model import Limit, question
from keywd_scrapy.questions.profile import SiteKeyword, site_keywords
from keywd_scrapy.questions.view import Block, Column, Line, Link, Listing, Notice, Row

_LABELLING_TEXTS = 300
_CSV_COLUMNS = ("list", "term", "pages", "score", "id", "type", "keywords")
_PAGES = view.count_column("Pages")
_KEYWORDS = {"term": Column("Keyword"), "score": Column("Score", "number", ".2f"), "pages": _PAGES}
_TOPICS = {"id": Column("Topic", "number"), "pages": _PAGES, "shown": Column("Keywords")}
_NAMES = {"name": Column("Name"), "type": Column("Type"), "pages": _PAGES}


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
        """@private"""
        return {
            "pages": self.pages,
            "keywords": [
                {"term": k.term, "score": k.score, "pages": k.pages, "also": list(k.also)}
                for k in self.keywords
            ],
            "topics": [
                {"id": t.id, "label": t.label, "keywords": list(t.keywords), "pages": t.pages}
                for t in self.topics
            ],
            "names": [{"name": n.name, "type": n.type, "pages": n.pages} for n in self.names],
            "made_with": self.made_with,
        }

    def table(self) -> Table:
        """The three lists in one, where a label and a name stand under `term`. @private"""
        lists, terms = self.as_json(), {"keywords": "term", "topics": "label", "names": "name"}
        rows = (
            row | {"list": name, "term": row[terms[name]]} for name in terms for row in lists[name]
        )
        return _CSV_COLUMNS, rows

    def view(self, corpus: Corpus, limit: int) -> Iterator[Block]:
        """@private"""
        lists, pages = self.as_json(), view.pages(self.pages)
        selection = self.made_with["selection"]
        yield Line("{pages} with {query}", pages=pages, query=selection) if selection else pages
        keywords = [row | {"others": ", ".join(row["also"])} for row in lists["keywords"]]
        yield Listing(
            _KEYWORDS | {"others": view.ALSO}, keywords, links={"term": _lines}, is_narrow=True
        )
        topics = [row | {"shown": ", ".join(row["keywords"][:6])} for row in lists["topics"]]
        yield Listing(_TOPICS, topics, links={"shown": partial(_topic, corpus)}, is_narrow=True)
        yield Listing(_NAMES, lists["names"], links={"name": _named}, is_narrow=True)
        yield from (Notice(text, **values) for text, values in Unread.of(corpus.store).sentences())
        if self.too_small:
            yield Notice("No topics: the corpus is too small. They need {n} pages.", n=MIN_TEXTS)
        elif not corpus.annotations.topic_of:
            yield Notice("No topics: the pages do not fall into groups.")
        elif not self.topics:
            yield Notice("No topics: these pages fit none of the corpus's.")


@question("about", rows=20, page_rows=20, data_rows=20, csv_rows=20)
def about(corpus: Corpus, limit: Limit = 20) -> About:
    """What a corpus or a selection is about. `limit` bounds each list, and 0 gives all.

    A selection has keywords and counts of its own. Its pages keep the topics of the whole corpus,
    each of which is labelled by what the selected pages say.
    """
    return About(
        pages=len(corpus),
        keywords=tuple(site_keywords(corpus, limit)),
        topics=tuple(topics_of(corpus)[: limit or None]),
        names=tuple(names_of(corpus.articles, limit)),
        made_with=corpus.made_with() | {"fronts_left_out": corpus.fronts_left_out},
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
    labels = stored.topics if len(corpus) == len(corpus.whole) else _own_labels(corpus)
    topics = [
        Topic(
            number,
            *(labels.get(number) or stored.topics[number]),
            len(pages),
            _strongest_first(pages),
        )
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


def _own_labels(corpus: Corpus) -> Mapping[int, StoredTopic]:
    """Each topic's keywords among a selection's pages, if it has only some of them."""
    topic_of = corpus.annotations.topic_of
    left_out = topic_of.keys() - corpus.column("text_digest").values()
    parted = set(map(topic_of.get, left_out))
    texts = sample_of(text for text in corpus.column("text_digest").values() if text in topic_of)
    del texts[_LABELLING_TEXTS:]
    sample = read_sample(corpus.store, texts, corpus.store.get("tokenizer"))
    found = distinctive_keywords(sample, map(topic_of.get, texts))
    return {
        number: labelled(own, corpus.lang)
        for number, own in found.items()
        if own and number in parted
    }


def _lines(keyword: Row) -> Link:
    return Link("kwic", {"q": " | ".join([keyword["term"], *keyword["also"]]), "any_form": True})


def _topic(corpus: Corpus, topic: Row) -> Link:
    """By its label, since the next run may give its id to another."""
    return Link("", {"and": f'topic:"{corpus.annotations.topics[topic["id"]].label}"'})


def _named(name: Row) -> Link:
    return Link("", {"and": f'name:"{name["name"]}"'})


def _strongest_first(pages: dict[str, float]) -> tuple[str, ...]:
    return tuple(sorted(pages, key=pages.__getitem__, reverse=True))
