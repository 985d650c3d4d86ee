"""From a response that may hold a page to that page, with its links read."""

from scrapy.http import Response

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.visit import Outcome, Visit, final_visit
from keywd_scrapy.crawl import answers
from keywd_scrapy.crawl.frontier import Task
from keywd_scrapy.crawl.job import Job
from keywd_scrapy.crawl.listings import (
    USUAL_SITEMAP,
    empty_sitemap,
    feed_as_index,
    robots_as_index,
    store_listing,
)
from keywd_scrapy.read import readers
from keywd_scrapy.read.page import Page, UnreadablePage

Reading = tuple[Visit, Page | None]


def read_response(job: Job, task: Task, visit: Visit, response: Response) -> Reading:
    """The visit as the body shows it to be, and its page. None where the stored page holds."""
    visit, page = _read(job, task, visit, response)
    is_guess = job.plan.config.sitemaps is None and task.url.endswith(USUAL_SITEMAP)
    is_missing = not page and visit.outcome in (Outcome.GONE, Outcome.SKIPPED)
    if is_guess and is_missing and task.url in job.walk.entrances.sitemaps:
        old = job.state.get(task.url)
        if (
            old
            and old.content
            and job.state.store.pages.links(old.content)
            and not job.plan.accept_losses
        ):
            return visit._replace(outcome=Outcome.FAILED), None  # its entries stay
        return Visit(task.url, Outcome.PAGE, status=200), empty_sitemap(task.url)
    return visit, page


def _read(job: Job, task: Task, visit: Visit, response: Response) -> Reading:
    if task.url in job.walk.entrances.robots_files and visit.outcome in (
        Outcome.PAGE,
        Outcome.GONE,
    ):
        body = response.body if visit.outcome is Outcome.PAGE else b""
        return Visit(task.url, Outcome.PAGE, status=200), robots_as_index(task.url, body)
    if visit.outcome is not Outcome.PAGE or not job.wants(visit.url):
        return visit, None
    try:
        if task.depth == 0 and response.status != 304 and (other := _seed(job, visit, response)):
            return other
        return _page(job, visit, response)
    except UnreadablePage as error:
        return visit._replace(outcome=Outcome.SKIPPED, reason=str(error)), None


def stored_page(store: Store, content: str) -> Page:
    """As it was read. An edited page is read anew, since pipelines will edit it again."""
    page = store.pages.get(content)
    if page.edited and (received := store.pages.as_received(content)):
        readers.read_links(page := received)
    return page


def _seed(job: Job, visit: Visit, response: Response) -> Reading | None:
    """What a seed or sitemap amounts to, unless it is an ordinary page."""
    if listing := store_listing(job.state, visit.url, response):
        return visit, listing
    if job.plan.config.follow and (index := feed_as_index(visit.url, response)):
        return visit, index
    if _was_listing(job, visit.url):
        return visit._replace(outcome=Outcome.FAILED, reason=reasons.NO_LISTING), None
    if visit.url in job.walk.entrances.sitemaps:
        return visit._replace(outcome=Outcome.SKIPPED, reason=reasons.NO_LISTING), None
    content_type = answers.header(response.headers, "Content-Type")
    if not (
        readers.is_html(content_type) or readers.is_pdf(content_type, visit.url, response.body)
    ):
        return visit._replace(outcome=Outcome.SKIPPED, reason=reasons.NOT_HTML), None
    return None


def _was_listing(job: Job, url: str) -> bool:
    """Whether the URL, or else each seed that now leads there, used to give a feed or sitemap."""
    store = job.state.store

    def is_listing(visit: Visit | None) -> bool:
        return bool(visit and visit.content and store.pages.listing(visit.content))

    seeds = [seed for seed in job.plan.seeds if job.walk.leads_to(seed, url)] or [url]
    earlier = (final_visit(seed, store.visits.get) for seed in seeds)
    return is_listing(job.state.get(url)) or all(map(is_listing, earlier))


def _page(job: Job, visit: Visit, response: Response) -> Reading:
    store, old = job.state.store, job.state.get(visit.url)
    content_type = answers.header(response.headers, "Content-Type")
    robots_tag, link_header = (
        b"\n".join(response.headers.getlist(name)).decode("latin-1")
        for name in ("X-Robots-Tag", "Link")
    )
    is_pdf = readers.is_pdf(content_type, visit.url, response.body)
    if 0 < job.plan.max_size[is_pdf] < len(response.body):
        raise UnreadablePage(reasons.TOO_LARGE)
    page = Page.received(visit.url, response.body, content_type, robots_tag, link_header)
    if response.status == 304:
        stored = robots_tag and old and old.content and store.pages.as_received(old.content)
        if not stored or stored.robots_tag == robots_tag:
            return visit, None
        page.body, page.content_type = stored.body, stored.content_type
        page.link_header = link_header or stored.link_header
    elif old and old.content and store.pages.has_body_of(old.content, page):
        job.stats.inc_value("keywd/unchanged")
        return visit._replace(fetched=old.fetched), stored_page(store, old.content)
    readers.read_links(page)
    if page.redirect:
        return Visit(visit.url, Outcome.REDIRECT, status=visit.status, target=page.redirect), None
    return visit, page
