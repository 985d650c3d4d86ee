"""Runs a downloaded page's scripts in Chromium. It needs the extra `browser`.

The browser has no network. Scrapy downloads what a page asks for, so that robots.txt, the delay
and the size limit hold for it. scrapy-playwright alone would let the browser fetch past them.
"""

import asyncio
import os
import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page as BrowserPage
from playwright.async_api import Request as BrowserRequest
from playwright.async_api import Route
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.visit import Outcome
from keywd_scrapy.crawl import answers
from keywd_scrapy.crawl.cookies import ScriptCookies
from keywd_scrapy.crawl.job import Job
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.read import readers
from keywd_scrapy.read.urls import normalise

MAX_REQUESTS = 100
"""That one page's scripts may make. Those past it fail."""
MAX_REPEATS = 2
"""Of one request, so that a page that polls comes to rest."""
MAX_CACHED_BYTES = 100_000_000
"""Of scripts, which a site's pages share."""

# Seconds: between looks at a page; without a request, for a page at rest; that a page's timers
# and animations get after its last request; past its time limit, before a page is given up.
_GLANCE, _QUIET, _PATIENCE, _GRACE = 0.1, 0.3, 3, 2

_HTML = "text/html; charset=utf-8"
_EXECUTABLES = (
    *("chromium", "chromium-browser", "google-chrome", "chrome"),
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_SCRAPYS_HEADERS = {"cookie", "user-agent", "accept-encoding", "content-length", "host"}
_TRANSPORT_HEADERS = {"content-length", "content-encoding", "transfer-encoding", "set-cookie"}


def launch_options(own: dict[str, Any]) -> dict[str, Any]:
    """Playwright's, with the user's `own`. The sandbox is on, but Chromium has none for root."""
    executable = next(filter(None, map(shutil.which, _EXECUTABLES)), None)
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    options = {"executable_path": executable, "chromium_sandbox": not is_root, **own}
    return options | {"args": [*_NO_NETWORK, *own.get("args", ())]}


class Browser:
    """One Chromium for a crawl. It starts with the first page that has a script."""

    def __init__(self, crawler: Crawler, job: Job) -> None:
        self._crawler, self._job = crawler, job
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        config = self._handler.config
        config.launch_options = launch_options(config.launch_options)
        self._scripts: dict[str, Response] = {}
        self._cached_bytes = 0
        self.cookies = ScriptCookies(job.plan)
        crawler.signals.connect(self._handler.close, signals.spider_closed)

    async def render(self, request: Request, response: Response) -> Response:
        """The page as its scripts leave it, or a redirect if they go elsewhere.

        It has no validators: the server's say nothing of the data that the scripts load.
        """
        settings = self._crawler.settings
        tab = Tab(
            self, response, settings.getfloat("DOWNLOAD_TIMEOUT"), request.meta.get("delay", 0)
        )
        try:
            html = await tab.run(self._handler, settings["USER_AGENT"])
        except BrowserError as error:
            raise self._failure(error, has_started=tab.has_opened) from None
        if tab.moved_to:
            return Response(response.url, 302, {"Location": tab.moved_to})
        headers = {"Content-Type": _HTML, "X-Robots-Tag": response.headers.getlist("X-Robots-Tag")}
        return HtmlResponse(response.url, headers=headers, body=html.encode(errors="replace"))

    async def download(self, request: Request, *, is_script: bool) -> Response:
        """What a page has asked for, after any redirects."""
        if is_script and request.url in self._scripts:
            return self._scripts[request.url]
        response = await answers.download_with_redirects(self._crawler, request)
        if is_script and response.status == 200 and self._cached_bytes < MAX_CACHED_BYTES:
            self._scripts[request.url] = response
            self._cached_bytes += len(response.body)
        return response

    def _failure(self, error: BrowserError, *, has_started: bool) -> Exception:
        if has_started and self._crawler.engine.running:
            return answers.NotAsked(Outcome.FAILED, reasons.BROWSER)
        if self._crawler.engine.running:
            self._job.fault = self._job.fault or KeywdError(_why_not_started(error.message))
        return answers.Stopping()


def _why_not_started(message: str) -> str:
    if "sandboxing failed" in message:
        return (
            "--render: this system gives Chromium no sandbox; for sites that you trust, add"
            """ -s 'PLAYWRIGHT_LAUNCH_OPTIONS={"chromium_sandbox": false}'"""
        )
    return (
        "--render cannot start a browser; install Chromium, or run "
        f"`playwright install chromium` ({message.splitlines()[0]})"
    )


class Tab:
    """One page in the browser. It has `timeout` seconds, and `delay` more for each request."""

    def __init__(self, browser: Browser, response: Response, timeout: float, delay: float) -> None:
        self._browser, self._response = browser, response
        self._seconds, self._delay = timeout, delay
        self.moved_to: str | None = None
        """The URL that a script has sent the page to."""
        self._asked: Counter[tuple[str, bytes | None]] = Counter()
        self._pending = 0
        self._opened = self._last_request = 0.0
        self._has_page, self._markup = False, ""
        self._crawls_loop = asyncio.get_running_loop()

    @property
    def has_opened(self) -> bool:
        """Whether the browser has come as far as opening the tab."""
        return bool(self._opened)

    async def run(self, handler: ScrapyPlaywrightDownloadHandler, user_agent: str) -> str:
        """The page's markup once it is at rest. Raises `DownloadTimeoutError`."""
        context = {"user_agent": user_agent, "service_workers": "block", "accept_downloads": False}
        meta = {
            "playwright": True,
            "playwright_context_kwargs": context,
            "playwright_page_init_callback": self._open,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(self._wait_for_rest)],
        }
        task = asyncio.ensure_future(
            handler.download_request(Request(self._response.url, meta=meta))
        )
        while not (await asyncio.wait([task], timeout=_GLANCE))[0]:
            if self.has_opened and self._seconds_left < -_GRACE:
                task.cancel()
                asyncio.run_coroutine_threadsafe(self._page.close(), self._browsers_loop)
                raise DownloadTimeoutError
        task.result()
        return self._markup

    @property
    def _seconds_left(self) -> float:
        return self._opened + self._seconds + self._delay * self._asked.total() - monotonic()

    async def _open(self, page: BrowserPage, _: Request) -> None:
        # On Windows, scrapy-playwright runs this in a thread with an event loop of its own.
        self._page, self._browsers_loop = page, asyncio.get_running_loop()
        self._opened = self._last_request = monotonic()
        await page.add_init_script(path=Path(__file__).with_name("browser.js"))
        await self._share_cookies()
        await page.route("**", self._answer)

    async def _share_cookies(self) -> None:
        for cookie in self._browser.cookies.take():
            with suppress(BrowserError):  # the browser refuses a malformed one
                await self._page.context.add_cookies([cookie])

    async def _wait_for_rest(self, page: BrowserPage) -> None:
        before = None
        while self._seconds_left > 0 and not self.moved_to:
            await asyncio.sleep(_GLANCE)
            is_loaded, timers, length = await page.evaluate("keywdState()")
            idle = 0 if self._pending or not is_loaded else monotonic() - self._last_request
            if idle > _PATIENCE or (idle > _QUIET and not timers and 0 < length == before):
                break
            before = length
        if self.moved_to:
            await page.goto("about:blank")
        else:
            self._markup = await page.evaluate("keywdMarkup()")

    async def _answer(self, route: Route) -> None:
        with suppress(BrowserError):  # the tab has been closed meanwhile
            if route.request.is_navigation_request():
                await self._navigate(route)
            elif route.request.resource_type == "stylesheet":
                await route.fulfill(body="", content_type="text/css")
            elif response := await self._download(route.request):
                await self._share_cookies()
                headers = response.headers.to_unicode_dict().items()
                kept = {str(k): v for k, v in headers if k.lower() not in _TRANSPORT_HEADERS}
                await route.fulfill(status=response.status, headers=kept, body=response.body)
            else:
                await route.abort()

    async def _navigate(self, route: Route) -> None:
        """Only the page itself is shown. Status 204 makes a browser stay where it is."""
        if not self._has_page:
            self._has_page = True
            content_type = answers.header(self._response.headers, "Content-Type")
            html = readers.decode(self._response.body, content_type)
            return await route.fulfill(body=html.encode(errors="replace"), content_type=_HTML)
        asked = route.request
        is_elsewhere = normalise(asked.url) not in (None, normalise(self._response.url))
        if asked.frame == self._page.main_frame and asked.method == "GET" and is_elsewhere:
            self.moved_to = asked.url
        return await route.fulfill(status=204)

    async def _download(self, asked: BrowserRequest) -> Response | None:
        """A script or its data. None for anything else, and if it cannot be had."""
        key = asked.url, asked.post_data_buffer
        is_wanted = asked.resource_type in ("script", "xhr", "fetch") and normalise(asked.url)
        is_within = self._asked[key] < MAX_REPEATS and self._asked.total() < MAX_REQUESTS
        if not (is_wanted and is_within and asked.method in ("GET", "POST")):
            return None
        self._asked[key] += 1
        headers = {k: v for k, v in asked.headers.items() if k not in _SCRAPYS_HEADERS}
        meta = {answers.LINKED_FROM: self._response.url}
        request = Request(asked.url, NO_CALLBACK, asked.method, headers, key[1], meta=meta)
        download = self._browser.download(request, is_script=asked.resource_type == "script")
        self._pending += 1
        try:
            future = asyncio.run_coroutine_threadsafe(download, self._crawls_loop)
            return await asyncio.wrap_future(future)
        except Exception:  # whatever the network or a middleware raises
            return None
        finally:
            self._pending -= 1
            self._last_request = monotonic()
