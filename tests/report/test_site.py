import os
import shutil

import pytest

from keywd_scrapy import Corpus, KeywdError, Keyword
from keywd_scrapy.report.paths import document_path, list_path
from tests.support.command import keywd
from tests.support.corpora import html_page, make_corpus, prose
from tests.support.reports import dead_links, files, report, select, table, texts
from tests.support.server import Reply, serve

SITE = "https://a.test/"


class Harbour:
    name = "<mine>"

    def extract(self, document, corpus, count):
        return [Keyword("alter Hafen", -1.5), Keyword("?!", 0)]


def small_corpus(folder, names="ab"):
    return make_corpus(folder, {SITE + name: html_page(name, prose(name)) for name in names})


def page_about(folder, ending):
    url = next(row["url"] for row in table(folder, "documents") if row["url"].endswith(ending))
    return folder / document_path(url)


def test_no_link_is_dead(demo, odd):
    assert dead_links(demo) == dead_links(odd) == []


def test_the_overview_accounts_for_every_url(demo):
    overview = demo / "index.html"
    with Corpus.open(demo) as corpus:
        assert texts(overview, ".pages a") == [document.title for document in corpus]
    assert {"Übersichtsseite", "Bezahlschranke"} == set(texts(overview, ".pages .badge"))
    assert texts(overview, ".tiles h3") == ["Politik", "Wirtschaft", "Kultur", "Wissen", "Sport"]
    assert "kommunale Wärmeplanung" in texts(overview, ".chart a")
    assert "von robots.txt verboten (1)" in texts(demo / "report/skipped.html", "summary")
    assert any("/druck/" in text for text in texts(demo / "report/skipped.html", "#duplicates a"))


def test_a_document_shows_its_extractors_copies_and_neighbours(demo):
    page = page_about(demo, "politik/waermeplanung.html")
    assert texts(page, ".extractors h3") == ["phrases", "tf", "tfidf"]
    terms, alone = texts(page, ".extractors a"), texts(page, "td.alone a")
    assert "kommunale Wärmeplanung" in alone
    assert all(terms.count(term) == 1 for term in alone)
    assert "Was die kommunale Wärmeplanung für Eigentümer bedeutet" in texts(page, "aside td a")
    assert "1 Dublette" in texts(page, "aside h2")
    assert "Politik" in texts(page, "aside details:first-of-type a")


def test_the_tf_and_df_of_a_word_are_those_of_the_index(demo):
    rows = [row for row in table(demo, "document-keywords") if row["extractor"] != "phrases"]
    with Corpus.open(demo) as corpus:
        expected = [(corpus[r["url"]].tf(r["keyword"]), corpus.df(r["keyword"])) for r in rows]
    assert [(int(row["tf"]), int(row["df"])) for row in rows] == expected != []


def test_any_extractor_gets_the_tf_and_df_of_its_phrases(tmp_path):
    sentences = ["Im alten Hafen liegt der alte Hafen.", "Der alte Hafen.", "Ein Hafen für Alte."]
    make_corpus(
        tmp_path, {f"{SITE}{n}": html_page(n, s, prose(n)) for n, s in enumerate(sentences)}
    )
    report(tmp_path, "de", [f"{__name__}.Harbour"])
    page = tmp_path / document_path(f"{SITE}0")
    assert texts(page, ".extractors td") == ["alter Hafen", "2", "2", "-1,50", "?!", "0", "0", "0"]
    assert texts(page, ".extractors h3") == ["<mine>"]
    assert dead_links(tmp_path) == []


def test_markup_stays_text_and_only_web_urls_become_links(odd, markup):
    page = odd / document_path(SITE)
    assert texts(page, "h1") == [markup]
    for path in [odd / "index.html", *(odd / "report").glob("*.html")]:
        assert not select(path, "img, script:not([src]), [href^=javascript], [href^=file]")
    assert select(page, "a[href='https://b.test/']")
    assert {markup, "'=1+1"} <= {row["title"] for row in table(odd, "documents")}


def test_an_unsupported_language_is_noted(odd):
    assert "does not support (fi" in texts(odd / "index.html", ".notice")[0]
    assert select(odd / document_path("file:///tmp/a.txt"), ".notice")
    assert not select(odd / document_path("zh"), ".notice")


def test_csv_suits_a_german_excel(demo):
    assert (demo / "report/documents.csv").read_bytes().startswith(b"\xef\xbb\xbfurl;title;")
    ranks = [row["pagerank"] for row in table(demo, "documents")]
    assert all(rank.startswith("0,") for rank in ranks)
    assert sum(float(rank.replace(",", ".")) for rank in ranks) == pytest.approx(1)


def test_the_report_is_the_same_under_another_hash_seed(demo, tmp_path):
    copy = shutil.copytree(demo, tmp_path / "copy")
    keywd("report", "--corpus", copy, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert files(copy) == files(demo)


def test_an_empty_corpus_gets_an_overview(tmp_path):
    assert texts(report(small_corpus(tmp_path, "")), "dd")[0] == "0"


def test_a_table_that_fits_the_overview_has_no_list_pages(demo):
    assert not (demo / list_path(1)).exists()


def test_a_list_page_links_to_its_neighbours_and_both_ends(tmp_path, monkeypatch):
    monkeypatch.setattr("keywd_scrapy.report.site.ROWS_PER_LIST", 1)
    report(small_corpus(tmp_path, "abcdefghijklmnop"))
    assert texts(tmp_path / "index.html", ".pager") == ["1 2 3 4 5 6 … 16"]
    assert texts(tmp_path / list_path(9), ".pager") == ["1 … 4 5 6 7 8 9 10 11 12 13 14 … 16"]
    assert dead_links(tmp_path) == []


@pytest.mark.parametrize(("other", "heading"), [("a", "Linked hosts"), ("b", "Strongest hosts")])
def test_hosts_have_a_pagerank_only_among_several_sites(tmp_path, other, heading):
    urls = [SITE, f"https://{other}.test/2"]
    pages = {url: html_page("Hafen", prose(url), links=["https://c.test/"]) for url in urls}
    overview = report(make_corpus(tmp_path, pages))
    [row] = [row for row in select(overview, "tr") if row.text.startswith("c.test")]
    assert heading in texts(overview, "h2")
    assert ("%" in row.text) == (other == "b")


def test_competing_pages_with_one_title_are_told_apart(tmp_path):
    pages = {f"{SITE}{n}": html_page("Hafen", "Der Hafen wächst. " * 5, prose(n)) for n in (1, 2)}
    report(make_corpus(tmp_path, pages))
    assert texts(tmp_path / "report/advice.html", "li li small") == list(pages)


def test_stale_pages_go_and_foreign_files_stay(tmp_path):
    report(small_corpus(tmp_path / "old", "abc"))
    folder = small_corpus(tmp_path / "new", "ab")
    shutil.copytree(tmp_path / "old/report", folder / "report")
    (folder / "report/d-notes.html").write_text("mine", encoding="utf-8")
    report(folder)
    assert not (folder / document_path(SITE + "c")).exists()
    assert files(folder)["d-notes.html"] == b"mine"


def test_a_foreign_overview_is_not_overwritten(tmp_path):
    (small_corpus(tmp_path) / "index.html").write_text("mine", encoding="utf-8")
    with pytest.raises(KeywdError, match="is not keywd's"):
        report(tmp_path)


def test_a_broken_template_is_named_and_leaves_the_last_report(tmp_path):
    folder = small_corpus(tmp_path / "output")
    report(folder, "en")
    before = files(folder)
    for name, text in {"res/keywd.properties": "", "templates/document.html": "\n{% if %}"}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text, encoding="utf-8")
    [line] = keywd("report", cwd=tmp_path, expect=2).stderr.splitlines()
    assert "document.html, line 2" in line
    assert files(folder) == before
    assert not list(folder.glob(".*"))


def test_changes_lead_to_their_pages_and_three_crawls_give_a_trend(tmp_path):
    def edit(*harbours):
        site.pages["/a"] = html_page("Anleger", prose("a"), *harbours)

    pages = {f"/{name}": html_page(name, prose(name)) for name in "abcd"}
    with serve(pages | {"/": html_page("Start", prose(0), links="abcd")}) as site:
        crawl = ["crawl", site.url(), "--corpus", tmp_path, "-s", "DOWNLOAD_DELAY=0"]
        edit()
        keywd(*crawl)
        assert not (tmp_path / "report/changes.html").exists()
        edit("Der Hafen wächst, sagte der Minister am Montag in der Stadt.")
        keywd(*crawl, "--refresh")
        assert not select(tmp_path / "report/changes.html", ".trend")
        edit("Der Hafen wächst, sagte der Minister am Montag in der Stadt.", "Hafen um Hafen. " * 4)
        del site.pages["/b"]
        site.pages["/"] = html_page("Start", prose(0), links="abd")
        site.pages["/d"] = Reply("", 301, {"Location": "/a"})
        keywd(*crawl, "--refresh")
    page = tmp_path / "report/changes.html"
    assert texts(page, "dd") == ["0", "1", "2", "1"]
    assert texts(page, "li > .badge")[-2:] == ["HTTP 404", f"umgezogen: {site.url('/a')}"]
    assert texts(page, "ins") == [("Hafen um Hafen. " * 4).strip()]
    assert texts(page, "summary")[0] == "Hafen"
    assert texts(page, "details li")[0] == "Anleger +8"
    assert select(page, ".trend")[0].attrs["aria-label"] == "0 → 1 → 9"
    rows = {row["url"]: (row["change"], row["reason"]) for row in table(tmp_path, "changes")}
    assert (rows[site.url("/b")], rows[site.url("/c")]) == (("gone", "HTTP 404"), ("unlinked", ""))
    assert dead_links(tmp_path) == []
