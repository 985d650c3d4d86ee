"""What a browser gets: the search page, its help, and the report."""

import mimetypes
import re
from collections.abc import Mapping
from functools import partial
from html import escape
from pathlib import Path
from urllib.parse import urlencode

from babel import Locale
from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.responses import HTMLResponse, Response

from keywd_scrapy.corpus.folder import OVERVIEW, REPORT
from keywd_scrapy.corpus.query import QueryError, parse
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.rendering import LANGUAGES, Renderer, choose_language, is_web
from keywd_scrapy.report.paths import document_path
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
from keywd_scrapy.server.digest import Digests
from keywd_scrapy.server.draft import Drafts
from keywd_scrapy.server.live import LiveIndex
from keywd_scrapy.server.questions import Answerer, question_routes
from keywd_scrapy.server.topics import with_labels

_STATIC = ("style.css", "search.css", "search.js", "questions.css", "draft.css")
_DEMO_DOMAIN = ".keywd.example"
_NAVIGATION = re.compile(rb"<nav\b[^>]*>")
_REPORT_FILE = re.compile(r"[\w-]{1,100}\.(html|css|js|csv|dot)", re.ASCII)


class HtmlPages:
    """The pages of one server. `language` is a value of KEYWD_REPORT_LANGUAGE."""

    def __init__(self, live: LiveIndex, folder: Path | None, language: str) -> None:
        self._live, self._folder, self._language = live, folder, language
        self._renderers = {code: Renderer(code) for code in LANGUAGES}
        self._renderer()  # a wrong setting is told now, and not with the first request

    def routes(self) -> APIRouter:
        """The routes, which are no part of the API's description."""
        router = APIRouter(include_in_schema=False)
        add = partial(router.add_api_route, methods=["GET", "HEAD"])
        add("/", self._search, dependencies=[Depends(self._name_topics)])
        add("/help", self._help)
        add("/static/{name}", self._static)
        add(f"/{OVERVIEW}", self._overview)
        add(f"/{REPORT}/{{name}}", self._report)
        return router

    def question_routes(self) -> APIRouter:
        """The pages and API routes of `trends`, `compare` and the like. OpenSearch has none."""
        if self._folder is None:
            return APIRouter()
        answerer = Answerer(self._folder, self._page, self._target)
        router = question_routes(answerer, Depends(self._name_topics))
        router.include_router(Digests(answerer.corpus, self._page, self._renderer).routes())
        return router

    def draft_routes(self) -> APIRouter:
        """The page and the API route for a draft. OpenSearch has neither."""
        if self._folder is None:
            return APIRouter()
        return Drafts(self._folder, self._page, self._target).routes()

    def refusal(self, status: int, reason: str) -> Response:
        """A page that says why there is nothing else to show."""
        return self._page("search-refusal.html", {"status": status, "reason": reason}, status)

    async def _name_topics(self, request: Request) -> None:
        """Lead on to an address that still means the same topics after the next run."""
        if self._live.pages and (
            query := with_labels(request.query_params, self._live.edition().topics)
        ):
            raise HTTPException(307, headers={"Location": f"{request.url.path}?{query}"})

    def _search(
        self, chosen: Chosen, q: QueryText = "", page: PageNumber = 1, rank: Rank = "bm25"
    ) -> Response:
        if not self._live.pages:
            return self._page("search-refusal.html", {"reason": ""})
        edition, answer, problem = self._live.edition(), None, None
        try:
            answer = edition.search(q, rank, page, chosen) if q.strip() or chosen else None
        except QueryError as error:
            problem = error
        last_page = min(-(-answer.total // PAGE_SIZE), MAX_PAGE) if answer else 0
        if page > last_page > 0:
            page, answer = last_page, edition.search(q, rank, last_page, chosen)
        form = {"q": q, **dict.fromkeys(FACETS, ""), **dict(chosen), "rank": rank}
        context = {
            "form": form,
            "answer": answer,
            "problem": problem,
            "facts": edition.backend.facts,
            "page": page,
            "first": (page - 1) * PAGE_SIZE + 1,
            "last_page": last_page,
            "link": lambda **changes: _link(form | changes),
            "in_any_language": lambda text: str(parse(text).without("lang")),
            "pieces": pieces,
            "report_page": self._report_page,
            "target": self._target,
            "ranks": RANKS,
        }
        return self._page("search.html", context, 422 if problem else 200)

    def _help(self) -> Response:
        edition = self._live.edition() if self._live.pages else None
        context = {
            "facts": edition and edition.backend.facts,
            "examples": edition.examples() if edition else {},
            "link": lambda **form: _link(form),
        }
        return self._page("search-help.html", context)

    def _static(self, name: str) -> Response:
        if name not in _STATIC:
            raise HTTPException(404)
        return Response(self._renderer().render(name), media_type=mimetypes.guess_type(name)[0])

    def _overview(self) -> Response:
        return self._file(OVERVIEW)

    def _report(self, name: str) -> Response:
        if not _REPORT_FILE.fullmatch(name):
            raise HTTPException(404)
        return self._file(f"{REPORT}/{name}")

    def _file(self, name: str) -> Response:
        if not (path := self._in_report(name)):
            raise HTTPException(404)
        # Read at once, since a new report may replace the file while it is being sent.
        body = path.read_bytes()
        if name.endswith(".html"):
            way_back = f'<a href="/">{escape(self._renderer().say("Search"))}</a>'
            body = _NAVIGATION.sub(lambda nav: nav[0] + way_back.encode(), body, count=1)
        return Response(body, media_type=mimetypes.guess_type(name)[0] or "text/plain")

    def _in_report(self, name: str) -> Path | None:
        if self._folder is None:
            return None
        path = self._folder.resolve() / name
        return path if path.is_file() and path.resolve() == path else None

    def _report_page(self, url: str) -> str | None:
        name = document_path(url)
        return f"/{name}" if self._in_report(name) else None

    def _target(self, url: str) -> str | None:
        """Where a hit leads: to the page itself if a browser can reach it."""
        is_reachable = is_web(url) and not site_of(url).endswith(_DEMO_DOMAIN)
        return url if is_reachable else self._report_page(url)

    def _page(self, template: str, context: Mapping[str, object], status: int = 200) -> Response:
        renderer = self._renderer()
        html = renderer.render(
            template,
            stylesheet="/static/style.css",
            home="/",
            report=f"/{OVERVIEW}" if self._in_report(OVERVIEW) else None,
            has_questions=self._folder is not None,
            name_of_language=partial(_name_of_language, renderer.language),
            max_length=MAX_QUERY_LENGTH,
            **context,
        )
        return HTMLResponse(html, status)

    def _renderer(self) -> Renderer:
        languages = self._live.edition().backend.facts.languages if self._live.pages else {}
        return self._renderers[choose_language(self._language, next(iter(languages), "und"))]


def _name_of_language(reader: str, code: str) -> str:
    return str(Locale(reader).languages.get(code, code))


def _link(form: Mapping[str, object]) -> str:
    return "/?" + urlencode({name: value for name, value in form.items() if value})
