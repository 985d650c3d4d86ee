import subprocess
import sys
import zlib
from contextlib import suppress
from itertools import chain

import pytest

from keywd_scrapy.corpus.writer import write_corpus
from tests.support.archives import response, write_warc
from tests.support.command import exported, keywd
from tests.support.corpora import add_page, html_page, prose
from tests.support.crawling import crawl, rows
from tests.support.server import serve

SITE = "http://a.example/"
PATHS = ("sport/1", "sport/10", "k%C3%B6ln", "suche?q=(")
DIES_AFTER_ITS_COMMIT = """
import os
from keywd_scrapy.cli import main, remove

remove._clean_up = lambda *_: os._exit(9)
main()
"""


@pytest.fixture
def corpus(tmp_path):
    with write_corpus(tmp_path / "c") as writer:
        writer.store.crawls.begin(1)
        for path in PATHS:
            add_page(writer, SITE + path, html_page(f"Titel{len(path)}", prose(path)), crawl=1)
            writer.store.versions.see(SITE + path, writer.store.visits.get(SITE + path).content, 1)
        writer.finish()
    return tmp_path / "c"


def paths(corpus):
    return {document["url"].removeprefix(SITE) for document in exported(corpus)}


@pytest.mark.parametrize(
    ("pattern", "removed"),
    [
        ("/sport/", ["sport/1", "sport/10"]),
        (f"{SITE}sport/1", ["sport/1"]),
        ("köln$", ["k%C3%B6ln"]),
        (f"{SITE}suche?q=(", ["suche?q=("]),
    ],
)
def test_a_dry_run_lists_what_a_run_removes(corpus, pattern, removed):
    listed = keywd("remove", pattern, "--dry-run", "--corpus", corpus).stdout
    assert (listed.split(), paths(corpus)) == ([SITE + path for path in removed], set(PATHS))
    assert keywd("remove", pattern, "--corpus", corpus).stdout == listed
    assert paths(corpus) == set(PATHS) - set(removed)


def test_a_crawled_page_leaves_the_report_the_search_and_the_history(corpus):
    word = prose("sport/10").split()[1]
    keywd("report", "--corpus", corpus)
    assert "sport/10" in keywd("search", word, "--corpus", corpus).stdout
    assert "--exclude" in keywd("remove", "/10", "--corpus", corpus).stderr
    assert "sport/10" not in keywd("search", word, "--json", "--corpus", corpus).stdout
    report = [corpus / "index.html", *(corpus / "report").rglob("*.*")]
    assert not [path for path in report if b"sport/10" in path.read_bytes()]
    assert "never had" in keywd("history", f"{SITE}sport/10", "--corpus", corpus, expect=1).stderr


@pytest.mark.parametrize(
    ("patterns", "status", "cause"),
    [
        (["sport", "kultur"], 1, "matches kultur"),
        (["*/sport/*"], 2, "write .* for any characters"),
        ([""], 2, "empty pattern"),
        (["example"], 1, "every page"),
    ],
)
def test_a_slip_gets_one_line_and_removes_nothing(corpus, patterns, status, cause):
    (line,) = keywd("remove", *patterns, "--corpus", corpus, expect=status).stderr.splitlines()
    assert cause in line
    assert paths(corpus) == set(PATHS)


def test_a_missing_corpus_is_not_made(tmp_path):
    assert "no corpus" in keywd("remove", "a", cwd=tmp_path, expect=1).stderr
    assert not list(tmp_path.iterdir())


def test_ingesting_its_file_again_brings_a_page_back(tmp_path):
    write_warc(tmp_path / "a.warc", [response(SITE + n, html_page(n, prose(n))) for n in "ab"])
    (tmp_path / "c (1).txt").write_text(prose("c"))
    keywd("ingest", ".", "--no-report", cwd=tmp_path)
    before = exported(tmp_path / "output")
    keywd("remove", "/a$", "c (1).txt", cwd=tmp_path)
    assert paths(tmp_path / "output") == {"b"}
    keywd("ingest", ".", "--no-report", cwd=tmp_path)
    assert exported(tmp_path / "output") == before


@pytest.mark.parametrize("address", [f"{SITE}sport/1", "a.example/sport/1", "sport/1"])
def test_an_address_that_is_removed_twice_takes_no_other_with_it(corpus, address):
    keywd("remove", address, "--corpus", corpus)
    assert "nothing is removed" in keywd("remove", address, "--corpus", corpus, expect=1).stderr
    assert paths(corpus) == set(PATHS) - {"sport/1"}


def test_a_selection_names_the_pages(corpus):
    word = prose("sport/10").split()[1]
    assert keywd("remove", "--where", word, "--corpus", corpus).stdout == f"{SITE}sport/10\n"
    assert paths(corpus) == set(PATHS) - {"sport/10"}


def test_no_word_of_any_version_stays_in_any_file_even_after_a_kill(tmp_path):
    secrets = "Geheimwort", "Vertraulichkeit", "Schweigepflicht"
    item = "<item><link>/{}</link><description>{}</description></item>".format
    feed = f"<rss><channel>{item('a', secrets[2])}{item('b', 'Offen')}</channel></rss>"
    with serve({"/feed": feed, "/b": html_page("B", prose("b"))}) as site:
        for word in secrets[:2]:
            site.pages["/a"] = html_page(word, f"Das {word} steht hier.", prose("a"))
            crawl(tmp_path, site.url("/feed"), "--refresh")
    keywd("search", secrets[1], "--corpus", tmp_path)
    arguments = ["remove", site.url("/a"), "--corpus", str(tmp_path)]
    assert subprocess.run([sys.executable, "-c", DIES_AFTER_ITS_COMMIT, *arguments]).returncode == 9
    assert keywd(*arguments).stdout == f"{site.url('/a')}\n"
    stored = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    for (table,) in rows(tmp_path, "SELECT name FROM sqlite_master WHERE type = 'table'"):
        for cell in chain.from_iterable(rows(tmp_path, f"SELECT * FROM {table}")):
            with suppress(zlib.error, TypeError):
                stored.append(zlib.decompress(cell))
    everything = b"".join(stored).lower()
    assert [word for word in secrets if word[1:9].encode() in everything] == []


@pytest.mark.parametrize("address", [f"{SITE}liste?tags=a|sport", "a.example/?f[a-z]=|1"])
def test_an_address_with_signs_is_no_regular_expression(corpus, address):
    assert "nothing is removed" in keywd("remove", address, "--corpus", corpus, expect=1).stderr
