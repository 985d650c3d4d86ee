"""The ASGI application, and how it refuses."""

import logging
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException

from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.server.api import api_routes
from keywd_scrapy.server.digest import digest_routes
from keywd_scrapy.server.draft import draft_routes
from keywd_scrapy.server.pages import file_routes, search_routes
from keywd_scrapy.server.questions import question_routes
from keywd_scrapy.server.service import Service

_UNAVAILABLE = "the search is not available at the moment; the server's log says why"

logger = logging.getLogger(__name__)


def make_app(service: Service) -> FastAPI:
    """The API and the pages. A refusal is JSON under `/api/`, and a page elsewhere."""
    # FastAPI's own documentation pages would load their scripts from another host.
    app = FastAPI(title="keywd", version=version("keywd"), docs_url=None, redoc_url=None)
    routers = [api_routes(service.live), search_routes(service), file_routes(service)]
    if service.folder:
        routers += [
            question_routes(service),
            digest_routes(service),
            draft_routes(service, service.folder),
        ]
    for router in routers:
        app.include_router(router)

    def refuse(request: Request, error: Exception) -> Response:
        status, reason = _explain(error)
        if isinstance(error, HTTPException) and status == 307:
            return Response(None, status, error.headers)
        if status == 503 and service.live.pages:
            # A back end's failure may name the address of OpenSearch, which visitors needn't know.
            logger.warning("%s", reason)
            reason = _UNAVAILABLE
        if request.url.path.startswith("/api/"):
            return JSONResponse({"detail": reason}, status)
        return service.page("search-refusal.html", status, status=status, reason=reason)

    for kind in (HTTPException, RequestValidationError, KeywdError):
        app.add_exception_handler(kind, refuse)
    return app


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        return 422, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
    return 422 if isinstance(error, UsageError | QuestionError) else 503, str(error)
