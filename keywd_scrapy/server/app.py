"""The ASGI application, and how it refuses."""

import logging
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException

from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.server.api import api_routes
from keywd_scrapy.server.live import LiveIndex
from keywd_scrapy.server.pages import HtmlPages

_UNAVAILABLE = "the search is not available at the moment; the server's log says why"

logger = logging.getLogger(__name__)


def make_app(live: LiveIndex, pages: HtmlPages) -> FastAPI:
    """The API and the pages. A refusal is JSON under `/api/`, and a page elsewhere."""
    # FastAPI's own documentation pages would load their scripts from another host.
    app = FastAPI(title="keywd", version=version("keywd"), docs_url=None, redoc_url=None)
    app.include_router(api_routes(live))
    app.include_router(pages.routes())
    app.include_router(pages.question_routes())
    app.include_router(pages.draft_routes())

    def refuse(request: Request, error: Exception) -> Response:
        status, reason = _explain(error)
        if isinstance(error, HTTPException) and status == 307:
            return Response(None, status, error.headers)
        if status == 503 and live.pages:
            # A back end's failure may name the address of OpenSearch, which visitors needn't know.
            logger.warning("%s", reason)
            reason = _UNAVAILABLE
        if request.url.path.startswith("/api/"):
            return JSONResponse({"detail": reason}, status)
        return pages.refusal(status, reason)

    for kind in (HTTPException, RequestValidationError, KeywdError):
        app.add_exception_handler(kind, refuse)
    return app


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        return 422, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
    return 422 if isinstance(error, UsageError) else 503, str(error)
