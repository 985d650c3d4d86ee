"""`--render`, on a single-page app in real Chromium."""

import json
import os
import shutil

import pytest

from keywd_scrapy.corpus import reasons
from tests.support.command import exported
from tests.support.corpora import prose
from tests.support.crawling import changes, column, crawl, reasons_in
from tests.support.server import Reply, serve

SHELL = """<!doctype html><title>App</title><link rel="stylesheet" href="/a.css">
<noscript>Bitte JavaScript aktivieren.</noscript>
<div id="app"></div><script src="/app.js"></script>"""
APP = """
fetch("/api" + location.pathname).then((answer) => answer.json()).then((data) => setTimeout(() => {
  document.title = data.title;
  app.innerHTML = `<nav>${data.links.map((link) => `<a href="${link}">Mehr</a>`).join("")}</nav>
    <article><h1>${data.title}</h1><p>${data.text}</p>${data.more}</article>`;
  fetch("/secret/count");
  setInterval(() => fetch("/poll"), 50);
}, 400));"""


@pytest.fixture
def chromium():
    if not os.environ.get("CI"):
        pytest.importorskip("scrapy_playwright", reason="needs the extra `browser`")
        if not shutil.which("chromium"):
            pytest.skip("needs Chromium on the PATH")


def data(title, seed, *links, more=""):
    values = {"title": title, "text": prose(seed), "links": links, "more": more}
    return Reply(json.dumps(values), headers={"Content-Type": "application/json"})


def app(other):
    media = f'<img src="/a.png"><video src="/a.mp4"></video><iframe src="{other.url()}"></iframe>'
    return {
        "/robots.txt": "User-agent: *\nDisallow: /secret",
        **dict.fromkeys(["/", "/f%C3%A4hre", "/secret"], SHELL),
        "/app.js": Reply(APP, headers={"Content-Type": "text/javascript"}),
        "/api/": data("Start", 1, "/fähre", "/secret", "/away", "/stuck", more=media),
        "/api/f%C3%A4hre": data("Die Fähre", 2),
        "/away": f"<script>location.href = '{other.url()}'</script>",
        "/stuck": "<p>Gleich</p><script>while (true) {}</script>",
    }


def test_a_site_of_shells_names_the_option(tmp_path):
    with serve() as other, serve(app(other)) as site:
        assert "--render" in crawl(tmp_path, site.url(), expect=1).splitlines()[-1]


def test_an_app_is_read_within_robots_txt_the_scope_the_delay_and_the_time(tmp_path, chromium):
    with serve() as other, serve(app(other), etags=True) as site:
        said = crawl(tmp_path, site.url(), "--render", DOWNLOAD_DELAY=0.1, DOWNLOAD_TIMEOUT=6)
        assert "ERROR" not in said
        found = {d["title"]: d["text"] for d in exported(tmp_path)}
        assert found.keys() == {"Start", "Die Fähre"} and prose(2) in found["Die Fähre"]
        assert reasons_in(tmp_path, site) == {
            "/secret": reasons.FORBIDDEN,
            "/away": reasons.OFF_SITE,
            "/stuck": reasons.TIMEOUT,
        }
        assert not other.requests and min(site.gaps) >= 0.1
        assert not {"/a.png", "/a.mp4", "/a.css", "/secret/count"} & set(site.fetched)
        assert site.fetched.count("/app.js") == 1 and site.fetched.count("/poll") <= 4
        site.pages |= {"/api/f%C3%A4hre": data("Die Fähre", 3), "/stuck": Reply("", 404)}
        crawl(tmp_path, site.url(), "--refresh")
    assert changes(tmp_path)["changed"] == [site.url("/f%C3%A4hre")]


def test_a_browser_that_cannot_start_is_one_line(tmp_path, chromium):
    options = json.dumps({"executable_path": str(tmp_path / "none")})
    with serve({"/": SHELL}) as site:
        said = crawl(tmp_path, site.url(), "--render", expect=1, PLAYWRIGHT_LAUNCH_OPTIONS=options)
    assert "install Chromium" in said.splitlines()[-1] and len(said.splitlines()) == 2
    assert not column(tmp_path, "content")


def test_the_sandbox_is_on_and_a_system_without_one_is_one_line(tmp_path, chromium, monkeypatch):
    from keywd_scrapy.crawl.browser import launch_options

    refusing = tmp_path / "chromium"
    refusing.write_text("#!/bin/sh\necho 'No usable sandbox!' >&2; exit 1")
    refusing.chmod(0o755)
    options = json.dumps({"executable_path": str(refusing)})
    with serve({"/": SHELL}) as site:
        said = crawl(tmp_path, site.url(), "--render", expect=1, PLAYWRIGHT_LAUNCH_OPTIONS=options)
    assert '{"chromium_sandbox": false}' in said.splitlines()[-1]
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert launch_options({})["chromium_sandbox"]
    assert not launch_options({"chromium_sandbox": False})["chromium_sandbox"]


def test_shadow_trees_are_text_and_scripts_read_all_cookies_but_secret_ones(chromium, tmp_path):
    script = f"""
    customElements.define("x-story", class extends HTMLElement {{
      connectedCallback() {{
        const names = document.cookie.split("; ").map((pair) => pair.split("=")[0]).sort();
        this.attachShadow({{ mode: "closed" }}).innerHTML =
          `<p>{prose(1)}</p><slot></slot><p>Die Seite kennt nur ${{names.join(" und ")}}.</p>`;
      }}
    }});"""
    shell = f"<title>App</title><x-story><p>{prose(2)}</p></x-story><script>{script}</script>"
    cookies = {"Set-Cookie": "region=nord", "set-cookie": "private=1; HttpOnly"}
    with serve({"/": Reply(shell, headers=cookies)}) as site:
        own = "Cookie: consent=yes; session=0123456789abcdef"
        crawl(tmp_path, site.url(), "--render", KEYWD_HEADERS=own)
    lines = [prose(1), prose(2), "Die Seite kennt nur consent und region."]
    assert exported(tmp_path)[0]["text"].split("\n") == lines
