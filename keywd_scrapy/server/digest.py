"""The digest as a page, as a feed and as JSON. None of them notes anything as told."""

import time
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import Response

from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.questions.digest import digest
from keywd_scrapy.questions.digest.formats import as_atom, as_json
from keywd_scrapy.questions.digest.outline import MAX_ITEMS, Outline
from keywd_scrapy.search.answer import MAX_QUERY_LENGTH
from keywd_scrapy.server.service import REFUSALS, Service, page_route


def asked(
    since: Annotated[str, Query(max_length=50, description="A date, or such as 24h")] = "",
    mine: Annotated[str, Query(max_length=MAX_QUERY_LENGTH, description="Your own articles")] = "",
    where: Annotated[str, Query(max_length=MAX_QUERY_LENGTH, description="Only these")] = "",
) -> dict[str, str]:
    """The parameters of a request."""
    return {"since": since.strip(), "mine": mine.strip(), "where": where.strip()}


Asked = Annotated[dict[str, str], Depends(asked)]


def digest_routes(service: Service) -> APIRouter:
    """`/digest`, `/digest.atom` and `/api/digest`."""
    router = APIRouter()

    def outline_for(form: dict[str, str]) -> Outline:
        with service.corpus() as corpus:
            selected = corpus.select(form["where"]) if form["where"] else corpus
            found = digest(selected, form["since"] or None, mine=form["mine"])
        return Outline(found, service.renderer(), MAX_ITEMS, time.time())

    @page_route(router, "/digest")
    def as_page(form: Asked, request: Request) -> Response:
        show = partial(service.page, "digest-served.html", form=form, query=request.url.query)
        try:
            return show(outline=outline_for(form), problem=None)
        except QuestionError as error:
            return show(
                outline=None, problem=service.renderer().say(error.template, **error.values)
            )

    @page_route(router, "/digest.atom")
    def as_feed(form: Asked) -> Response:
        return Response(as_atom(outline_for(form)), media_type="application/atom+xml")

    @router.get("/api/digest", name="digest", responses=REFUSALS)
    def as_object(form: Asked) -> Response:
        """The object that `keywd digest --format json` gives."""
        return Response(as_json(outline_for(form)), media_type="application/json")

    return router
