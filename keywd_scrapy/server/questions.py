"""Each declared question over HTTP: as JSON, as CSV and as a page. And the texts that they cite."""

import io
from collections.abc import Callable
from functools import partial

import orjson
from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import Response

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.query import QueryError, QuestionError
from keywd_scrapy.questions import QUESTIONS
from keywd_scrapy.questions.cells import write_csv
from keywd_scrapy.questions.model import Incomplete, Output, Question
from keywd_scrapy.questions.options import Switch
from keywd_scrapy.questions.view import Row
from keywd_scrapy.server.forms import MAX_DOWNLOAD, Form, address
from keywd_scrapy.server.service import REFUSALS, Service, page_route
from keywd_scrapy.server.topics import naming_topics

MAX_PARAGRAPH = 1500
"""The characters of a line's paragraph on either side of its match."""

_ENDINGS: dict[Output, str] = {"json": "", "csv": ".csv"}
_EXCEL = Switch("", "For a German Excel: semicolons and decimal commas")
_TOO_MANY = "a download has at most {most} rows; select fewer pages, or use the command"


def question_routes(service: Service) -> APIRouter:
    """`/NAME`, `/api/NAME` and `/api/NAME.csv` for each question, and `/text`."""
    router = APIRouter()
    for question in map(Question, QUESTIONS):
        add_page = page_route(
            router, f"/{question.name}", dependencies=[naming_topics(service.live.topics)]
        )
        add_page(_endpoint(service, question, "page"))
        for output, ending in _ENDINGS.items():
            parameters = Form(question, output).described({"excel": _EXCEL} if ending else {})
            router.add_api_route(
                f"/api/{question.name}{ending}",
                _endpoint(service, question, output),
                name=question.name,
                description=question.summary,
                responses=REFUSALS,
                openapi_extra={"parameters": parameters},
            )

    @page_route(router, "/text")
    def stored_text(url: str, at: int = -1, match: str = "") -> Response:
        """A document's stored text. `match` is marked if it still stands at that place."""
        with service.corpus() as corpus:
            if url not in corpus:
                raise HTTPException(404)
            document = corpus[url]
        is_there = at >= 0 and document.text.replace("\n", " ").startswith(match, at)
        start, end = (at, at + len(match)) if is_there else (0, 0)
        parts = document.text[:start], document.text[start:end], document.text[end:]
        has_moved = at >= 0 and not is_there
        return service.page(
            "questions-text.html", document=document, parts=parts, has_moved=has_moved
        )

    return router


def as_json(service: Service, form: Form) -> Response:
    """The object that the command gives with `--json`."""
    values = form.values()
    with service.corpus() as corpus, form.question.ask(corpus, values, "json") as reply:
        return Response(orjson.dumps(reply.as_json()), media_type="application/json")


def as_csv(service: Service, form: Form) -> Response:
    """The rows that the command gives with `--csv` or `--excel`, after a BOM."""
    values, excel = form.values(), _EXCEL.read("excel", form.query.get("excel") or "no")
    limit, file = form.question.limit(values, "csv"), io.StringIO(newline="")
    values["limit"] = limit or MAX_DOWNLOAD
    with service.corpus() as corpus, form.question.ask(corpus, values, "csv") as reply:
        if not limit and reply.cut().total > MAX_DOWNLOAD:
            raise QueryError(_TOO_MANY, most=MAX_DOWNLOAD)
        write_csv(file, reply.answer.table(), excel)
    body = file.getvalue().encode("utf-8" if excel else "utf-8-sig", "replace")
    saved_as = {"Content-Disposition": f'attachment; filename="{form.question.name}.csv"'}
    return Response(body, 200, saved_as, "text/csv")


def as_page(service: Service, form: Form) -> Response:
    """The form, with the answer or with what is wrong in it."""
    show = partial(service.page, "questions.html", form=form, questions=QUESTIONS, address=address)
    try:
        values = form.values()
        with service.corpus() as corpus, form.question.ask(corpus, values, "page") as reply:
            href, paragraph = partial(form.url, reply), partial(_paragraph, corpus)
            return show(
                reply=reply, problem=None, href=href, paragraph=paragraph, most_rows=MAX_DOWNLOAD
            )
    except QuestionError as error:
        return show(reply=None, problem=None if isinstance(error, Incomplete) else error)


def _endpoint(
    service: Service, question: Question, output: Output
) -> Callable[[Request], Response]:
    def endpoint(request: Request) -> Response:
        respond = {"page": as_page, "json": as_json, "csv": as_csv}[output]
        return respond(service, Form(question, output, request.query_params))

    return endpoint


def _paragraph(corpus: Corpus, line: Row) -> tuple[str, str]:
    """What stands before and after the match of a concordance line."""
    text = line["title"] if line["in_title"] else corpus.text(line["url"])
    start, end = line["position"], line["position"] + len(line["match"])
    before, after = text[max(0, start - MAX_PARAGRAPH) : start], text[end:][:MAX_PARAGRAPH]
    return before.rpartition("\n")[2], after.partition("\n")[0]
