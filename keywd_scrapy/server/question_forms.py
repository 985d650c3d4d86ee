"""What a request may ask, and within which limits. The fields are the query parameters."""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, Field, model_validator

from keywd_scrapy.corpus.corpus import Corpus, require_documents
from keywd_scrapy.corpus.filters import Filter
from keywd_scrapy.corpus.query import QueryError, parse
from keywd_scrapy.questions import concordance
from keywd_scrapy.questions.compare import Comparison, Unit, compare, rest
from keywd_scrapy.questions.frequency import MAX_N, Frequencies, freq
from keywd_scrapy.questions.periods import By
from keywd_scrapy.questions.trends import Series, Trends, series, trends

MAX_ROWS = 1000
MAX_PARTS = 20
"""The most words and filters in a selection, and words in the terms of a series."""
MAX_WIDTH = 200
MAX_TEXT_LENGTH = 500

Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
Limit = Annotated[int, Field(ge=1, le=MAX_ROWS)]
Side = Annotated[int, Field(ge=0, le=concordance.MAX_WINDOW)]


class Question(BaseModel):
    """What all questions have."""

    name: ClassVar[str]
    where: Text = Field("", description="A selection, as for `--where`")
    limit: Limit = 100

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: dict[str, Any]) -> dict[str, Any]:
        """A form sends its empty fields too."""
        return {name: value for name, value in values.items() if value != ""}

    @property
    def is_put(self) -> bool:
        """False while a form lacks what it must have."""
        return True

    def ask(self, corpus: Corpus) -> Any:
        """The answer for the selection. Raises `QuestionError`."""
        return self._answer(_selected(corpus, self.where))

    @abstractmethod
    def _answer(self, corpus: Corpus) -> Any: ...


class TrendsQuestion(Question):
    """What rose and fell in a period; or, for each `term`, its pages in the last periods."""

    name = "trends"
    term: list[Text] = Field([], max_length=MAX_PARTS, description="Repeated, or parted by commas")
    by: By | None = None
    at: Text | None = None
    limit: Limit = 250

    def _answer(self, corpus: Corpus) -> Trends | Series:
        terms = [term.strip() for given in self.term for term in given.split(",") if term.strip()]
        if not terms:
            return trends(corpus, by=self.by, at=self.at, limit=self.limit)
        _check_parts(sum(map(concordance.word_count, terms)))
        return series(corpus, terms, by=self.by, at=self.at, limit=self.limit)


class CompareQuestion(Question):
    """The terms that set selection `a` apart from `b`, or from the rest. `where` narrows both."""

    name = "compare"
    a: Text = ""
    b: Text = ""
    unit: Unit = "phrases"

    @property
    def is_put(self) -> bool:
        return bool(self.a.strip())

    def _answer(self, corpus: Corpus) -> Comparison:
        a = _selected(corpus, self.a)
        b = _selected(corpus, self.b) if self.b.strip() else None
        if b is None and self.where:
            b = rest(a, corpus)
        return compare(a, b, unit=self.unit, limit=self.limit)


class WordQuestion(Question):
    """A question about a word, or about some in a row."""

    q: Text = Field("", description="Exact forms in any case; `*` is a wildcard")
    any_form: bool = False
    case: bool = False

    @property
    def is_put(self) -> bool:
        return bool(self.q.strip())


class KwicQuestion(WordQuestion):
    """Each place where the words `q` stand, with the text around them."""

    name = "kwic"
    sort: Literal["left", "right"] | None = None
    width: int = Field(50, ge=0, le=MAX_WIDTH)
    sample: Limit | None = None
    seed: int = Field(0, ge=0, le=1_000_000_000)

    def _answer(self, corpus: Corpus) -> concordance.Concordance:
        options = self.model_dump(exclude={"where", "q", "limit"})
        return concordance.kwic(corpus, self.q, limit=self.sample or self.limit, **options)


class CollocatesQuestion(WordQuestion):
    """The words that stand up to `left` words before `q` or `right` words after it."""

    name = "collocates"
    left: Side = 5
    right: Side = 5
    min: int = Field(2, ge=1, le=1_000_000_000)
    no_stop_words: bool = False

    def _answer(self, corpus: Corpus) -> concordance.Collocates:
        return concordance.collocates(
            corpus,
            self.q,
            window=(self.left, self.right),
            min_count=self.min,
            stop_words=not self.no_stop_words,
            **self.model_dump(include={"any_form", "case", "limit"}),
        )


class FreqQuestion(Question):
    """The most frequent exact forms, or rows of `n` of them."""

    name = "freq"
    n: int = Field(1, ge=1, le=MAX_N)
    by_document: bool = False
    case: bool = False
    no_stop_words: bool = False

    def _answer(self, corpus: Corpus) -> Frequencies:
        options = self.model_dump(include={"n", "by_document", "case", "limit"})
        return freq(corpus, stop_words=not self.no_stop_words, **options)


QUESTIONS: tuple[type[Question], ...] = (
    TrendsQuestion,
    CompareQuestion,
    KwicQuestion,
    CollocatesQuestion,
    FreqQuestion,
)


def _selected(corpus: Corpus, text: str) -> Corpus:
    leaves = parse(text, strict=True).leaves()
    texts = (one.value if isinstance(one, Filter) else one.text for one in leaves)
    _check_parts(sum(max(1, concordance.word_count(own)) for own in texts))
    require_documents(selection := corpus.select(text))
    return selection


def _check_parts(parts: int) -> None:
    if parts > MAX_PARTS:
        raise QueryError("look for at most {most} words at a time", most=MAX_PARTS)
