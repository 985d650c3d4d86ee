"""From a request to its visit, by way of redirects."""

from typing import NamedTuple

from scrapy.http import Headers, Response

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.visit import PAGE_STATUSES, Outcome, Visit, visit_for_status
from keywd_scrapy.crawl import answers
from keywd_scrapy.crawl.frontier import Task
from keywd_scrapy.crawl.walk import Walk
from keywd_scrapy.crawl.walls import is_gate, is_outage
from keywd_scrapy.read import readers
from keywd_scrapy.read.readers.listings import may_be_listing
from keywd_scrapy.read.urls import normalise

MAX_DETOUR = 5
CHAIN, HOPS = "keywd_chain", "keywd_hops"
"""Keys in `Request.meta`: the `RedirectChain` once it is under way, and before that `Task.hops`."""


class RedirectChain(NamedTuple):
    """A task, and the URL that is being asked for on its behalf.

    An ordinary redirect ends the chain: its target joins the walk, and so is fetched once
    however many URLs lead there. A redirect in a circle or to a consent or login page is a detour.
    It is followed at once, since it may only set a cookie and come back.
    """

    task: Task
    url: str
    turns: int = 0

    def answer(self, response: Response, walk: Walk) -> "Visit | RedirectChain":
        """The visit that a response amounts to, or the next step of a detour."""
        result = self._answer(response, walk)
        status = 200 if response.status == 304 else response.status
        return result._replace(status=status) if isinstance(result, Visit) else result

    def refusal(self, headers: Headers, walk: Walk, body: bytes = b"") -> str:
        """Why a body with these headers is not read, if it is not. A seed may be a listing."""
        content_type = answers.header(headers, "Content-Type")
        is_named_pdf = not body and readers.is_pdf(content_type, answers.file_name(headers))
        if is_named_pdf or readers.is_pdf(content_type, self.url, body):
            return "" if walk.plan.config.pdf else reasons.PDF
        is_worth_a_look = self.task.depth == 0 and may_be_listing(content_type)
        return "" if is_worth_a_look or readers.is_html(content_type) else reasons.NOT_HTML

    def failure(self, error: BaseException, walk: Walk) -> Visit:
        """The visit that a failed download amounts to."""
        return self._unless_walled(answers.of_error(self.url, error), walk)

    def _answer(self, response: Response, walk: Walk) -> "Visit | RedirectChain":
        if answers.is_redirect(response):
            return self._redirect(response, walk)
        if response.status not in (*PAGE_STATUSES, 304):
            return self._unless_walled(visit_for_status(self.url, response.status), walk)
        if response.status != 304 and (
            reason := self.refusal(response.headers, walk, response.body)
        ):
            return self._unless_walled(Visit(self.url, Outcome.SKIPPED, reason), walk)
        etag, modified = (answers.header(response.headers, n) for n in ("ETag", "Last-Modified"))
        page = Visit(self.url, Outcome.PAGE, etag=etag or None, last_modified=modified or None)
        return self._unless_walled(page, walk)

    def _redirect(self, response: Response, walk: Walk) -> "Visit | RedirectChain":
        home = self.task.url
        target = normalise(answers.location(response) or "")
        if not target:
            return Visit(home, Outcome.SKIPPED, reasons.BAD_REDIRECT)
        temporary = response.status not in (301, 308)
        if (
            temporary
            and is_outage(self.url, target)
            and walk.state.number > 1
            and walk.state.had_page(home)
        ):
            return Visit(home, Outcome.FAILED, reasons.MAINTENANCE)
        gate = temporary and is_gate(self.url, target)
        if walk.leads_to(self.url, home) and not (gate or walk.leads_to(target, home)):
            return Visit(self.url, Outcome.REDIRECT, target=target)
        if not walk.scope.covers(target):
            return Visit(home, Outcome.SKIPPED, reasons.WALL)
        if self.turns == MAX_DETOUR:
            return Visit(home, Outcome.SKIPPED, reasons.REDIRECT_LOOP)
        return RedirectChain(self.task, target, self.turns + 1)

    def _unless_walled(self, visit: Visit, walk: Walk) -> Visit:
        """A detour that does not come back has ended at a wall."""
        if visit.outcome is Outcome.FAILED:
            return visit._replace(url=self.task.url)
        if walk.leads_to(self.url, self.task.url):
            return visit
        return Visit(self.task.url, Outcome.SKIPPED, reasons.WALL)
