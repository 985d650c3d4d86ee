"""The promise that a corpus stored by any release opens, whole, in every later one."""

import json
import signal
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from keywd_scrapy.corpus.store.migrations import FORMAT_VERSION
from tests.support.articles import write_articles
from tests.support.command import exported, keywd
from tests.support.corpora import html_page
from tests.support.crawling import changes, column, crawl, rows, through
from tests.support.server import Reply, redirect, serve

SITE = "http://stadt.example/"
DIES_HALF_WAY = """
import os, sys
from keywd_scrapy import Corpus
from keywd_scrapy.corpus.store.pages import Pages

put, calls = Pages.put_as, iter(range(3, -1, -1))
Pages.put_as = lambda *a, **k: put(*a, **k) if next(calls) else os.kill(os.getpid(), 9)
Corpus.open(sys.argv[1])
"""


def restore(folder, version):
    dump = Path(__file__).with_name(f"format{version}.sql")
    with closing(sqlite3.connect(folder / "pages.sqlite")) as db:
        db.create_function("zlib", 1, lambda text: zlib.compress(text.encode()))
        db.executescript(dump.read_text(encoding="utf-8"))
    return folder


@pytest.fixture(params=[1, 2, 3])
def folder(request, tmp_path):
    return restore(tmp_path, request.param)


def test_its_documents_links_and_duplicates_are_whole(folder):
    bridge, harbour, note, start = exported(folder)
    assert (bridge["url"], bridge["duplicates"]) == (SITE + "bruecke", [SITE + "druck"])
    assert harbour["text"] == "Im Hafen liegen die Boote der Segler, wenn es auf dem See stürmt."
    assert (note["url"], note["title"], note["lang"]) == ("note-1", "Harbour", "en")
    assert [link["anchor"] for link in start["links"]] == ["bruecke", "druck", "alt", "muehle"]
    assert (start["depth"], harbour["depth"]) == (0, 1)
    assert harbour["pagerank"] > start["pagerank"]  # by way of the redirect


def test_its_crawls_can_be_compared(folder):
    assert changes(folder) == {"changed": [SITE + "hafen"], "gone": [SITE + "muehle"]}


def test_it_can_be_searched_reported_on_and_added_to(folder):
    found = json.loads(keywd("search", "Boot", "--json", "--corpus", folder).stdout)
    assert [hit["url"] for hit in found["results"]] == [SITE + "hafen"]
    keywd("ingest", "demo", "--corpus", folder)
    assert SITE in {document["url"] for document in exported(folder)}


def test_it_refreshes_with_its_seeds_and_validators(folder):
    unchanged = Reply("", 304)
    pages = dict.fromkeys(["", "bruecke", "druck"], unchanged) | {"alt": redirect("/hafen")}
    pages["hafen"] = html_page("Hafen", "Der Hafen ist bis zum Frühling für die Boote gesperrt.")
    with serve({SITE + path: reply for path, reply in pages.items()}) as proxy:
        crawl(folder, "--refresh", env=through(proxy))
    assert "If-None-Match" in proxy.requests[1].headers
    assert changes(folder) == {"changed": [SITE + "hafen"]}
    assert len(exported(folder)) == 4


def test_pages_of_format_1_get_the_new_fields_without_a_crawl(tmp_path):
    restore(tmp_path, 1)
    with closing(sqlite3.connect(tmp_path / "pages.sqlite")) as db, db:
        head = '<meta property="article:published_time" content="2024-03-05">'
        html = html_page("Hafen", "Im Hafen liegen die Boote der Segler.", head=head)
        db.execute(
            "UPDATE contents SET html = ? WHERE url LIKE '%hafen'", [zlib.compress(html.encode())]
        )
    harbour = exported(tmp_path)[1]
    assert (harbour["published"], harbour["media_type"]) == ("2024-03-05", "text/html")
    assert harbour["fetched"] == "2026-12-25T19:33:39Z"
    assert column(tmp_path, "status")[SITE + "muehle"] == 404


@pytest.mark.skipif(sys.platform == "win32", reason="needs kill -9")
def test_a_migration_that_is_killed_half_way_is_made_again(tmp_path):
    for name in ("killed", "whole"):
        (tmp_path / name).mkdir()
        restore(tmp_path / name, 1)
    died = subprocess.run([sys.executable, "-c", DIES_HALF_WAY, tmp_path / "killed"])
    assert died.returncode == -signal.SIGKILL
    assert rows(tmp_path / "killed", "PRAGMA user_version") == [(1,)]
    assert exported(tmp_path / "killed") == exported(tmp_path / "whole")


@pytest.mark.parametrize("version", [2, 3])
def test_it_keeps_its_metadata_and_link_checks(tmp_path, version):
    note = exported(restore(tmp_path, version))[2]
    assert (note["published"], note["authors"]) == ("2024-03-05", ["Eva Brandt"])
    assert note["meta"] == {"genre": "Notiz"}
    assert column(tmp_path, "status", table="checks") == {SITE + "wappen.png": 404}


def test_format_3_keeps_its_tags_and_what_was_told(tmp_path):
    assert exported(restore(tmp_path, 3))[0]["tags"] == ["Verkehr"]
    assert "Brücke" not in keywd("digest", "--new", "--corpus", tmp_path).stdout


def test_the_present_format_has_the_tables_of_its_fixture(tmp_path):
    """A change to `schema.sql` or `derived.sql` needs a new format, or old corpora lack it."""
    query = """SELECT entry.name, field.name FROM sqlite_master AS entry
        LEFT JOIN pragma_table_info(entry.name) AS field ORDER BY 1, cid"""
    made = write_articles(tmp_path / "made", ["Der Hafen wächst."])
    assert rows(made, query) == rows(restore(tmp_path, FORMAT_VERSION), query)


def test_the_older_texts_become_versions(folder):
    found = json.loads(keywd("history", SITE + "hafen", "--json", "--corpus", folder).stdout)
    assert [version["shown"] for version in found["versions"]] == [False, True]
    assert "Mühle" in keywd("history", SITE + "muehle", "--corpus", folder).stdout


def test_a_text_that_a_notice_had_replaced_is_shown_again(tmp_path):
    restore(tmp_path, 2)
    with closing(sqlite3.connect(tmp_path / "pages.sqlite")) as db, db:
        (content,) = db.execute("SELECT content FROM visits WHERE url LIKE '%hafen'").fetchone()
        markup = {"blocks": [["Busy.", True]], "headings": [], "stated_lang": None, "edited": []}
        statement = "UPDATE contents SET title = 'Sorry', markup = ? WHERE digest = ?"
        db.execute(statement, [zlib.compress(json.dumps(markup).encode()), content])
        db.execute("DELETE FROM bodies WHERE content = ?", [content])
    assert "Hafen" in [document["title"] for document in exported(tmp_path)]
    assert "held back" in keywd("history", SITE + "hafen", "--corpus", tmp_path).stdout
