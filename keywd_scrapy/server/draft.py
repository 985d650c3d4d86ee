"""The page and the route that propose tags, keywords and links for a draft. Nothing is stored."""

from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel, Field, ValidationError

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.options import MAX_KEYWORDS
from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.corpus.writer import open_store
from keywd_scrapy.extractors.texts import Text, texts_of
from keywd_scrapy.questions.gaps import gaps
from keywd_scrapy.search.answer import Refusal
from keywd_scrapy.server.service import REFUSALS, Service, Turns, page_route
from keywd_scrapy.tagging.proposals import Adviser, DraftAdvice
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

    def as_text(self) -> Text:
        """Its clean title and text."""
        return next(iter(texts_of([self.text], self.title)))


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


Posted = Annotated[Draft, Depends(_draft_in)]


def draft_routes(service: Service, folder: Path) -> APIRouter:
    """`/draft` and `/api/draft`. Drafts take turns among themselves, and wait for no question."""
    router, turns, learned = APIRouter(), Turns(), dict[tuple[str, str], Adviser]()
    kinds = {kind: {"schema": Draft.model_json_schema()} for kind in ("application/json", _FORM)}
    kinds["text/plain"] = {"schema": {"type": "string"}}

    def advised(draft: Draft) -> tuple[Adviser, DraftAdvice]:
        with turns.take(), closing(open_store(folder)) as store:
            if (made_from := (store.get("revision"), own_list())) not in learned:
                learned.clear()
                learned[made_from] = Adviser(Corpus(store))
            adviser = learned[made_from]
            return adviser, next(adviser.for_drafts([draft.as_text()], draft.limit, draft.new))

    def shown(**context: object) -> Response:
        page = service.page(
            "draft.html", max_text=MAX_DRAFT_LENGTH, max_title=MAX_TITLE_LENGTH, **context
        )
        page.headers.update(_NOT_KEPT)
        return page

    @page_route(router, "/draft")
    def form() -> Response:
        return shown(draft=Draft(text=""), advice=None, gaps=None)

    @router.post("/draft", include_in_schema=False)
    def as_page(draft: Posted) -> Response:
        (adviser, advice), lacks = advised(draft), None
        with turns.take(), Corpus.open_lazily(folder) as corpus, suppress(QuestionError):
            lacks = gaps(corpus, draft.as_text())  # a draft without words has none
        return shown(draft=draft, adviser=adviser, advice=advice, gaps=lacks)

    @router.post(
        "/api/draft",
        name="draft",
        responses=REFUSALS | {413: {"model": Refusal}},
        openapi_extra={"requestBody": {"required": True, "content": kinds}},
    )
    def as_json(draft: Posted) -> Response:
        """The site's `tags` for a draft, its `keywords`, and `related` articles to link to."""
        adviser, advice = advised(draft)
        answer = {
            "tags": [proposal.as_json() for proposal in advice.tags],
            "keywords": [keyword._asdict() for keyword in advice.keywords],
            "related": [article._asdict() for article in advice.related],
            "knows_tags": adviser.knows_tags,
            "trust": adviser.trust._asdict(),
        }
        return JSONResponse(answer, headers=_NOT_KEPT)

    return router


def _parsed(body: str, kind: str) -> Draft:
    if kind == "text/plain":
        return Draft(text=body)
    if kind != _FORM or body.lstrip().startswith("{"):  # curl calls any body a form
        return Draft.model_validate_json(body)
    fields: dict[str, Any] = dict(parse_qsl(body, keep_blank_values=True, errors="strict"))
    return Draft.model_validate({name: v.replace("\r\n", "\n") for name, v in fields.items()})
