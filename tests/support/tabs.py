"""A browser's tab, with the same few actions in Chromium and in Firefox.

Playwright drives Chromium. It cannot drive a stock Firefox, so Selenium and geckodriver do.
"""

import os
import shutil
import time
from contextlib import contextmanager, suppress

import pytest

from tests.support.browser import chromium, watched_page

PATIENCE = 10

_TEXTS = """return Array.from(document.querySelectorAll(arguments[0]))
    .filter((found) => found.checkVisibility())
    .map((found) => found.textContent.replace(/\\s+/g, " ").trim())"""
_CHOOSE = """const [selector, text] = arguments;
    const found = Array.from(document.querySelectorAll(selector))
        .find((found) => found.textContent.includes(text) && found.checkVisibility());
    found?.focus();
    return found === document.activeElement"""


class Tab:
    """A subclass has `open`, `back`, `run`, `press` and `type`. It is used by keyboard."""

    def texts(self, selector):
        """The texts of the visible elements that a selector matches."""
        return self.run(_TEXTS, selector)

    def expect(self, selector, texts):
        self.wait(lambda: self.texts(selector), texts)

    def wait(self, ask, expected=True):
        """Ask until the answer is the expected one. A page that is loading may fail to answer."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            with suppress(Exception):
                if ask() == expected:
                    return
            time.sleep(0.03)
        assert ask() == expected

    def choose(self, selector, text=""):
        """Go to the first link or button that has a text, and press Enter."""
        self.wait(lambda: self.run(_CHOOSE, selector, text))
        self.press("Enter")

    def fill(self, text):
        """Type into the page's filter, in the place of what it holds."""
        self.wait(lambda: self.run(_CHOOSE, "input", ""))
        self.run("document.activeElement.select()")
        self.type(text)


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page = page
        self.back, self.type = page.go_back, page.keyboard.type

    def press(self, key):
        """Chromium drops keys until a new page has been painted."""
        self.page.wait_for_load_state()
        self.run("return new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))")
        self.page.keyboard.press(key)

    def open(self, path):
        self.page.goto("about:blank")  # or the history would keep the last visit's state
        self.page.goto(path.as_uri())

    def run(self, script, *values):
        return self.page.evaluate(f"(all) => (function () {{ {script} }})(...all)", values)


class FirefoxTab(Tab):
    def __init__(self, driver):
        self.driver, self.back, self.run = driver, driver.back, driver.execute_script

    def open(self, path):
        self.driver.get("about:blank")
        self.driver.get(path.as_uri())

    def press(self, key):
        from selenium.webdriver import Keys

        self.type(getattr(Keys, key.upper()))

    def type(self, text):
        from selenium.webdriver import ActionChains

        ActionChains(self.driver, duration=0).send_keys(text).perform()


@contextmanager
def chromium_tab():
    """It must show no error, and request nothing but files."""
    with chromium() as browser, watched_page(browser, "file:") as page:
        yield ChromiumTab(page)


@contextmanager
def firefox_tab():
    """Without Firefox and geckodriver the test is skipped, or fails if CI is set."""
    browser = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (browser and (driver := shutil.which("geckodriver"))):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no firefox and geckodriver on PATH")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as running:
        yield FirefoxTab(running)
