"""The manual names everything that users can set, and its examples run."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import keywd_scrapy
from keywd_scrapy import settings
from keywd_scrapy.cli import build_parser
from keywd_scrapy.crawl.config import Config
from tests.support.command import keywd

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE)


def keywd_examples(page):
    """The arguments of each `keywd` command in the page's shell blocks."""
    text = "".join(blocks(page, "(?:sh|console)")).replace("\\\n", " ")
    lines = re.findall(r"^(?:\$ )?(?:uv run (?:--\S+ \S+ )?)?keywd ([^|>\n]*)", text, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def commands():
    (action,) = (a for a in build_parser()._actions if isinstance(a, argparse._SubParsersAction))
    return action.choices


@pytest.mark.parametrize("name", commands())
def test_every_command_and_option_is_documented(name):
    shared, *sections = read("docs/commands.md").split("\n## keywd ")
    (section,) = (section for section in sections if section.startswith(name))
    options = {flag for action in commands()[name]._actions for flag in action.option_strings}
    assert options - {"-h"} <= set(re.findall(r"--?[a-z][a-z-]*", shared + section))


def test_every_key_and_setting_is_documented():
    names = {*Config._fields, *(name for name in vars(settings) if name.isupper())}
    assert names <= set(re.findall(r"\w+", read("docs/configuration.md")))


def test_every_public_name_is_documented():
    assert set(keywd_scrapy.__all__) <= set(re.findall(r"`(\w+)`", read("docs/api.md")))


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"docs/{page.name}" not in read("README.md")] == []


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(path).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


@pytest.fixture(scope="module")
def workplace(tmp_path_factory):
    """A folder in which the reader has crawled the demo and saved the custom extractor."""
    folder = tmp_path_factory.mktemp("workplace")
    keywd("crawl", "demo", cwd=folder)
    (folder / "longwords.py").write_text(blocks("docs/api.md", "python")[1], encoding="utf-8")
    return folder


def needs_more_than_the_demo(arguments):
    """Whether an example names a server or a file of the reader's, or never ends."""
    outside = (
        r"://|[\w*]\.(gz|jsonl?|paths|warc|xlsx|properties)\b|www\.|\$|~|\w/( |$)|--check-links"
    )
    return bool(re.search(outside, " ".join(arguments))) or arguments[0] in ("serve", "cluster")


@pytest.mark.parametrize("page", [p for p in PAGES if keywd_examples(p)], ids=lambda p: p.name)
def test_command_examples_work(page, workplace):
    """`test_recipes.py` runs the recipes."""
    unmade = set()
    for arguments in keywd_examples(page):
        corpus = build_parser().parse_args(arguments).__dict__.get("corpus")
        if needs_more_than_the_demo(arguments):
            unmade |= {corpus} - {Path("output")}
        elif page.name != "recipes.md" and corpus not in unmade - {None}:
            keywd(*arguments, cwd=workplace)


def test_the_readme_shows_real_output(tmp_path):
    keywd("crawl", "demo", cwd=tmp_path)
    for example in blocks("README.md", "console")[0].split("$ uv run keywd ")[1:]:
        command, _, shown = example.partition("\n")
        done = keywd(*command.split(), cwd=tmp_path, env=os.environ | {"COLUMNS": "100"})
        assert done.stdout.startswith(shown.removesuffix("…\n"))


def test_python_examples_work(workplace):
    reading, _ = blocks("docs/api.md", "python")
    shown = subprocess.check_output([sys.executable, "-Xutf8", "-c", reading], cwd=workplace)
    assert "Wärmeplanung <http" in shown.decode()
    exported = keywd("export", "-s", "KEYWD_EXTRACTORS=longwords.LongWords", cwd=workplace).stdout
    assert json.loads(exported.splitlines()[0])["keywords"]["long"][0]["term"]
