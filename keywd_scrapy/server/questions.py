"""Each declared question over HTTP: as JSON, as CSV and as a page. And the texts that they cite."""

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import BoundedSemaphore, Lock
from typing import Any

import orjson
from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import Response

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.query import QueryError, QuestionError
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.questions import QUESTIONS
from keywd_scrapy.questions.cells import write_csv
from keywd_scrapy.questions.model import Incomplete, Output, Question, Reply
from keywd_scrapy.questions.options import Switch
from keywd_scrapy.questions.view import Row
from keywd_scrapy.search.answer import Refusal
from keywd_scrapy.server.forms import MAX_DOWNLOAD, Form, address

MAX_WAITING = 8
"""Questions are answered one at a time. With more in line, a further one is refused."""
MAX_PARAGRAPH = 1500
"""The characters of a line's paragraph on either side of its match."""

Page = Callable[[str, Mapping[str, object], int], Response]
"""Renders a template with a context, and answers with a status."""
Target = Callable[[str], str | None]
"""Where a link to a document leads, if anywhere."""

_REFUSALS: dict[int | str, dict[str, Any]] = {
    422: {"model": Refusal, "description": "A parameter cannot be read, or selects no page"},
    429: {"model": Refusal, "description": "Too many questions are waiting"},
    503: {"model": Refusal, "description": "There is no corpus"},
}
_EXCEL = Switch("", "For a German Excel: semicolons and decimal commas")
_TOO_MANY = "a download has at most {most} rows; select fewer pages, or use the command"


def question_routes(answerer: "Answerer", before_pages: Any) -> APIRouter:
    """`/NAME`, `/api/NAME` and `/api/NAME.csv` for each question.

    `before_pages` is a dependency of each question's page.
    """
    router = APIRouter()
    add_page = partial(router.add_api_route, methods=["GET", "HEAD"], include_in_schema=False)
    for question in map(Question, QUESTIONS):
        add_page(
            f"/{question.name}",
            _endpoint(question, "page", answerer.as_page),
            dependencies=[before_pages],
        )
        _add_api(router, question, "json", answerer.as_json)
        _add_api(router, question, "csv", answerer.as_csv)
    add_page("/text", answerer.text)
    return router


class Answerer:
    """Answers questions from the corpus as it is now, one at a time so that memory is bounded."""

    def __init__(self, folder: Path, page: Page, target: Target) -> None:
        self._folder, self._page, self._target = folder, page, target
        self._line, self._turn = BoundedSemaphore(MAX_WAITING), Lock()

    def as_json(self, form: Form) -> Response:
        """The object that the command gives with `--json`."""
        with _refusing(), self._reply(form, form.values()) as reply:
            return Response(orjson.dumps(reply.as_json()), media_type="application/json")

    def as_csv(self, form: Form) -> Response:
        """The rows that the command gives with `--csv` or `--excel`, after a BOM."""
        file = io.TextIOWrapper(body := io.BytesIO(), "utf-8", "replace", newline="")
        with _refusing():
            values, excel = form.values(), _EXCEL.read("excel", form.query.get("excel") or "no")
            limit = form.question.limit(values, "csv")
            with self._reply(form, values | {"limit": limit or MAX_DOWNLOAD}) as reply:
                if not limit and reply.cut().total > MAX_DOWNLOAD:
                    raise QueryError(_TOO_MANY, most=MAX_DOWNLOAD)
                file.write("" if excel else "\ufeff")
                write_csv(file, reply.answer.table(), excel)
        file.flush()
        saved_as = {"Content-Disposition": f'attachment; filename="{form.question.name}.csv"'}
        return Response(body.getvalue(), 200, saved_as, "text/csv")

    def as_page(self, form: Form) -> Response:
        """The form, with the answer or with what is wrong in it."""
        context = {"form": form, "questions": QUESTIONS, "address": address, "reply": None}
        try:
            with self._reply(form, form.values()) as reply:
                return self._page("questions.html", context | self._shown(form, reply), 200)
        except QuestionError as error:
            problem = None if isinstance(error, Incomplete) else error
            return self._page("questions.html", context | {"problem": problem}, 200)

    def text(self, url: str, at: int = -1, match: str = "") -> Response:
        """A document's stored text. `match` is marked if it still stands at that place."""
        with self.corpus() as corpus:
            if url not in corpus:
                raise HTTPException(404)
            document = corpus[url]
        is_there = at >= 0 and document.text.replace("\n", " ").startswith(match, at)
        start, end = (at, at + len(match)) if is_there else (0, 0)
        parts = document.text[:start], document.text[start:end], document.text[end:]
        context = {"document": document, "parts": parts, "has_moved": at >= 0 and not is_there}
        return self._page("questions-text.html", context | {"target": self._target}, 200)

    def _shown(self, form: Form, reply: Reply) -> dict[str, object]:
        def paragraph(line: Row) -> tuple[str, str]:
            text = line["title"] if line["in_title"] else reply.corpus.text(line["url"])
            start, end = line["position"], line["position"] + len(line["match"])
            before, after = text[max(0, start - MAX_PARAGRAPH) : start], text[end:][:MAX_PARAGRAPH]
            return before.rpartition("\n")[2], after.partition("\n")[0]

        has_fronts = bool(reply.answer.made_with.get("fronts_left_out"))
        return {
            "reply": reply,
            "problem": None,
            "href": partial(
                form.url, where=reply.corpus.selection.query, without_fronts=has_fronts
            ),
            "paragraph": paragraph,
            "target": self._target,
            "most_rows": MAX_DOWNLOAD,
        }

    @contextmanager
    def _reply(self, form: Form, values: Mapping[str, Any]) -> Iterator[Reply]:
        with self.corpus() as corpus, form.question.ask(corpus, values, form.output) as reply:
            yield reply

    @contextmanager
    def corpus(self) -> Iterator[Corpus]:
        """The corpus, once it is this request's turn."""
        if not self._line.acquire(blocking=False):
            raise HTTPException(429, "too many questions are waiting; ask again in a moment")
        try:
            with self._turn, Corpus.open_lazily(self._folder) as corpus:
                yield corpus
        except OSError as error:
            raise KeywdError(str(error)) from error
        finally:
            self._line.release()


def _add_api(
    router: APIRouter, question: Question, output: Output, respond: Callable[[Form], Response]
) -> None:
    parameters = Form(question, output).described({"excel": _EXCEL} if output == "csv" else {})
    router.add_api_route(
        f"/api/{question.name}" + ".csv" * (output == "csv"),
        _endpoint(question, output, respond),
        name=question.name,
        description=question.summary,
        responses=_REFUSALS,
        openapi_extra={"parameters": parameters},
    )


def _endpoint(
    question: Question, output: Output, respond: Callable[[Form], Response]
) -> Callable[[Request], Response]:
    def endpoint(request: Request) -> Response:
        return respond(Form(question, output, request.query_params))

    return endpoint


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except QuestionError as error:
        raise HTTPException(422, str(error)) from None
