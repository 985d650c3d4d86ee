"""What a browser gets: the search page, its help, and the report."""

import mimetypes
import re
from html import escape

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import Response

from keywd_scrapy.corpus.folder import OVERVIEW, REPORT
from keywd_scrapy.corpus.query import QueryError, parse
from keywd_scrapy.search.answer import (
    FACETS,
    MAX_PAGE,
    MAX_QUERY_LENGTH,
    PAGE_SIZE,
    RANKS,
    Rank,
    pieces,
)
from keywd_scrapy.server.api import Chosen, PageNumber, QueryText
from keywd_scrapy.server.forms import address
from keywd_scrapy.server.service import Service, page_route
from keywd_scrapy.server.topics import naming_topics

_STATIC = ("style.css", "search.css", "search.js", "questions.css", "draft.css")
_NAVIGATION = re.compile(rb"<nav\b[^>]*>")
_REPORT_FILE = re.compile(r"[\w-]{1,100}\.(html|css|js|csv|dot)", re.ASCII)


def search_routes(service: Service) -> APIRouter:
    """The search page and its help."""
    router, live = APIRouter(), service.live

    @page_route(router, "/", dependencies=[naming_topics(live.topics)])
    def search(
        chosen: Chosen, q: QueryText = "", page: PageNumber = 1, rank: Rank = "bm25"
    ) -> Response:
        if not live.pages:
            return service.page("search-refusal.html", reason="")
        edition, answer, problem = live.edition(), None, None
        try:
            answer = edition.search(q, rank, page, chosen) if q.strip() or chosen else None
        except QueryError as error:
            problem = error
        last_page = min(-(-answer.total // PAGE_SIZE), MAX_PAGE) if answer else 0
        if page > last_page > 0:
            page, answer = last_page, edition.search(q, rank, last_page, chosen)
        form = {"q": q, **dict.fromkeys(FACETS, ""), **dict(chosen), "rank": rank}
        return service.page(
            "search.html",
            422 if problem else 200,
            form=form,
            answer=answer,
            problem=problem,
            facts=edition.backend.facts,
            page=page,
            first=(page - 1) * PAGE_SIZE + 1,
            last_page=last_page,
            link=lambda **changes: address("/", form | changes),
            in_any_language=lambda text: str(parse(text).without("lang")),
            pieces=pieces,
            report_page=service.report_page,
            ranks=RANKS,
            max_length=MAX_QUERY_LENGTH,
        )

    @page_route(router, "/help")
    def help_page() -> Response:
        edition = live.edition() if live.pages else None
        facts, examples = (edition.backend.facts, edition.examples()) if edition else (None, {})
        return service.page("search-help.html", facts=facts, examples=examples, address=address)

    return router


def file_routes(service: Service) -> APIRouter:
    """The style sheets, the scripts and the report."""
    router = APIRouter()

    @page_route(router, "/static/{name}")
    def static(name: str) -> Response:
        if name not in _STATIC:
            raise HTTPException(404)
        return Response(service.renderer().render(name), media_type=mimetypes.guess_type(name)[0])

    @page_route(router, f"/{OVERVIEW}")
    @page_route(router, f"/{REPORT}/{{name}}")
    def report(request: Request) -> Response:
        name = request.path_params.get("name")
        is_named_well = not name or _REPORT_FILE.fullmatch(name)
        if not (
            path := is_named_well and service.report_file(f"{REPORT}/{name}" if name else OVERVIEW)
        ):
            raise HTTPException(404)
        # Read at once, since a new report may replace the file while it is being sent.
        body = path.read_bytes()
        if path.suffix == ".html":
            way_back = f'<a href="/">{escape(service.renderer().say("Search"))}</a>'
            body = _NAVIGATION.sub(lambda nav: nav[0] + way_back.encode(), body, count=1)
        return Response(body, media_type=mimetypes.guess_type(path)[0] or "text/plain")

    return router
