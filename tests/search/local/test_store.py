import resource
import subprocess
from itertools import permutations

import pytest

from keywd_scrapy.corpus.writer import write_corpus
from keywd_scrapy.search import forms
from keywd_scrapy.search.answer import RANKS
from keywd_scrapy.search.engine import Engine
from keywd_scrapy.search.local import build
from keywd_scrapy.search.local.files import IndexFile, delete_index
from keywd_scrapy.search.local.store import open_index
from tests.support.command import KEYWD, keywd
from tests.support.corpora import add_page, html_page, make_corpus

FRUIT = ["Apfel", "Birne", "Kirsche", "Pflaume", "Quitte", "Traube"]
PAGES = {
    f"https://a.test/{n}": html_page(
        fruit, f"Die {fruit} reift im Obstgarten. " * (n + 1), links=[f"/{n // 2}"]
    )
    for n, fruit in enumerate(FRUIT)
}
EDITS = {
    "https://a.test/3": html_page("Nuss", "Die Nuss und der Apfel reifen.", links=["/5"]),
    "https://a.test/4": html_page("Quitte", "Weg.", head='<meta name="robots" content="noindex">'),
    "https://a.test/00": html_page("Beere", "Die Beere reift im Wintergarten."),
}
QUERIES = ["Garten", "Apfel Nuss", '"reift im"', "Verweis", "Pflaume", "Quite", " ".join(FRUIT)]


@pytest.fixture
def folder(tmp_path):
    return make_corpus(tmp_path / "corpus", PAGES, dedupe="none")


def answers(folder):
    engine = Engine(open_index(folder))
    found = [engine.search(query, rank) for query in QUERIES for rank in RANKS]
    return found, engine.backend.facts, engine.suggest("pfl")


def test_an_updated_index_answers_exactly_like_a_fresh_one(folder, tmp_path, monkeypatch):
    fresh = answers(make_corpus(tmp_path / "fresh", PAGES | EDITS, dedupe="none"))
    before = open_index(folder)
    make_corpus(folder, EDITS)
    assert answers(folder) == fresh
    assert not before.is_current()
    assert Engine(before).search("Pflaume").total == 1


def test_a_run_that_changes_nothing_leaves_the_index_file_alone(folder):
    def files():
        open_index(folder)
        return {path: path.stat().st_mtime_ns for path in (folder / "search").glob("index*")}

    before = files()
    make_corpus(folder, PAGES)
    assert files() == before


def test_a_word_that_joins_the_corpus_splits_the_compounds_of_older_pages(folder):
    make_corpus(folder, {"https://a.test/fest": html_page("Mai", "Das ist das Zorblaxkonzert.")})
    assert Engine(open_index(folder)).urls("Konzert") == []
    make_corpus(folder, {"https://a.test/band": html_page("Musik", "Die Gruppe heißt Zorblax.")})
    assert Engine(open_index(folder)).urls("Konzert") == ["https://a.test/fest"]


def test_the_index_of_an_earlier_release_is_replaced_without_a_word(folder):
    (folder / "search").mkdir()
    (folder / "search/index-0123abcd.sqlite").write_text("Apfel")
    assert keywd("search", "Apfel", "--corpus", folder).stderr == "1 page matches.\n"
    assert {path.name for path in (folder / "search").iterdir()} == {"index.zip", "lock"}


def test_deleting_the_index_leaves_no_byte(folder):
    delete_index(folder)
    open_index(folder)
    (folder / "search/.index.zip.partial").write_text("Apfel")
    delete_index(folder)
    assert not any(path.read_bytes() for path in (folder / "search").iterdir())


def test_the_size_of_a_batch_changes_nothing(folder, tmp_path, monkeypatch):
    whole = answers(folder)
    monkeypatch.setattr(build, "BLOCK", 20)
    monkeypatch.setattr(forms, "FORMS_AT_ONCE", 3)
    assert answers(make_corpus(tmp_path / "batches", PAGES, dedupe="none")) == whole


def test_an_index_in_step_needs_no_pickle(folder):
    before = answers(folder)
    (folder / "corpus.pickle").unlink()
    assert answers(folder) == before
    assert not (folder / "corpus.pickle").exists()


def test_a_search_goes_on_while_a_run_writes_and_takes_in_what_it_left(folder):
    with write_corpus(folder) as writer:
        add_page(writer, "https://a.test/00", EDITS["https://a.test/00"])
        assert open_index(folder).facts.pages == 6
    assert open_index(folder).facts.pages == 7


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"no database at all" * 300,
        lambda data: data.replace(b"\xb5\x2f\xfd", b"\xb5\x2f\xfe", 1),
    ],
    ids=["empty", "cut", "foreign", "one byte"],
)
def test_a_damaged_index_is_rebuilt_with_one_line(folder, damage):
    search = ("search", "Apfel", "--json", "--corpus", folder)
    before = keywd(*search).stdout
    for path in (folder / "search").iterdir():
        path.write_bytes(damage(path.read_bytes()))
    after = keywd(*search)
    assert after.stdout == before
    assert after.stderr.count("\n") == 1 and "is damaged; rebuilding it" in after.stderr


def test_a_full_disk_leaves_the_last_index(folder):
    open_index(folder)
    files = set((folder / "search").iterdir())
    words = " ".join(map("".join, permutations("abcdefg")))
    make_corpus(folder, EDITS | {"https://a.test/long": html_page("Lang", words)})

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (36_000, 36_000))

    done = keywd("search", "Nuss", "--corpus", folder, expect=1, preexec_fn=limit)
    assert "cannot write the search index" in done.stderr
    assert set((folder / "search").iterdir()) == files
    assert "a.test/3" in keywd("search", "Nuss", "--corpus", folder).stdout


def test_two_first_searches_at_once_build_one_index(folder):
    command = [*KEYWD, "search", "Apfel", "--corpus", folder]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    runs = [subprocess.Popen(command, **options) for _ in range(2)]
    output = "".join(run.communicate()[0] for run in runs)
    assert (output.count("Building"), output.count("1 page matches")) == (1, 2)


def test_a_read_only_corpus_is_indexed_in_memory(folder, monkeypatch):
    monkeypatch.setattr(IndexFile, "is_writable", lambda self: False)  # root may write anywhere
    index = open_index(folder)
    assert Engine(index).search("Apfel").total == 1 and index.is_current()
    assert not (folder / "search").exists()
