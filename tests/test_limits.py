"""What happens at the limits of docs/limits.md. Those too large to reach quickly are lowered."""

import json
import time

import pytest

from keywd_scrapy import digest, gaps, tags
from keywd_scrapy.cli import main
from keywd_scrapy.corpus.filters import MAX_FOLDERS
from keywd_scrapy.corpus.folder import telling
from keywd_scrapy.crawl.budget import Budget
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.ingest import tables
from keywd_scrapy.questions.changes.passages import passages_between
from keywd_scrapy.questions.digest import clustering, stories
from keywd_scrapy.read.readers.office import MAX_XML_BYTES
from keywd_scrapy.report import digest as digest_page
from keywd_scrapy.server.draft import Draft
from keywd_scrapy.tagging import care, learning
from tests.digest.papers import Paper
from tests.ingest.test_records import read, separated, texts
from tests.support.articles import corpus_of, write_articles
from tests.support.corpora import prose
from tests.support.crawling import crawl
from tests.support.office import write_docx, write_odt, write_xlsx
from tests.support.reports import report, select, table
from tests.support.server import serve
from tests.support.tagged import posts, untagged
from tests.support.topics import article

FLOOD = "Das Hochwasser der Elbe bedroht den Deich in Torgau, sagt Landrätin Birgit Sommerfeld."
UNRELATED = (
    "Im Zoo wurde gestern ein junges Nashorn geboren, dessen Pfleger sehr erleichtert wirken.",
    "Das Orchester spielt heute Abend Sinfonien von Brahms unter seiner neuen Dirigentin.",
    "Wegen steigender Mehlpreise verlangen viele Bäcker künftig mehr für Brötchen und Kuchen.",
)


def on_the_flood(*days):
    return [
        {"title": f"Hochwasser {n}", "text": f"{FLOOD} {prose(n, 1)}", "published": day}
        for n, day in enumerate(f"2024-03-{day:02}T{8 + n:02}:00:00Z" for n, day in enumerate(days))
    ]


@pytest.mark.parametrize("write", [write_docx, write_odt])
def test_the_xml_of_an_office_file(tmp_path, write):
    path = write(tmp_path / f"a.{write.__name__.removeprefix('write_')}", " " * MAX_XML_BYTES)
    with pytest.raises(KeywdError, match=f"{path.name}: larger than 64 MiB when unpacked"):
        read(path)


def _hang(_):
    time.sleep(60)


def test_the_time_for_a_workbook(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "WORKBOOK_SECONDS", 0.1)
    monkeypatch.setattr(tables, "_read_sheets", _hang)
    with pytest.raises(KeywdError, match=r"a.xlsx: not a workbook that can be read .* 0.1 s"):
        read(write_xlsx(tmp_path / "a.xlsx", {"A": [["text"], ["Eins."]]}))


def test_rows_above_a_tables_header(tmp_path):
    path, rows = tmp_path / "a.csv", [["id", "text"], ["1", "Ein Satz."]]
    path.write_text(separated([["Titel", ""]] * 19 + rows))
    assert texts(path) == ["Ein Satz."]
    path.write_text(separated([["Titel", ""]] * 20 + rows))
    with pytest.raises(KeywdError, match=tables.NO_TEXT_COLUMN):
        read(path)


@pytest.mark.parametrize(
    ("old", "new", "passages"), [(199, 200, 200), (201, 201, 201), (200, 201, 1)]
)
def test_edited_sentences_that_are_paired(old, new, passages):
    earlier = [f"Der Posten {n} kostet drei Euro." for n in range(old)]
    later = [f"Der Posten {n} kostet vier Euro." for n in range(new)]
    found = passages_between(earlier, later, "de")
    assert len(found) == passages
    assert passages == 1 or (found[7].removed, found[7].added) == ("drei ", "vier ")


def test_pages_that_gaps_compares():
    pages = [{"text": article("space", n)[1], "section": "All"} for n in range(110)]
    pages += [{"text": article(s, n)[1]} for s in ("sport", "garden", "money") for n in range(40)]
    with corpus_of(pages) as corpus:
        draft = article("space", 999)[1]
        nearest, selected = gaps(corpus, draft), gaps(corpus.select("section:All"), draft)
    assert (len(nearest.pages), len(selected.pages)) == (20, 100)
    assert selected.pages[:20] == nearest.pages


def test_older_articles_still_lend_their_tags_but_are_not_checked(tmp_path, monkeypatch):
    monkeypatch.setattr(learning, "NEWEST", 24)
    monkeypatch.setattr(learning, "EXAMPLES", 24)
    records = posts()
    for record in records:
        if record["url"].endswith(("money/3", "money/9")):
            record["tags"] = ("Hamburg",)
    report(write_articles(tmp_path, records))
    missing = [row["url"] for row in table(tmp_path, "tags-missing") if row["tag"] == "Finanzen"]
    assert missing == ["https://blog.test/money/9"]
    older = [r for r in posts() if "/space/" not in r["url"] or r["published"] < "2020-05"]
    with corpus_of(older) as corpus:
        assert "Weltraum" in [one.tag for one in tags(corpus, untagged("space")["text"], limit=5)]


def test_rare_tags_are_compared_by_spelling_but_not_by_their_letters(tmp_path, monkeypatch):
    monkeypatch.setattr(care, "COMPARED_TAGS", 5)
    records = posts()
    records[0]["tags"] += ("Transparenz", "Open Data")
    records[1]["tags"] += ("Transparency", "opendata")
    report(write_articles(tmp_path, records))
    assert [row["why"] for row in table(tmp_path, "tags-same")] == ["spelling"]


def test_earlier_articles_that_one_is_compared_with(monkeypatch):
    first, *_, last = flood = on_the_flood(5, 5, 5, 5)
    between = [one | {"title": "", "text": UNRELATED[n]} for n, one in enumerate(flood[1:3])]
    with corpus_of([first, *between, last]) as corpus:
        for most, count in (3, 3), (2, 4):
            monkeypatch.setattr(clustering, "MAX_COMPARED", most)
            assert len(digest(corpus, "2024-03-05").stories) == count


def test_likenesses_that_are_kept_of_an_article(monkeypatch):
    others = [{"text": prose(n), "published": "2024-03-05"} for n in range(100, 160)]
    with corpus_of([*on_the_flood(*[5] * 8), *others]) as corpus:
        for most, is_whole in (7, True), (1, False):
            monkeypatch.setattr(clustering, "MAX_NEIGHBOURS", most)
            sizes = [len(story.pages) for story in digest(corpus, "2024-03-05").stories]
            assert (max(sizes) == 8, sum(sizes)) == (is_whole, 68)


def test_articles_that_are_searched_for_a_storys_beginning(monkeypatch):
    monkeypatch.setattr(stories, "MAX_CONTEXT", 2)
    with corpus_of(on_the_flood(1, 2, 3, 4, 5)) as corpus:
        (story,) = digest(corpus, "2024-03-05").stories
    assert [one.title for one in story.earlier] == ["Hochwasser 2", "Hochwasser 3"]


def test_items_under_a_heading_of_the_digest(tmp_path, monkeypatch):
    monkeypatch.setattr(digest_page, "MAX_ITEMS", 2)
    with serve() as site:
        paper = Paper(site)
        for number, text in enumerate(UNRELATED):
            paper.publish(f"/{number}", time.time() - 60, text, text[:20])
        crawl(tmp_path, paper.feed)
    report(tmp_path)
    page = tmp_path / "report/digest.html"
    assert len(select(page, ".stories h3")) == 2 and "… and 1 more" in page.read_text("utf-8")


def test_folders_in_a_site_filter():
    deepest = "a.test" + "/f" * MAX_FOLDERS
    with corpus_of([{"url": f"https://{deepest}/f/x", "text": FLOOD}, FLOOD]) as corpus:
        assert len(corpus.select(f"site:{deepest}")) == 1
        assert len(corpus.select(f"site:{deepest}/f")) == 0


@pytest.mark.parametrize(
    ("is_whole_site", "entries", "sitemaps"), [(False, 100, 4), (True, 10, 50), (True, 1000, 5)]
)
def test_sitemaps_that_are_read_for_a_hundred_pages(is_whole_site, entries, sitemaps):
    budget = Budget(100, samples=is_whole_site)
    for _ in range(sitemaps):
        assert budget.allows("a.test", is_sitemap=True)
        budget.count_listing("a.test", entries)
    assert not budget.allows("a.test", is_sitemap=True)


def test_the_length_of_a_tag(tmp_path):
    record = {"id": "a", "text": FLOOD, "tags": ["a" * 80, "b" * 81]}
    (path := tmp_path / "a.jsonl").write_text(json.dumps(record))
    assert [page.tags for _, page, _ in read(path)] == [["a" * 80]]


def test_the_title_of_a_draft():
    assert Draft(text=FLOOD, title="a" * 1000)
    with pytest.raises(ValueError, match="at most 1000 characters"):
        Draft(text=FLOOD, title="a" * 1001)


def test_the_wait_for_another_digest(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("keywd_scrapy.cli.digest._WAIT_SECONDS", 0.05)
    with telling(write_articles(tmp_path, [FLOOD]), 0):
        assert main(["digest", "--new", f"--corpus={tmp_path}"]) == 1
    assert "another digest" in capsys.readouterr().err
