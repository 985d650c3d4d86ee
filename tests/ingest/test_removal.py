import pytest

from keywd_scrapy.corpus.writer import write_corpus
from tests.support.archives import response, write_warc
from tests.support.command import exported, keywd
from tests.support.corpora import add_page, html_page, prose

SITE = "http://a.example/"
PATHS = ("sport/1", "sport/10", "k%C3%B6ln", "suche?q=(")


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
