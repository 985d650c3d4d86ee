"""Each document's topic and names: `annotate` settles them, and `StoredAnnotations` reads them."""

import logging
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from keywd_scrapy.corpus import tally
from keywd_scrapy.corpus.index import TermIndex
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.corpus.ranking import RankedKeyword, profile_sample, ranked_keywords
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.topics import TopicModel, fit_model
from keywd_scrapy.errors import UsageError
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.names import TAGGING_VERSION, Name, find_names, merged_names, renamed
from keywd_scrapy.lang.synonyms import Synonyms
from keywd_scrapy.read.page import Kind, Page, digest_of

logger = logging.getLogger(__name__)

RULES_VERSION = 12
"""Raised whenever new code finds other topics or site keywords in the same texts."""
LABEL_KEYWORDS = 3

_ANY = ""  # the version of what every settling writes anew, and of what no rule has made
_ANNOUNCED_FROM = 100  # texts to tag

Row = sqlite3.Row


class StoredTopic(NamedTuple):
    """A topic's label and keywords, under the user's aliases."""

    label: str
    keywords: tuple[str, ...]


class StoredAnnotations:
    """A settled store's topics and names, by text digest. Nothing is read until it is asked for."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def fields(self, text: str) -> dict[str, Any]:
        """A document's `topic` and `names`."""
        return {"topic": self.topic_of.get(text), "names": self.names_of(text)}

    @cached_property
    def topics(self) -> dict[int, StoredTopic]:
        """Each topic, by its id."""
        lang, texts = self._topics["lang"], self._topics["texts"]
        found = self._keywords.get("topics") or _topic_keywords(
            texts, _read(self._store, tally.sample_of(texts), self._store.get("tokenizer"))
        )
        return {number: labelled(keywords, lang) for number, keywords in found}

    @property
    def keywords(self) -> list[RankedKeyword] | None:
        """The keywords of the whole corpus, if it is so large that they are stored."""
        stored = self._keywords.get("site")
        return stored and [
            RankedKeyword(term, score, lang, frozenset(spellings), texts)
            for term, score, lang, spellings, texts in stored
        ]

    @cached_property
    def topic_of(self) -> dict[str, int]:
        """The topic of each text that has one."""
        return {text: topic for text, (topic, _) in self._topics["texts"].items() if topic}

    def strength_of(self, text: str) -> float:
        """How typical a text is of its topic, from 0 to 1."""
        return float(self._topics["texts"][text][1])

    def names_of(self, text: str) -> tuple[Name, ...]:
        """A text's names, the most frequent first."""
        return tuple(map(Name._make, self._names["texts"].get(text, ())))

    @cached_property
    def _topics(self) -> dict[str, Any]:
        stored = self._store.annotations.get("topics", _ANY)
        return stored or {"lang": "und", "texts": {}}

    @cached_property
    def _keywords(self) -> dict[str, Any]:
        return self._store.annotations.get("keywords", _ANY) or {}

    @cached_property
    def _names(self) -> dict[str, Any]:
        return self._store.annotations.get("names", _ANY) or {"lang": "und", "texts": {}}


def annotator_version(options: Options) -> str:
    """Changes with everything but the documents that `annotate` depends on."""
    models = sorted((options.name_models or {}).items())
    return digest_of(repr((RULES_VERSION, TAGGING_VERSION, models, aliases().entries)))


def keep_stated_names(store: Store, content: str, page: Page) -> None:
    """Note the names that came with a page. They count where its language has no model."""
    if page.stated_names:
        store.annotations.put("stated names", _ANY, page.stated_names, content)


def annotate(store: Store, options: Options, index: TermIndex) -> None:
    """Give the documents, which the index has counted, their topics and names."""
    rows, version = store.documents.outlines(), index.version
    langs = Counter(sorted(row["lang"] for row in rows))
    lang = max(langs, key=langs.__getitem__, default="und")
    texts = {row["text_digest"] for row in rows}
    articles = {row["text_digest"] for row in rows if row["kind"] != Kind.FRONT}
    assigned = _topics(store, articles or texts, index)
    store.annotations.put("topics", _ANY, {"lang": lang, "texts": assigned})
    # A small corpus changes its sample with every page, so its keywords are made when asked for.
    stored = _keywords(store, rows, assigned, lang, version) if len(texts) > tally.SAMPLE else {}
    store.annotations.put("keywords", _ANY, stored)
    found = _names(store, rows, options.name_models or {}, version)
    table = merged_names(Counter(name[:2] for names in found.values() for name in names), lang)
    merged = {text: renamed(names, table) for text, names in found.items() if names}
    store.annotations.put("names", _ANY, {"lang": lang, "texts": merged})


def labelled(keywords: Iterable[str], lang: str) -> StoredTopic:
    """A topic with these keywords. Its first ones are its label."""
    rows: dict[str, str] = {}
    for keyword in keywords:
        rows.setdefault(Synonyms().row(keyword, lang), aliases().shown(keyword, lang))
    shown = tuple(rows.values())
    return StoredTopic(", ".join(shown[:LABEL_KEYWORDS]), shown)


def _topics(store: Store, texts: set[str], index: TermIndex) -> dict[str, Any]:
    """Each text's topic and strength. While the sample stays, so do the model and its results."""
    sample = tally.sample_of(texts)
    key = digest_of(index.version, str(RULES_VERSION), *sample)
    assigned = store.annotations.get("assigned topics", key)
    if assigned is None:
        model, found = fit_model(index.terms.matrix(sample))
        assigned = dict(zip(sample, found, strict=False))
        # Only a corpus that outgrows its sample has more texts to assign.
        packed = model.packed() if model and len(sample) == tally.SAMPLE else None
        store.annotations.put("topic model", key, packed)
    if assigned and (new := sorted(texts - assigned.keys())):
        model = TopicModel.unpacked(store.annotations.get("topic model", key))
        assigned.update(zip(new, model.assign(index.terms.matrix(new)), strict=True))
    assigned = {text: assigned[text] for text in sorted(texts) if assigned}
    store.annotations.put("assigned topics", key, assigned)
    return assigned


def _keywords(
    store: Store, rows: Sequence[Row], assigned: Mapping[str, Any], lang: str, version: str
) -> dict[str, Any]:
    """The keywords of the site and of its topics: the stored ones, while both samples stay."""
    sample = profile_sample((row["text_digest"], Kind(row["kind"])) for row in rows)
    rules = repr((version, RULES_VERSION, lang, aliases().entries))
    key = digest_of(rules, *sample, "", *tally.sample_of(assigned))
    stored: dict[str, Any] = store.annotations.get("keywords", _ANY) or {}
    if stored.get("key") == key:
        return stored
    read = _read(store, {*sample, *tally.sample_of(assigned)}, version)
    ranked = ranked_keywords([read[text] for text in sample], lang)
    site = [(k.term, k.score, k.lang, sorted(k.spellings), k.texts) for k in ranked]
    return {"key": key, "site": site, "topics": _topic_keywords(assigned, read)}


def _read(store: Store, texts: Collection[str], version: str) -> dict[str, tally.Sampled]:
    return dict(zip(texts, tally.read_sample(store, texts, version), strict=True))


def _topic_keywords(assigned: Mapping[str, Any], read: Mapping[str, tally.Sampled]) -> list[Any]:
    """Each topic's id and keywords. `read` has the texts of their sample."""
    texts = tally.sample_of(assigned)
    sample = [read[text] for text in texts]
    return list(tally.distinctive_keywords(sample, [assigned[text][0] for text in texts]).items())


def _names(
    store: Store, rows: Sequence[Row], models: Mapping[str, str], version: str
) -> dict[str, list[Name]]:
    """The names of each text as it has them alone."""
    stated = dict(store.annotations.all("stated names", _ANY))
    found = {row["text_digest"]: stated[row["content"]] for row in rows if row["content"] in stated}
    for lang, model in models.items():
        texts = {row["text_digest"] for row in rows if row["lang"] == lang}
        found |= _tagged(store, texts, model, version)
    return {text: list(map(Name._make, names)) for text, names in found.items()}


def _tagged(store: Store, texts: set[str], model: str, version: str) -> dict[str, Any]:
    """What a model finds in each text. It reads only those that it has not seen."""
    rule = digest_of(str(TAGGING_VERSION), model)
    found = {text: names for text, names in store.annotations.all("tags", rule) if text in texts}
    new = sorted(texts - found.keys())
    if len(new) >= _ANNOUNCED_FROM:
        logger.info("Finding names in %s texts", f"{len(new):,}")
    try:
        for text in new:
            tokens = store.texts.tokens(text, version)
            found[text] = find_names("".join(tokens.title), "".join(tokens.text), model)
            store.annotations.put("tags", rule, found[text], text)
    except UsageError as error:  # the corpus remembers a model that this machine lacks
        logger.warning("Texts left without names: %d (%s)", len(texts) - len(found), error)
    return found
