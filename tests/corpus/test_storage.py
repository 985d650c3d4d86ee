import hashlib
import os
import pickle
import sqlite3
import sys
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from keywd_scrapy import Corpus
from keywd_scrapy.corpus import settle
from keywd_scrapy.corpus.store.database import sqlite_uri
from keywd_scrapy.corpus.writer import write_corpus
from tests.support.command import exported, keywd
from tests.support.corpora import html_page, make_corpus, prose

PAGES = {f"http://a.example/{n}": html_page(f"Seite {n}", prose(n)) for n in range(3)}


@pytest.fixture
def folder(tmp_path):
    return make_corpus(tmp_path / "corpus", PAGES)


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "pages.sqlite")) as db:
        db.executescript(statement)


def one_line(*arguments, **options):
    (line,) = keywd(*arguments, expect=1, **options).stderr.splitlines()
    return line


def test_a_stored_index_is_used_and_nothing_is_tokenized_again(folder, monkeypatch):
    monkeypatch.delattr(settle, "in_batches")
    with Corpus.open(folder) as corpus:
        assert corpus.df("gewartet") == 3


class Trap:
    def __reduce__(self):
        return os.mkdir, ("trap-has-run",)


def signed(data):
    return data + hashlib.sha256(data).digest()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:-40] + bytes([data[-40] ^ 1]) + data[-39:],
        lambda data: pickle.dumps(Trap()),
        lambda data: signed(pickle.dumps(Trap())),
        lambda data: signed(pickle.dumps({"version": 1})),
    ],
    ids=["cut", "one bit changed", "foreign", "foreign with a checksum", "wrong shape"],
)
def test_a_bad_index_is_rebuilt_with_one_line_and_nothing_in_it_runs(folder, spoil):
    expected = keywd("export", "--corpus", folder).stdout
    index = folder / "corpus.pickle"
    index.write_bytes(spoil(index.read_bytes()))
    done = keywd("export", "--corpus", folder, cwd=folder)
    (notice,) = done.stderr.splitlines()
    assert "rebuilding" in notice
    assert done.stdout == expected
    assert not (folder / "trap-has-run").exists()
    assert keywd("export", "--corpus", folder).stderr == ""


def test_the_index_of_another_corpus_is_stale(folder, tmp_path):
    expected = exported(folder)
    other = make_corpus(tmp_path / "other", {"http://b.example/": html_page("B", prose(9))})
    (other / "corpus.pickle").replace(folder / "corpus.pickle")
    assert "is stale" in keywd("export", "--corpus", folder).stderr
    assert exported(folder) == expected


def test_pages_that_older_rules_have_extracted_are_read_again_from_their_html(folder):
    expected = exported(folder)
    older = "UPDATE contents SET version = 0, title = 'Alt', digest = 'old' || digest;"
    older += "".join(f"UPDATE {t} SET content = 'old' || content;" for t in ("visits", "bodies"))
    sql(folder, older + "DELETE FROM meta")
    assert exported(folder) == expected


@pytest.mark.parametrize("command", [["export"], ["report"], ["ingest", "demo"], ["crawl", "demo"]])
def test_a_library_of_a_newer_format_is_refused_and_left_alone(folder, command):
    sql(folder, "PRAGMA user_version = 99")
    before = (folder / "pages.sqlite").read_bytes()
    assert "newer format version 99" in one_line(*command, "--corpus", folder)
    assert (folder / "pages.sqlite").read_bytes() == before


@pytest.mark.parametrize("name", ["index.html", "pages.sqlite", "corpus.pickle"])
def test_files_that_keywd_did_not_make_are_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine, all mine " * 100)
    assert name in one_line("ingest", "demo", "--corpus", tmp_path)
    assert (tmp_path / name).read_text() == "mine, all mine " * 100


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\pages.sqlite"), "file:////server/share/pages.sqlite"),
        (PureWindowsPath(r"C:\Käthe\pages.sqlite"), "file:///C:/K%C3%A4the/pages.sqlite"),
        (PurePosixPath("/a?b#c/pages.sqlite"), "file:///a%3Fb%23c/pages.sqlite"),
    ],
)
def test_sqlite_is_given_no_host_for_a_share(path, uri):
    assert sqlite_uri(path) == uri


def test_a_second_writer_is_told_so(folder):
    with write_corpus(folder):
        assert "another keywd is writing" in one_line("ingest", "demo", "--corpus", folder)
        assert len(exported(folder)) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_loses_nothing_and_the_next_run_goes_on(folder, tmp_path):
    import resource

    def little_space():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    command = ["ingest", "demo", "--no-report", "--corpus"]
    failed = keywd(*command, folder, expect=1, preexec_fn=little_space)
    assert "disk" in failed.stderr.splitlines()[-1]
    assert {document["url"] for document in exported(folder)} >= set(PAGES)
    unbroken = make_corpus(tmp_path / "unbroken", PAGES)
    for corpus in (folder, unbroken):
        keywd(*command, corpus)
    assert exported(folder) == exported(unbroken)
