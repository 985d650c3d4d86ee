"""compare, trends, kwic, collocates and freq over HTTP: each as JSON, as CSV and as a page."""

import csv
import inspect
import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import BoundedSemaphore, Lock
from typing import Annotated, Any
from urllib.parse import urlencode

import orjson
from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import Response

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.questions.cells import write_rows
from keywd_scrapy.search.answer import Refusal
from keywd_scrapy.server.question_forms import MAX_ROWS, QUESTIONS, Question

MAX_WAITING = 8
"""Questions are answered one at a time. With more in line, a further one is refused."""

Page = Callable[[str, Mapping[str, object], int], Response]
"""Renders a template with a context, and answers with a status."""
Target = Callable[[str], str | None]
"""Where a link to a document leads, if anywhere."""

_REFUSALS: dict[int | str, dict[str, Any]] = {
    422: {"model": Refusal, "description": "A parameter cannot be read, or selects no page"},
    429: {"model": Refusal, "description": "Too many questions are waiting"},
    503: {"model": Refusal, "description": "There is no corpus"},
}


def question_routes(folder: Path | None, page: Page, target: Target) -> APIRouter:
    """`/NAME`, `/api/NAME` and `/api/NAME.csv` for each question. OpenSearch has no `folder`."""
    router, answerer = APIRouter(), Answerer(folder, page, target)
    for kind in QUESTIONS if folder else ():
        described: dict[str, Any] = {"responses": _REFUSALS, "description": kind.__doc__}
        router.add_api_route(f"/api/{kind.name}", _taking(kind, answerer.as_json), **described)
        router.add_api_route(f"/api/{kind.name}.csv", _taking(kind, answerer.as_csv), **described)
        router.add_api_route(
            f"/{kind.name}",
            _taking(kind, answerer.as_page),
            methods=["GET", "HEAD"],
            include_in_schema=False,
        )
    return router


class Answerer:
    """Answers questions from the corpus as it is now, one at a time so that memory is bounded."""

    def __init__(self, folder: Path | None, page: Page, target: Target) -> None:
        self._folder, self._page, self._target = folder, page, target
        self._line, self._turn = BoundedSemaphore(MAX_WAITING), Lock()

    def as_json(self, question: Question) -> Response:
        """The object that the command gives with `--json`."""
        return Response(orjson.dumps(self._answer(question)), media_type="application/json")

    def as_csv(self, question: Question) -> Response:
        """The rows that the command gives with `--csv`, after a BOM for Excel."""
        table = io.StringIO()
        write_rows(csv.writer(table), *self._answer(question).table())
        saved_as = {"Content-Disposition": f'attachment; filename="{question.name}.csv"'}
        return Response(table.getvalue().encode("utf-8-sig"), 200, saved_as, "text/csv")

    def as_page(self, question: Question) -> Response:
        """The form, with the answer or with what is wrong in it."""
        answer, problem, titles = None, None, {}
        try:
            if question.is_put:
                with self._corpus() as corpus:
                    answer, titles = question.ask(corpus), corpus.column("title")
        except QuestionError as error:
            problem = error
        given = question.model_dump(exclude_defaults=True)

        def link(path: str, **values: object) -> str:
            return f"{path}?{urlencode({k: v for k, v in values.items() if v}, doseq=True)}"

        context = {
            "form": question,
            "answer": answer,
            "problem": problem,
            "titles": titles,
            "target": self._target,
            "link": link,
            "download": link(f"/api/{question.name}.csv", **given | {"limit": MAX_ROWS}),
        }
        return self._page(f"questions-{question.name}.html", context, 200)

    def _answer(self, question: Question) -> Any:
        try:
            with self._corpus() as corpus:
                return question.ask(corpus)
        except QuestionError as error:
            raise HTTPException(422, str(error)) from None

    @contextmanager
    def _corpus(self) -> Iterator[Corpus]:
        assert self._folder
        if not self._line.acquire(blocking=False):
            raise HTTPException(429, "too many questions are waiting; ask again in a moment")
        try:
            with self._turn, Corpus.open_lazily(self._folder) as corpus:
                yield corpus
        except OSError as error:
            raise KeywdError(str(error)) from error
        finally:
            self._line.release()


def _taking(kind: type[Question], respond: Callable[[Question], Response]) -> Any:
    """An endpoint whose query parameters are the fields of a question."""

    def endpoint(question: Question) -> Response:
        return respond(question)

    only = inspect.Parameter("question", inspect.Parameter.KEYWORD_ONLY)
    parameter = only.replace(annotation=Annotated[kind, Query()])
    endpoint.__dict__["__signature__"] = inspect.Signature([parameter])
    endpoint.__name__ = kind.name
    return endpoint
