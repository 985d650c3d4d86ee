"""A corpus on a network drive, and the SQLite that a machine has."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from keywd_scrapy import Corpus, KeywdError
from keywd_scrapy.corpus.store import Store, machines
from tests.support.command import exported, keywd
from tests.support.searching import ingest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A corpus that this process opens as another machine than the commands do."""
    monkeypatch.setattr(machines, "_this_machine", lambda: b"elsewhere")
    return ingest(tmp_path / "corpus", [{"id": "a", "text": "Der Hafen wächst."}])


@pytest.mark.parametrize("command", ["export", "ingest demo", "digest --new", "search Hafen"])
def test_machines_take_turns(folder, command):
    with Corpus.open(folder) as corpus:
        said = keywd(*command.split(), "--corpus", folder, expect=1).stderr
        assert "is open on another computer" in said and len(said.splitlines()) == 1
        assert corpus["a"].text == "Der Hafen wächst."
    assert [page["url"] for page in exported(folder)] == ["a"]


def test_the_log_of_a_machine_that_has_crashed_is_taken_over(folder, tmp_path):
    store = Store.for_writing(folder)
    store.set("last words", "kept")
    crashed = shutil.copytree(folder, tmp_path / "crashed")
    store.close()
    assert (crashed / "pages.sqlite-wal").stat().st_size and len(exported(crashed)) == 1
    with Corpus.open(crashed) as corpus:
        assert corpus.store.get("last words") == "kept"


def test_one_machines_readers_may_all_come_at_once(folder):
    with ThreadPoolExecutor(6) as pool:
        stores = list(pool.map(Store.for_reading, [folder] * 6))
    assert [store.documents.count() for store in stores] == [1] * 6
    for store in stores:
        store.close()


def test_an_sqlite_that_is_too_old_is_named(folder, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 7, 17))
    with pytest.raises(KeywdError, match=r"needs SQLite 3\.26"):
        Corpus.open(folder)
