"""Topics, names and the corpus's keywords. The driver works on a sample, and executors count."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial
from itertools import islice, repeat, tee
from operator import add
from typing import Any

from pyspark import Broadcast
from pyspark.sql import Column, DataFrame, Row
from pyspark.sql import functions as sql

from keywd_scrapy.cluster.schema import TYPES, analysis_in
from keywd_scrapy.corpus.annotations import labelled
from keywd_scrapy.corpus.document import main_language
from keywd_scrapy.corpus.fields import FieldType
from keywd_scrapy.corpus.index import TermMatrix
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.ranking import RankedKeyword, ranked_keywords
from keywd_scrapy.corpus.tally import SAMPLE, Sampled, distinctive_keywords
from keywd_scrapy.corpus.topics import Assignment, TopicModel, fit_model
from keywd_scrapy.lang.names import Name, find_names, merged_names, renamed
from keywd_scrapy.lang.tokens import tokenize
from keywd_scrapy.questions.profile import pages_with, with_pages
from keywd_scrapy.read.page import Kind

MAX_MERGED_NAMES = 200_000
"""The driver merges the spellings of only so many names, the most frequent."""

_NAMES = f"names {TYPES[FieldType.ENTITIES]}"
_TEXTS_AT_ONCE = 500
_Identity = tuple[str, str]


class Annotator:
    """What hangs on all the documents. Each part is computed when a stage first needs it."""

    def __init__(self, originals: DataFrame) -> None:
        self._originals, self._spark = originals, originals.sparkSession

    @cached_property
    def languages(self) -> Counter[str]:
        """How many documents each language has."""
        counts = self._originals.groupBy("lang").count().collect()
        return Counter({row.lang: row["count"] for row in counts})

    def found_names(self, models: Mapping[str, str]) -> DataFrame:
        """Each text's `names` as it has them alone, by its `digest`."""
        tagged = sql.col("lang").isin(list(models))
        texts = self._originals.where(tagged | (sql.size("names") > 0)).dropDuplicates(["digest"])
        rows = texts.select("digest", "lang", "title", "text", "names").rdd
        return self._frame(rows.map(partial(_found_names, models)), f"digest string, {_NAMES}")

    def annotations(self, found_names: DataFrame) -> DataFrame:
        """Each document's `url`, `topic` and `names`."""
        model, _ = self._topics
        shared = self._spark.sparkContext.broadcast((model, self._spellings(found_names)))
        has_topic = sql.lit(self._articles is self._originals) | ~_is_front()
        texts = self._originals.select("url", "digest", "analysis", has_topic.alias("has_topic"))
        rows = texts.join(found_names, "digest", "left").rdd.mapPartitions(
            partial(_annotated, shared)
        )
        return self._frame(rows, f"url string, topic int, {_NAMES}")

    def topics(self, annotations: DataFrame) -> DataFrame:
        """Each topic's `id`, `label`, `keywords` and number of `pages`."""
        _, keywords = self._topics
        sizes = annotations.where("topic IS NOT NULL").groupBy("topic").count().collect()
        rows = [(id_, *labelled(keywords[id_], self._lang), pages) for id_, pages in sizes]
        return self._frame(rows, "id int, label string, keywords array<string>, pages bigint")

    def names(self, annotations: DataFrame) -> DataFrame:
        """Each `name` and `type` with its number of `pages` among the articles."""
        return _counted(annotations.join(self._articles, "url", "semi"))

    def keywords(self) -> DataFrame:
        """The corpus's keywords: `rank` from 1, `term`, `score`, `pages` and `also`."""
        ranked = ranked_keywords(_sample(self._articles), self._lang)
        texts = self._articles.select("lang", "text").rdd
        pages = texts.mapPartitions(partial(_count, ranked)).fold(Counter(), add)
        found = with_pages(ranked, [pages[place] for place in range(len(ranked))])
        rows = [(rank, k.term, float(k.score), k.pages, k.also) for rank, k in enumerate(found, 1)]
        schema = "rank int, term string, score double, pages bigint, also array<string>"
        return self._frame(rows, schema)

    @property
    def _lang(self) -> str:
        return main_language(self.languages)

    @cached_property
    def _articles(self) -> DataFrame:
        """Fronts repeat what articles say, and count only where there is nothing else."""
        articles = self._originals.where(~_is_front())
        return self._originals if articles.isEmpty() else articles

    @cached_property
    def _topics(self) -> tuple[TopicModel | None, dict[int, list[str]]]:
        """The model, and each topic's keywords."""
        sample = _sample(self._articles)
        model, assigned = fit_model(TermMatrix.of([text.analysis.counts for text in sample]))
        return model, distinctive_keywords(sample, [t for t, _ in assigned]) if model else {}

    def _spellings(self, found_names: DataFrame) -> dict[_Identity, _Identity | None]:
        """What each of the most frequent names becomes. None if the stop lists remove it."""
        counts = _counted(found_names).orderBy(sql.desc("pages"), "name", "type")
        pages = {(name, kind): n for name, kind, n in counts.take(MAX_MERGED_NAMES)}
        return dict.fromkeys(pages) | merged_names(pages, self._lang)

    def _frame(self, rows: Any, schema: str) -> DataFrame:
        return self._spark.createDataFrame(rows, schema, verifySchema=False)


def _counted(texts: DataFrame) -> DataFrame:
    named = texts.select(sql.inline("names"))
    return named.groupBy("name", "type").agg(sql.count("*").alias("pages"))


def _is_front() -> Column:
    return sql.col("kind") == Kind.FRONT.value


def _sample(texts: DataFrame) -> list[Sampled]:
    """The texts that `sample_of` would choose, in its order."""
    digests = texts.select("digest").distinct().orderBy("digest").limit(SAMPLE)
    chosen = texts.join(sql.broadcast(digests), "digest").dropDuplicates(["digest"])
    pairs = chosen.select("digest", "lang", "text", "analysis").rdd.map(_sampled).collect()
    return [sampled for _, sampled in sorted(pairs)]


def _sampled(row: Row) -> tuple[str, Sampled]:
    return row.digest, Sampled.of(analysis_in(row), tokenize("", row.text, row.lang).text)


def _found_names(models: Mapping[str, str], row: Row) -> tuple[str, Any]:
    model = models.get(row.lang)
    return row.digest, find_names(row.title, row.text, model) if model else row.names


def _annotated(shared: "Broadcast[Any]", rows: Iterable[Row]) -> Iterator[tuple[Any, ...]]:
    model, spellings = shared.value
    rows, ahead = tee(rows) if model else (rows, ())
    topics = _topics(model, ahead) if model else repeat((None, 0))
    for row, (topic, _) in zip(rows, topics, strict=False):
        names = list(map(Name._make, row.names or ()))
        own = {name[:2]: spellings.get(name[:2], name[:2]) for name in names}
        yield row.url, topic if row.has_topic else None, renamed(names, own)


def _topics(model: TopicModel, rows: Iterable[Row]) -> Iterator[Assignment]:
    counts = (analysis_in(row).counts for row in rows)
    while batch := list(islice(counts, _TEXTS_AT_ONCE)):
        yield from model.assign(TermMatrix.of(batch))


def _count(ranked: list[RankedKeyword], rows: Iterable[Row]) -> Iterator[Counter[int]]:
    """How many texts have each keyword, by its place."""
    texts = (tokenize("", row.text, row.lang) for row in rows)
    while batch := list(islice(texts, _TEXTS_AT_ONCE)):
        yield Counter(dict(enumerate(pages_with(ranked, Positions.of(batch)))))
