"""The promise that a corpus stored by any release opens, whole, in every later one."""

import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.command import exported, keywd

SITE = "http://stadt.example/"


@pytest.fixture
def folder(tmp_path):
    with closing(sqlite3.connect(tmp_path / "pages.sqlite")) as db:
        db.create_function("zlib", 1, lambda text: zlib.compress(text.encode()))
        db.executescript(Path(__file__).with_name("format1.sql").read_text(encoding="utf-8"))
    return tmp_path


def test_its_documents_links_and_duplicates_are_whole(folder):
    bridge, harbour, note, start = exported(folder)
    assert (bridge["url"], bridge["duplicates"]) == (SITE + "bruecke", [SITE + "druck"])
    assert harbour["text"] == "Im Hafen liegen die Boote der Segler, wenn es auf dem See stürmt."
    assert (note["url"], note["title"], note["lang"]) == ("note-1", "Harbour", "en")
    assert [link["anchor"] for link in start["links"]] == ["bruecke", "druck", "alt", "muehle"]
    assert (start["depth"], harbour["depth"]) == (0, 1)
    assert harbour["pagerank"] > start["pagerank"]  # by way of the redirect


def test_its_crawls_can_be_compared(folder):
    changes = json.loads(keywd("changes", "--json", "--corpus", folder).stdout)
    assert (changes["changed"], changes["gone"]) == ([SITE + "hafen"], [SITE + "muehle"])


def test_it_can_be_searched_reported_on_and_added_to(folder):
    found = json.loads(keywd("search", "Boot", "--json", "--corpus", folder).stdout)
    assert [hit["url"] for hit in found["results"]] == [SITE + "hafen"]
    keywd("ingest", "demo", "--corpus", folder)
    assert SITE in {document["url"] for document in exported(folder)}
