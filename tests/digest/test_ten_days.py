"""Three sites are followed for ten days, with a refresh and a digest every hour.

Outside CI, most of the hours in which nothing happens are left out.
"""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack

import pytest

from keywd_scrapy.cli import main
from tests.digest.papers import HOUR, Paper
from tests.support.corpora import prose
from tests.support.crawling import PROJECT
from tests.support.server import Reply, redirect, serve

START = 1_700_000_000
WATCHED = " Der Stadtrat tagt wegen der Wärmepumpen."
OUTAGE, KILL, MEANWHILE = range(100, 124), 153, 177
EVENTFUL = {*range(0, 240, 4), 23, 45, 50, 54, 74, 150, KILL, KILL + 1, MEANWHILE, MEANWHILE + 1}
HOURS = range(240) if os.environ.get("CI") else sorted(EVENTFUL)


class Refresher:
    def __init__(self, corpus, seeds):
        self._command = [sys.executable, "-m", "tests.digest.refresher", corpus, *seeds]
        self._process = None

    def refresh(self, moment):
        """Returns whether it came to its end."""
        pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE) | {"stderr": subprocess.DEVNULL}
        self._process = self._process or subprocess.Popen(self._command, cwd=PROJECT, **pipes)
        self._process.stdin.write(b"%d\n" % moment)
        self._process.stdin.flush()
        if not (has_ended := bool(self._process.stdout.readline())):
            self.close()
        return has_ended

    def kill(self):
        self._process.kill()

    def close(self):
        self._process.communicate()
        self._process = None


class World:
    """What the three papers do in each hour. An article's name is the end of all its URLs."""

    def __init__(self, papers):
        self.papers, self.articles, self.watched = papers, [], []

    def advance(self, hour):
        now, (a, b, c) = START + hour * HOUR, self.papers
        for number, paper in enumerate(self.papers):
            if hour % 12 == 4 * number or not hour:
                self._publish(paper, f"n{number}h{hour}", now, is_watched=hour % 36 < 12)
        c.is_down = hour in OUTAGE
        match hour:
            case 20:  # its copy has the shorter address, and so comes to stand for it
                self._publish(a, "agentur", now, is_watched=True, folder="/politik/inland")
            case 23:
                b.publish("/agentur", now, prose("agentur", 5) + WATCHED)
            case 40:
                a.move("/n0h36", "/neu/n0h36", redirect("/neu/n0h36", 301))
            case 45:
                b.move("/n1h40", "/neu/n1h40", Reply("", 404))
            case 50:
                a.site.pages["/n0h48"] = Reply("", 500)
            case 54:
                b.site.pages["/n1h52"] = Reply("", 404)
            case 60:
                b.write("/n1h52", prose("n1h52", 5))
            case 74:
                a.write("/n0h48", prose("n0h48", 5))
            case 80:  # it gives no page before the feed has dropped it
                self._publish(a, "spaet", now, is_watched=True)
                a.site.pages["/spaet"] = Reply("", 500)
            case 150:
                a.write("/spaet", prose("spaet", 5) + WATCHED)
            case 153 | 177:
                self._publish(b, f"eil{hour}", now, is_watched=True)
                self._publish(b, f"mehr{hour}", now, is_watched=False)
            case 200:  # a correction brings the watched word
                a.write("/n0h192", prose("n0h192", 5) + WATCHED)
                self.watched.append("n0h192")
            case 220:  # and one to an article that has it already is no new match
                a.write("/n0h216", f"{prose('n0h216', 5)}{WATCHED} Er tagt am Montag.")

    def _publish(self, paper, name, now, is_watched, folder=""):
        text = prose(name, 5) + WATCHED * is_watched
        paper.publish(f"{folder}/{name}", now, text, f"Meldung {name}")
        self.articles.append(name)
        self.watched += [name] * is_watched


def names(urls):
    return [url.rpartition("/")[2] for url in urls]


@pytest.fixture
def papers():
    with ExitStack() as stack:
        yield [Paper(stack.enter_context(serve(etags=True)), window=3) for _ in range(3)]


def test_each_article_and_match_is_told_once(papers, tmp_path, capsys, monkeypatch):
    world, told = World(papers), {}
    (watch := tmp_path / "watch.txt").write_text("Heizung = Wärmepumpe", encoding="utf-8")
    refresher = Refresher(corpus := str(tmp_path / "corpus"), [paper.feed for paper in papers])

    def tell(key):
        command = ["digest", "--new", "--format=json", f"--watch={watch}", f"--corpus={corpus}"]
        assert main(command) == 0
        if printed := capsys.readouterr().out:
            told[key] = json.loads(printed)

    def interrupt(request):
        if request.path == f"/mehr{KILL}" and hour == KILL:
            refresher.kill()
        if request.path == f"/mehr{MEANWHILE}" and hour == MEANWHILE:
            tell(hour - 0.5)
            during_refresh.append(hour)

    papers[1].site.on_request, during_refresh = interrupt, []
    for hour in HOURS:
        monkeypatch.setattr(time, "time", lambda hour=hour: START + hour * HOUR + 60)
        world.advance(hour)
        assert refresher.refresh(START + hour * HOUR + 30) == (hour != KILL)
        tell(hour)
    refresher.close()

    def urls(part):
        return [url for found in told.values() for one in found[part] for url in one["pages"]]

    assert Counter(names(urls("stories"))) == Counter(world.articles)
    assert Counter(names(urls("watched"))) == Counter(world.watched)
    corrected = {hour: names(found["changed"]) for hour, found in told.items() if found["changed"]}
    assert corrected == {200: ["n0h192"], 220: ["n0h216"]}
    failed = {
        hour for hour, found in told.items() for s in found["sources"] if s["state"] == "failed"
    }
    assert failed == told.keys() & OUTAGE
    assert OUTAGE[0] in failed
    assert during_refresh == [MEANWHILE]
    assert [(one["state"], one["count"]) for one in told[80]["sources"]] == [("incomplete", 1)]
    assert all(found["stories"] or found["changed"] for found in told.values())
    states = {source["state"] for found in told.values() for source in found["sources"]}
    assert states == {"failed", "incomplete"}
