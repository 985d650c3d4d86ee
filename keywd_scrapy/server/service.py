"""What all routes of a server share: the index, the corpus folder and the templates."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import BoundedSemaphore, Lock
from typing import Any, TypeVar

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse, Response

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.folder import OVERVIEW
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.rendering import LANGUAGES, Renderer, choose_language, is_web
from keywd_scrapy.report.paths import document_path
from keywd_scrapy.search.answer import Refusal
from keywd_scrapy.server.live import LiveIndex

MAX_WAITING = 8

REFUSALS: dict[int | str, dict[str, Any]] = {
    422: {"model": Refusal, "description": "A parameter cannot be read, or selects no page"},
    429: {"model": Refusal, "description": "Too many requests are waiting"},
    503: {"model": Refusal, "description": "There is no corpus"},
}
"""For the API's description."""

_DEMO_DOMAIN = ".keywd.example"
_Route = TypeVar("_Route", bound=Callable[..., Response])


class Turns:
    """Lets requests in one at a time, so that memory is bounded. Past `MAX_WAITING` it refuses."""

    def __init__(self) -> None:
        self._line, self._turn = BoundedSemaphore(MAX_WAITING), Lock()

    @contextmanager
    def take(self) -> Iterator[None]:
        """Wait for this request's turn."""
        if not self._line.acquire(blocking=False):
            raise HTTPException(429, "too many requests are waiting; ask again in a moment")
        try:
            with self._turn:
                yield
        except OSError as error:
            raise KeywdError(str(error)) from error
        finally:
            self._line.release()


class Service:
    """One server. OpenSearch has no `folder`. `language` is a value of KEYWD_REPORT_LANGUAGE."""

    def __init__(self, live: LiveIndex, folder: Path | None, language: str) -> None:
        self.live, self.folder, self._language = live, folder, language
        self._renderers, self._turns = {code: Renderer(code) for code in LANGUAGES}, Turns()
        self.renderer()  # a wrong setting is told now, and not with the first request

    def renderer(self) -> Renderer:
        """The templates in the language that is set, or else in the corpus's."""
        return self._renderers[choose_language(self._language, self.live.lang)]

    def page(self, template: str, status: int = 200, /, **context: object) -> Response:
        """A filled-in template."""
        html = self.renderer().render(
            template,
            report=f"/{OVERVIEW}" if self.report_file(OVERVIEW) else None,
            has_questions=self.folder is not None,
            target=self.target,
            **context,
        )
        return HTMLResponse(html, status)

    @contextmanager
    def corpus(self) -> Iterator[Corpus]:
        """The corpus as it is now, once it is this request's turn."""
        assert self.folder
        with self._turns.take(), Corpus.open_lazily(self.folder) as corpus:
            yield corpus

    def report_file(self, name: str) -> Path | None:
        """A file in the corpus folder, if it is there and no symbolic link."""
        path = self.folder and self.folder.resolve() / name
        return path if path and path.is_file() and path.resolve() == path else None

    def report_page(self, url: str) -> str | None:
        """The address of a document's page in the report, if it has one."""
        return f"/{name}" if self.report_file(name := document_path(url)) else None

    def target(self, url: str) -> str | None:
        """Where a link to a document leads: to the page itself if a browser can reach it."""
        is_reachable = is_web(url) and not site_of(url).endswith(_DEMO_DOMAIN)
        return url if is_reachable else self.report_page(url)


def page_route(router: APIRouter, path: str, **options: Any) -> Callable[[_Route], _Route]:
    """The decorator of a route for browsers, which is no part of the API's description."""
    return router.api_route(path, methods=["GET", "HEAD"], include_in_schema=False, **options)
