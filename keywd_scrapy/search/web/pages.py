"""What a browser gets: the search page, its help, and the report."""

import mimetypes
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse, Response

from keywd_scrapy.corpus.folder import OVERVIEW, REPORT
from keywd_scrapy.rendering import LANGUAGES, Renderer, choose_language, is_web
from keywd_scrapy.report.paths import document_path
from keywd_scrapy.search.answer import pieces
from keywd_scrapy.search.limits import MAX_PAGE, MAX_QUERY_LENGTH, PAGE_SIZE, RANKS, Rank
from keywd_scrapy.search.web.api import PageNumber, QueryText
from keywd_scrapy.search.web.live import Live
from keywd_scrapy.text.urls import site_of

_STATIC = ("style.css", "search.css", "search.js")
_DEMO_DOMAIN = ".keywd.example"
_REPORT_FILE = re.compile(r"[\w-]{1,100}\.(html|css|js|csv|dot)", re.ASCII)


class Pages:
    """The pages of one server. `language` is a value of KEYWD_REPORT_LANGUAGE."""

    def __init__(self, live: Live, folder: Path | None, language: str) -> None:
        self._live, self._folder, self._language = live, folder, language
        self._renderers = {code: Renderer(code) for code in LANGUAGES}
        self._renderer()  # a wrong setting is told now, and not with the first request

    def routes(self) -> APIRouter:
        """The routes, which are no part of the API's description."""
        router = APIRouter(include_in_schema=False)
        add = partial(router.add_api_route, methods=["GET", "HEAD"])
        add("/", self._search)
        add("/help", self._help)
        add("/static/{name}", self._static)
        add(f"/{OVERVIEW}", self._overview)
        add(f"/{REPORT}/{{name}}", self._report)
        return router

    def refusal(self, status: int, reason: str) -> Response:
        """A page that says why there is nothing else to show."""
        return self._page("search-refusal.html", {"reason": reason}, status)

    def _search(
        self,
        q: QueryText = "",
        page: PageNumber = 1,
        rank: Rank = "bm25",
        site: str = "",
        lang: str = "",
    ) -> Response:
        if not self._live.pages:
            return self._page("search-refusal.html", {"reason": ""})
        edition = self._live.edition()
        form = {"q": q, "site": site, "lang": lang, "rank": rank}
        filters = [f"{name}:{form[name]}" for name in ("site", "lang") if form[name].strip()]
        query = " ".join([*filters, q]).strip()
        answer = edition.search(query, rank, page) if query else None
        context = {
            "form": form,
            "answer": answer,
            "facts": edition.backend.facts,
            "page": page,
            "first": (page - 1) * PAGE_SIZE + 1,
            "last_page": min(-(-answer.total // PAGE_SIZE), MAX_PAGE) if answer else 0,
            "link": lambda **changes: _link(form | changes),
            "pieces": pieces,
            "report_page": self._report_page,
            "target": self._target,
            "ranks": RANKS,
        }
        return self._page("search.html", context)

    def _help(self) -> Response:
        facts = self._live.edition().backend.facts if self._live.pages else None
        return self._page("search-help.html", {"facts": facts})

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
        return Response(path.read_bytes(), media_type=mimetypes.guess_type(name)[0] or "text/plain")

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
        html = self._renderer().render(
            template,
            stylesheet="/static/style.css",
            home="/",
            report=f"/{OVERVIEW}" if self._in_report(OVERVIEW) else None,
            max_length=MAX_QUERY_LENGTH,
            **context,
        )
        return HTMLResponse(html, status)

    def _renderer(self) -> Renderer:
        languages = self._live.edition().backend.facts.languages if self._live.pages else {}
        return self._renderers[choose_language(self._language, next(iter(languages), "und"))]


def _link(form: Mapping[str, object]) -> str:
    return "/?" + urlencode({name: value for name, value in form.items() if value})
