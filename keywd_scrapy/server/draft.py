"""The page and the route that propose tags, keywords and links for a draft. Nothing is stored."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import BoundedSemaphore, Lock
from typing import Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel, Field, ValidationError

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.options import MAX_KEYWORDS
from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.corpus.writer import open_store
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.extractors.texts import texts_of
from keywd_scrapy.questions.gaps import Gaps, gaps
from keywd_scrapy.search.answer import Refusal
from keywd_scrapy.server.questions import MAX_WAITING, Page, Target
from keywd_scrapy.tagging.proposals import Advice, Adviser
from keywd_scrapy.tagging.tagset import own_list

MAX_DRAFT_LENGTH, MAX_TITLE_LENGTH = 100_000, 1000
MAX_BODY_BYTES = 13 * MAX_DRAFT_LENGTH  # an emoji is twelve bytes in a form or in JSON

_FORM = "application/x-www-form-urlencoded"
_TOO_LONG = f"a draft has at most {MAX_DRAFT_LENGTH:,} characters"
_NOT_KEPT = {"Cache-Control": "no-store"}


class Draft(BaseModel):
    """A text that is not published yet."""

    text: str = Field(max_length=MAX_DRAFT_LENGTH, description="Plain text, a paragraph a line")
    title: str = Field(default="", max_length=MAX_TITLE_LENGTH)
    limit: int | None = Field(
        default=None,
        ge=1,
        le=MAX_KEYWORDS,
        description="So many tags, and not only the likely ones",
    )
    new: bool = Field(default=False, description="Also tags that res/tags.txt lacks")


@dataclass(frozen=True)
class _Learned:
    adviser: Adviser
    made_from: tuple[str, str]


class Drafts:
    """Answers one draft at a time, by the corpus as it is now."""

    def __init__(self, folder: Path, page: Page, target: Target) -> None:
        self._folder, self._page, self._target = folder, page, target
        self._line, self._turn = BoundedSemaphore(MAX_WAITING), Lock()
        self._learned: _Learned | None = None

    def routes(self) -> APIRouter:
        """`/draft` and `/api/draft`."""
        router = APIRouter()
        router.add_api_route("/draft", self._form, methods=["GET", "HEAD"], include_in_schema=False)
        router.add_api_route("/draft", self._as_page, methods=["POST"], include_in_schema=False)
        kinds = {
            kind: {"schema": Draft.model_json_schema()} for kind in ("application/json", _FORM)
        }
        kinds["text/plain"] = {"schema": {"type": "string"}}
        router.add_api_route(
            "/api/draft",
            self._as_json,
            methods=["POST"],
            name="draft",
            responses={status: {"model": Refusal} for status in (413, 422, 429, 503)},
            openapi_extra={"requestBody": {"required": True, "content": kinds}},
        )
        return router

    def _form(self) -> Response:
        return self._shown(Draft(text=""), None, None)

    async def _as_page(self, request: Request) -> Response:
        draft = await _draft_in(request)
        adviser, advice = await run_in_threadpool(self._advised, draft)
        lacks = await run_in_threadpool(self._gaps, draft)
        return await run_in_threadpool(self._shown, draft, adviser, advice, lacks)

    async def _as_json(self, request: Request) -> Response:
        """The site's `tags` for a draft, its `keywords`, and `related` articles to link to."""
        adviser, advice = await run_in_threadpool(self._advised, await _draft_in(request))
        answer = {
            "tags": [proposal.as_json() for proposal in advice.tags],
            "keywords": [keyword._asdict() for keyword in advice.keywords],
            "related": [article._asdict() for article in advice.related],
            "knows_tags": adviser.knows_tags,
            "trust": adviser.trust._asdict(),
        }
        return JSONResponse(answer, headers=_NOT_KEPT)

    def _shown(
        self,
        draft: Draft,
        adviser: Adviser | None,
        advice: Advice | None,
        lacks: Gaps | None = None,
    ) -> Response:
        context = {"draft": draft, "adviser": adviser, "advice": advice, "target": self._target}
        bounds = {"max_text": MAX_DRAFT_LENGTH, "max_title": MAX_TITLE_LENGTH}
        response = self._page("draft.html", context | bounds | {"gaps": lacks}, 200)
        response.headers.update(_NOT_KEPT)
        return response

    def _advised(self, draft: Draft) -> tuple[Adviser, Advice]:
        if not self._line.acquire(blocking=False):
            raise HTTPException(429, "too many drafts are waiting; ask again in a moment")
        try:
            with self._turn:
                adviser, texts = self._adviser(), texts_of([draft.text], draft.title)
                return adviser, next(adviser.for_drafts(texts, draft.limit, draft.new))
        except OSError as error:
            raise KeywdError(str(error)) from error
        finally:
            self._line.release()

    def _gaps(self, draft: Draft) -> Gaps | None:
        """None for a draft without words."""
        with self._turn, Corpus.open_lazily(self._folder) as corpus, suppress(QuestionError):
            return gaps(corpus, next(iter(texts_of([draft.text], draft.title))))
        return None

    def _adviser(self) -> Adviser:
        store = open_store(self._folder)
        try:
            made_from = store.get("revision"), own_list()
            if not self._learned or self._learned.made_from != made_from:
                self._learned = _Learned(Adviser(Corpus(store)), made_from)
            return self._learned.adviser
        finally:
            store.close()


async def _draft_in(request: Request) -> Draft:
    """From JSON, a form or plain text. Raises `HTTPException`."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(413, _TOO_LONG)
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        return _parsed(body.decode("utf-8-sig"), kind)
    except UnicodeDecodeError:
        raise HTTPException(422, "a draft must be in UTF-8") from None
    except ValidationError as error:
        fault = error.errors()[0]
        if (fault["loc"], fault["type"]) == (("text",), "string_too_long"):
            raise HTTPException(413, _TOO_LONG) from None
        raise HTTPException(422, ": ".join([*map(str, fault["loc"]), fault["msg"]])) from None


def _parsed(body: str, kind: str) -> Draft:
    if kind == "text/plain":
        return Draft(text=body)
    if kind != _FORM or body.lstrip().startswith("{"):  # curl calls any body a form
        return Draft.model_validate_json(body)
    fields: dict[str, Any] = dict(parse_qsl(body, keep_blank_values=True, errors="strict"))
    return Draft.model_validate({name: v.replace("\r\n", "\n") for name, v in fields.items()})
