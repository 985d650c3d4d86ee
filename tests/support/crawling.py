"""Made-up sites, and crawls of them as a user runs them."""

import json
import os
import random
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from tests.support.command import keywd, run_module, start_keywd
from tests.support.corpora import html_page

PROJECT = Path(__file__).parents[2]
_SYLLABLES = ("ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru", "sa", "te", "wo")


def page(name, *links, head=""):
    """A page with a text that depends on its name alone, and is like no other."""
    chance = random.Random(name)
    nouns = ["".join(chance.choices(_SYLLABLES, k=4)).title() for _ in range(24)]
    sentences = map("Die {} und der {} sind mit dem {} verbunden.".format, *[iter(nouns)] * 3)
    return html_page(f"Seite {name}", " ".join(sentences), links=links, head=head)


def pages_of(graph):
    """The pages of a site given as {path: links}."""
    return {path: page(path, *links) for path, links in graph.items()}


def random_graph(size, seed=0):
    """A site in which most pages can be reached on paths of several lengths."""
    chance, paths = random.Random(seed), ["/", *(f"/{number}" for number in range(1, size))]
    return {path: chance.sample(paths, 3) for path in paths}


def breadth_first(graph, seeds, limit):
    """Each node within the limit, with its depth."""
    depths, level = {}, set(seeds)
    for depth in range(limit + 1):
        depths |= dict.fromkeys(level, depth)
        level = {link for node in level for link in graph.get(node, ())} - depths.keys()
    return depths


def arguments(folder, *more, depth=9, **settings):
    """The command line of a crawl, with no delay unless one is given."""
    pairs = [f"-s{name}={value}" for name, value in ({"DOWNLOAD_DELAY": 0} | settings).items()]
    return ["crawl", *map(str, more), "--corpus", str(folder), "--depth", str(depth), *pairs]


def crawl(folder, *more, expect=0, env=None, **settings):
    """Run `keywd crawl` to its end. Returns what it said."""
    command = arguments(folder, *more, **settings)
    return keywd(*command, expect=expect, env=os.environ | (env or {})).stderr


def start_crawl(folder, *more, **settings):
    return start_keywd(*arguments(folder, *more, **settings))


def scrapy_crawl(*more, expect=0, **options):
    """Run `scrapy crawl keywd` in the project's folder."""
    done = run_module("scrapy", "crawl", "keywd", *more, cwd=PROJECT, **options)
    assert done.returncode == expect, done.stderr
    return done.stderr


def changes(folder):
    """The pages that `keywd changes` lists or counts, by kind, without the empty kinds."""
    found = json.loads(keywd("changes", "--json", "--corpus", folder).stdout)
    kinds = "new", "changed", "moved", "gone", "unlinked", "unchecked"
    return {kind: found[kind] for kind in kinds if found[kind]}


def through(site):
    """An environment in which the site answers for every host. It then sees whole URLs."""
    return {"http_proxy": site.url(""), "https_proxy": site.url(""), "no_proxy": "", "NO_PROXY": ""}


def properties(folder, text):
    """The arguments that name a properties file with this text."""
    (folder / "test.properties").write_text(text, encoding="utf-8")
    return "--config", folder / "test.properties"


def rows(folder, query):
    with closing(sqlite3.connect(folder / "pages.sqlite")) as library:
        return library.execute(query).fetchall()


def column(folder, name, site=None, table="visits"):
    """A column of the library by URL, or by path for the given site."""
    prefix = site.url("") if site else ""
    found = rows(folder, f"SELECT url, {name} FROM {table}")
    return {url.removeprefix(prefix): value for url, value in found}


def reasons_in(folder, site=None):
    return {url: reason for url, reason in column(folder, "reason", site).items() if reason}


def documents(folder, site=None):
    return set(column(folder, "url", site, "documents"))


def stop_at(site, requests, process, *signals):
    """Signal a crawl while it waits for the answer to its nth page. Returns what it said."""
    goal = len(site.fetched) + requests

    def stop(request):
        if len(site.fetched) == goal:
            for number in signals:
                process.send_signal(number)
                time.sleep(0.3)
            if signals[1:]:
                process.wait(100)

    site.on_request = stop
    said = process.communicate(timeout=100)[1]
    site.on_request = lambda request: None
    return said
