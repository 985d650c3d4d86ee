"""The JSON API. Its OpenAPI description is made from these signatures and docstrings."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool

from keywd_scrapy.search.answer import Answer, Refusal
from keywd_scrapy.search.limits import MAX_PAGE, MAX_QUERY_LENGTH, Rank
from keywd_scrapy.search.web.live import Live

QueryText = Annotated[
    str,
    Query(
        max_length=MAX_QUERY_LENGTH,
        description='Words, "phrases", -exclusions, `site:` and `lang:`',
    ),
]
PageNumber = Annotated[int, Query(ge=1, le=MAX_PAGE)]


@dataclass(frozen=True)
class Suggestions:
    """Whole queries, the likeliest first."""

    suggestions: list[str]


@dataclass(frozen=True)
class Health:
    """The server is up. `pages` is the number of pages that it searches."""

    status: Literal["ok", "no corpus"]
    pages: int


def api_routes(live: Live) -> APIRouter:
    """`/api/search`, `/api/suggest` and `/health`."""
    router = APIRouter()
    refusals: dict[int | str, dict[str, object]] = {
        422: {"model": Refusal, "description": "A parameter is missing or past its limit"},
        503: {"model": Refusal, "description": "There is no corpus to search"},
    }

    @router.get("/api/search", responses=refusals)
    async def search(q: QueryText, page: PageNumber = 1, rank: Rank = "bm25") -> Answer:
        """Ten hits a page, best first, then by URL."""
        # For a plain `def`, FastAPI would go to a thread a second time, to check the answer.
        return await run_in_threadpool(live.edition().search, q, rank, page)

    @router.get("/api/suggest", responses=refusals)
    def suggest(q: QueryText) -> Suggestions:
        """Ways to go on with a half-typed query."""
        return Suggestions(live.edition().suggest(q))

    @router.head("/health", include_in_schema=False)
    @router.get("/health")
    async def health() -> Health:
        """Answers as long as the server runs, with or without a corpus."""
        return Health("ok", live.pages) if live.pages else Health("no corpus", 0)

    return router
