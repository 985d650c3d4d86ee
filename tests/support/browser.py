"""A real browser: the Chromium on PATH, driven by Playwright."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
# Each window would load the address bar's own pages, which takes as long as a test. The switch
# replaces Playwright's, whose other features keep Chromium off the network and its steps in order.
_UNWANTED = """
    WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup InitialWebUI WebUIReloadButton
    PreloadTopChromeWebUI SpareRendererForSitePerProcess
    AimEnabled HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter
    NetworkTimeServiceQuerying OptimizationHints PreconnectToSearch
    SkipListAccountsWithoutGaiaCookies Translate
    AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
    DestroyProfileOnBrowserClose PaintHolding ThirdPartyStoragePartitioning
"""
_SWITCHES = ["--disable-gpu", f"--disable-features={','.join(_UNWANTED.split())}"]


@contextmanager
def chromium():
    """A headless browser. Without one the test is skipped, or fails if CI is set."""
    path = next(filter(None, map(shutil.which, NAMES)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_SWITCHES) as app,
    ):
        yield app


@contextmanager
def watched_page(browser, inside, **options):
    """A page that must show no error or dialog, and request only URLs that start with `inside`.

    `options` are those of Playwright's `new_context`, such as `java_script_enabled`.
    """
    faults = []

    def guard(route):
        if route.request.url.startswith(inside):
            route.continue_()
        else:
            faults.append(f"outside request: {route.request.url}")
            route.abort()

    with browser.new_context(**options) as context:
        context.route("**/*", guard)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        yield page
    assert not faults
