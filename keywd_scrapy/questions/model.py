"""A question is declared once: as a function whose parameters are annotated with options.

```python
@question("freq", rows=25, data_rows=1000)
def freq(corpus: Corpus, case: Annotated[bool, Switch(…)] = False, limit: Limit = 0) -> Answer:
```

With its line in `QUESTIONS`, that gives the command, the routes, the form and the CSV.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import wraps
from importlib import import_module
from typing import Annotated, Any, Literal, NamedTuple, ParamSpec, Protocol, TypeVar, get_type_hints

from keywd_scrapy.corpus.corpus import Corpus, require_documents
from keywd_scrapy.corpus.query import QueryError
from keywd_scrapy.questions import QUESTIONS
from keywd_scrapy.questions.cells import Table
from keywd_scrapy.questions.options import Number, Option, OtherCorpus, PageQuery
from keywd_scrapy.questions.view import Block, Cut, Notice, Total

Limit = Annotated[int, Number("Rows", "at most so many rows, 0 for all", is_rare=True)]
Output = Literal["terminal", "page", "json", "csv"]
Corpora = Callable[..., Sequence[Corpus | None]]

WHERE = PageQuery(
    "Only these pages",
    "only the pages with these words and filters, such as 'Merkel after:2024-03'",
    example="all; or such as Merkel section:Sport",
)
_UNDATED = "The date filter left out {n} undated page.|The date filter left out {n} undated pages."


class QuestionAnswer(Protocol):
    """A dataclass, whose fields are its JSON unless it has a method `as_json`."""

    @property
    def made_with(self) -> dict[str, Any]:
        """`Corpus.made_with`, to which the question's name and parameters are added."""

    def table(self) -> Table:
        """The columns and rows of its CSV."""

    def view(self, corpus: Corpus, limit: int) -> Iterable[Block]:
        """What people see, with at most `limit` rows in a table. 0 stands for all."""


_P = ParamSpec("_P")
_A = TypeVar("_A", bound=QuestionAnswer)


class Incomplete(QueryError):
    """Something that a question needs is not given yet, as in an empty form."""


class Parameter(NamedTuple):
    """A parameter that has an option. `outer` is its name in a command and a URL."""

    name: str
    outer: str
    option: Option
    default: Any

    @property
    def is_required(self) -> bool:
        """Whether it has no default."""
        return self.default is inspect.Parameter.empty


class Declaration(NamedTuple):
    """What `question` was told of a function."""

    function: Callable[..., QuestionAnswer]
    corpora: Corpora
    limits: Mapping[Output, int]
    spare: int


class Reply(NamedTuple):
    """An answer, and the pages and the limit that it was given for."""

    answer: QuestionAnswer
    corpus: Corpus
    limit: int

    def blocks(self) -> Iterator[Block]:
        """What people see."""
        made_with = self.answer.made_with
        sides = [made_with, *(side for side in made_with.values() if isinstance(side, dict))]
        if undated := max(side.get("undated_left_out", 0) for side in sides):
            yield Notice(_UNDATED, n=undated)
        if fronts := made_with.get("fronts_left_out"):
            yield Total("{n} front is not counted.|{n} fronts are not counted.", n=fronts)
        yield from self.answer.view(self.corpus, self.limit)

    def cut(self) -> Cut:
        """How many of all rows the answer's table has, if the answer has a method to tell."""
        own: Callable[[], Cut] | None = getattr(self.answer, "cut", None)
        return own() if own else Cut(0, 0)

    def as_json(self) -> Mapping[str, Any]:
        """The object for machines."""
        own: Callable[[], Mapping[str, Any]] | None = getattr(self.answer, "as_json", None)
        return own() if own else vars(self.answer)


_declared: defaultdict[str, list[Declaration]] = defaultdict(list)


def question(
    name: str,
    *,
    rows: int,
    data_rows: int,
    page_rows: int = 100,
    csv_rows: int = 0,
    spare: int = 1,
    corpora: Corpora = lambda corpus: [corpus],
) -> Callable[[Callable[_P, _A]], Callable[_P, _A]]:
    """Declare a function that takes a corpus. Its arguments are checked, and go into `made_with`.

    Of several functions under one name, the first whose required parameters are given answers.
    The default limit is `rows` in a terminal, `page_rows` in a browser and `data_rows` for JSON; 0
    is none. A view that picks among the rows gets `spare` times as many, or all for 0.
    `corpora` makes the function's first arguments from the selection, and may have options too.
    """

    def declare(function: Callable[_P, _A]) -> Callable[_P, _A]:
        signature = inspect.signature(function)
        own = [one for one in parameters_of(function) if not isinstance(one.option, OtherCorpus)]

        @wraps(function)
        def checked(*arguments: _P.args, **options: _P.kwargs) -> _A:
            (bound := signature.bind(*arguments, **options)).apply_defaults()
            for own_name, _, option, _ in own:
                if (value := bound.arguments[own_name]) is not None:
                    bound.arguments[own_name] = option.checked(own_name, value)
            answer = function(*bound.args, **bound.kwargs)
            asked = {"question": name} | {p.name: bound.arguments[p.name] for p in own}
            answer.made_with.update(asked | answer.made_with)
            return answer

        limits: dict[Output, int] = {"terminal": rows, "page": page_rows, "json": data_rows}
        _declared[name].append(Declaration(checked, corpora, limits | {"csv": csv_rows}, spare))
        return checked

    return declare


class Question:
    """A declared question, as a command and the server put it."""

    def __init__(self, name: str) -> None:
        self.name, (module, self.title, self.summary) = name, QUESTIONS[name]
        import_module(f"{__package__}.{module}")
        self.declarations = _declared[name]
        functions = (f for one in self.declarations for f in (one.corpora, one.function))
        found = [parameter for function in functions for parameter in parameters_of(function)]
        self.parameters = {parameter.name: parameter for parameter in found}
        self.parameters["where"] = Parameter("where", "where", WHERE, ())

    def answering(self, values: Mapping[str, Any]) -> Declaration | None:
        """The function that can answer with these values, if any."""
        for one in self.declarations:
            own = parameters_of(one.corpora) + parameters_of(one.function)
            if all(values.get(parameter.name) for parameter in own if parameter.is_required):
                return one
        return None

    def limit(self, values: Mapping[str, Any], output: Output) -> int:
        """The limit that is given, or else the default. 0 stands for all."""
        stated = (values.get(p.name) for p in self.parameters.values() if _is_limit(p.option))
        default = (self.answering(values) or self.declarations[-1]).limits[output]
        return int(values.get("limit", next(filter(None, stated), default)))

    @contextmanager
    def ask(self, corpus: Corpus, values: Mapping[str, Any], output: Output) -> Iterator[Reply]:
        """The reply for some values, by the parameters' names. Raises `KeywdError`."""
        if (declared := self.answering(values)) is None:
            lacking = next(p for p in self.parameters.values() if p.is_required)
            raise Incomplete("{name} must be given", name=lacking.outer)
        limit = self.limit(values, output)
        values = {**values, "limit": limit * (1 if output in ("json", "csv") else declared.spare)}

        def given(function: Callable[..., Any]) -> dict[str, Any]:
            return {p.name: values[p.name] for p in parameters_of(function) if p.name in values}

        corpus = selected(corpus, values.get("where", ()))
        with ExitStack() as stack:
            for name, folder in values.items():
                if isinstance(self.parameters[name].option, OtherCorpus):
                    values[name] = stack.enter_context(Corpus.open_lazily(folder))
            corpora = declared.corpora(corpus, **given(declared.corpora))
            yield Reply(declared.function(*corpora, **given(declared.function)), corpus, limit)


def selected(corpus: Corpus, queries: Iterable[str]) -> Corpus:
    """What all queries select. Raises `KeywdError` if that is nothing."""
    for query in filter(str.strip, queries):
        corpus = corpus.select(query)
    require_documents(corpus)
    return corpus


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    """Those that are annotated with an option."""
    hints, found = get_type_hints(inspect.unwrap(function), include_extras=True), []
    for name, parameter in inspect.signature(function).parameters.items():
        for option in getattr(hints.get(name), "__metadata__", ()):
            outer = "no_" * (parameter.default is True) + (option.name or name)
            found.append(Parameter(name, outer, option, parameter.default))
    return found


def _is_limit(option: Option) -> bool:
    return isinstance(option, Number) and option.is_limit
