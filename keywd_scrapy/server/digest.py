"""The digest as a page, as a feed and as JSON. None of them notes anything as told."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.responses import Response

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.errors import UsageError
from keywd_scrapy.questions.digest import digest
from keywd_scrapy.questions.digest.formats import as_atom, as_json
from keywd_scrapy.questions.digest.outline import MAX_ITEMS, Outline
from keywd_scrapy.rendering import Renderer
from keywd_scrapy.search.answer import MAX_QUERY_LENGTH, Refusal
from keywd_scrapy.server.questions import Page


def asked(
    since: Annotated[str, Query(max_length=50, description="A date, or such as 24h")] = "",
    mine: Annotated[str, Query(max_length=MAX_QUERY_LENGTH, description="Your own articles")] = "",
    where: Annotated[str, Query(max_length=MAX_QUERY_LENGTH, description="Only these")] = "",
) -> dict[str, str]:
    """The parameters of a request."""
    return {"since": since.strip(), "mine": mine.strip(), "where": where.strip()}


Asked = Annotated[dict[str, str], Depends(asked)]


class Digests:
    """`corpus` waits for its turn, and opens the corpus as it is now."""

    def __init__(
        self,
        corpus: Callable[[], AbstractContextManager[Corpus]],
        page: Page,
        renderer: Callable[[], Renderer],
    ) -> None:
        self._corpus, self._page, self._renderer = corpus, page, renderer

    def routes(self) -> APIRouter:
        """`/digest`, `/digest.atom` and `/api/digest`."""
        router = APIRouter()
        for path, endpoint in ("/digest", self._show), ("/digest.atom", self._feed):
            router.add_api_route(path, endpoint, methods=["GET", "HEAD"], include_in_schema=False)
        refusal = {"model": Refusal, "description": "A parameter cannot be read"}
        router.add_api_route("/api/digest", self._object, name="digest", responses={422: refusal})
        return router

    def _show(self, form: Asked, request: Request) -> Response:
        outline, problem = None, ""
        try:
            outline = self._outline(form)
        except QuestionError as error:
            problem = self._renderer().say(error.template, **error.values)
        context = {"form": form, "outline": outline, "problem": problem, "query": request.url.query}
        return self._page("digest-served.html", context, 200)

    def _feed(self, form: Asked) -> Response:
        return Response(as_atom(self._outline(form)), media_type="application/atom+xml")

    def _object(self, form: Asked) -> Response:
        """The object that `keywd digest --format json` gives."""
        try:
            return Response(as_json(self._outline(form)), media_type="application/json")
        except (QuestionError, UsageError) as error:
            raise HTTPException(422, str(error)) from None

    def _outline(self, form: dict[str, str]) -> Outline:
        with self._corpus() as corpus:
            selected = corpus.select(form["where"]) if form["where"] else corpus
            found = digest(selected, form["since"] or None, mine=form["mine"])
        return Outline(found, self._renderer(), MAX_ITEMS, time.time())
