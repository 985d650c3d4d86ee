"""The JSON API. Its OpenAPI description is made from these signatures and docstrings."""

from dataclasses import dataclass
from typing import Annotated, Literal

import orjson
from fastapi import APIRouter, Depends, Query, Response
from fastapi.concurrency import run_in_threadpool

from keywd_scrapy.search.answer import FACETS, MAX_PAGE, MAX_QUERY_LENGTH, Answer, Choices, Rank
from keywd_scrapy.server.live import LiveIndex
from keywd_scrapy.server.service import REFUSALS

QueryText = Annotated[
    str,
    Query(
        max_length=MAX_QUERY_LENGTH,
        description='Words, "phrases", -exclusions, OR, AND, NOT, and filters such as `site:`',
    ),
]
PageNumber = Annotated[int, Query(ge=1, le=MAX_PAGE)]
_Choice = Annotated[
    str, Query(max_length=MAX_QUERY_LENGTH, description="Keeps the hits with this facet value")
]


async def _choices(
    site: _Choice = "",
    lang: _Choice = "",
    section: _Choice = "",
    topic: _Choice = "",
    year: _Choice = "",
) -> Choices:
    values = (site, lang.lower(), section, topic, year)
    return tuple((name, v.strip()) for name, v in zip(FACETS, values, strict=True) if v.strip())


Chosen = Annotated[Choices, Depends(_choices)]


@dataclass(frozen=True)
class Suggestions:
    """Whole queries, the likeliest first."""

    suggestions: list[str]


@dataclass(frozen=True)
class Health:
    """The server is up. `pages` is the number of pages that it searches."""

    status: Literal["ok", "no corpus"]
    pages: int


def api_routes(live: LiveIndex) -> APIRouter:
    """`/api/search`, `/api/suggest` and `/health`."""
    router = APIRouter()

    @router.get("/api/search", response_model=Answer, responses=REFUSALS)
    async def search(
        q: QueryText, chosen: Chosen, page: PageNumber = 1, rank: Rank = "bm25"
    ) -> Response:
        """Ten hits a page, best first, then by URL."""
        answer = await run_in_threadpool(live.edition().search, q, rank, page, chosen)
        # FastAPI would check the answer against its model, which takes longer than writing it.
        return Response(orjson.dumps(answer), media_type="application/json")

    @router.get("/api/suggest", responses=REFUSALS)
    def suggest(q: QueryText, chosen: Chosen) -> Suggestions:
        """Ways to go on with a half-typed query."""
        return Suggestions(live.edition().suggest(q, chosen))

    @router.head("/health", include_in_schema=False)
    @router.get("/health")
    async def health() -> Health:
        """Answers as long as the server runs, with or without a corpus."""
        return Health("ok", live.pages) if live.pages else Health("no corpus", 0)

    return router
