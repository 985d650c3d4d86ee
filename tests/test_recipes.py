"""The manual's recipes, run as they are printed, give what it says."""

import csv
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import keywd

DOCS = Path(__file__).parent.parent / "docs"


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


WEEKLY, RIVAL, TAGS, KEYNESS = blocks("recipes.md", "sh")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("recipes")


def follow(recipe, folder):
    """What each line prints."""
    printed = []
    for line in recipe.splitlines():
        command, _, file = line.partition(" > ")
        printed.append(keywd(*shlex.split(command)[1:], cwd=folder).stdout)
        if file:
            (folder / file).write_text(printed[-1], encoding="utf-8")
    return printed


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_a_weekly_look(folder):
    _, stories, courses, _ = follow(WEEKLY, folder)
    risen, fallen = stories.split("\nFalling")
    assert "\nWiesachbrücke" in risen and "\nWindpark" in fallen
    assert re.search(r"Wiesachbrücke +\d+ +·+█\n", courses)
    assert "Wiesachbrücke" in (folder / "this-week/index.html").read_text(encoding="utf-8")


def test_a_rival(folder):
    *_, tables, lines = follow(RIVAL, folder)
    only_theirs, shared = tables.split("Only in B")[1].split("In both")
    assert "Wärmenetz" in only_theirs and "Bürgermeisterin" in shared
    assert lines.count("/politik/") >= 5


def test_tags_for_the_articles_that_have_none(folder):
    _, explained, _ = follow(TAGS, folder)
    tags = {row["id"].rpartition("/")[2]: row["tags"] for row in rows(folder / "tags.csv")}
    assert "Windkraft" in tags["energiegenossenschaft.html"] and "Windkraft: " in explained
    assert "Wiesachbrücke" in tags["umleitung.html"]


def test_a_keyness_study_and_its_python(folder):
    follow(KEYNESS, folder)
    terms = rows(folder / "keyness.csv")
    key = {row["term"] for row in terms if float(row["g2"]) >= 3.84 and float(row["log_ratio"]) > 0}
    assert "Stadtrat" in key and len(key) < 200 and len(terms) > 1000
    assert {row["match"] for row in rows(folder / "lines.csv")} == {"Stadtrat"}
    assert {row["section"] for row in rows(folder / "politik/metadata.csv")} == {"Politik"}

    (program,) = blocks("questions.md", "python")
    shown = subprocess.check_output([sys.executable, "-Xutf8", "-c", program], cwd=folder)
    assert "Wiesachbrücke 4 0 " in shown.decode()
