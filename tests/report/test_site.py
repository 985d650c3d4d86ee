import json

import pytest

from keywd_scrapy import Corpus, Keyword
from keywd_scrapy.report.paths import document_path, list_name
from tests.support.command import keywd
from tests.support.corpora import html_page, make_corpus, prose
from tests.support.reports import dead_links, files, linked, report, rows, select, table, texts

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


def test_no_link_is_dead(demo, odd, news):
    assert dead_links(demo) == dead_links(odd) == dead_links(news) == []


def test_the_overview_accounts_for_every_url(demo):
    overview = demo / "index.html"
    with Corpus.open(demo) as corpus:
        assert sorted(texts(overview, ".pages a")) == sorted(document.title for document in corpus)
    assert {"Übersichtsseite", "Bezahlschranke"} == set(texts(overview, ".pages .badge"))
    sections = {"Politik", "Wirtschaft", "Kultur", "Wissen", "Sport"}
    assert set(texts(overview, ".tiles h3")) == sections
    assert "von robots.txt verboten (1)" in texts(demo / "report/skipped.html", "summary")
    assert any("/druck/" in text for text in texts(demo / "report/skipped.html", "#duplicates a"))


def test_a_document_shows_its_extractors_and_copies(demo):
    page = page_about(demo, "politik/waermeplanung.html")
    assert texts(page, ".extractors h3") == ["phrases", "tf", "tfidf"]
    terms, alone = texts(page, ".extractors a"), texts(page, "td.alone a")
    assert "kommunale Wärmeplanung" in alone
    assert all(terms.count(term) == 1 for term in alone)
    assert "1 Dublette" in texts(page, "aside h2")


def test_any_extractor_gets_the_tf_and_df_of_its_phrases(tmp_path):
    sentences = ["Im alten Hafen liegt der alte Hafen.", "Der alte Hafen.", "Ein Hafen für Alte."]
    make_corpus(
        tmp_path, {f"{SITE}{n}": html_page(n, s, prose(n)) for n, s in enumerate(sentences)}
    )
    report(tmp_path, "de", [f"{__name__}.Harbour"])
    page = tmp_path / document_path(f"{SITE}0")
    assert texts(page, ".extractors td") == ["alter Hafen", "2", "?!", "0"]
    figures = [list(row.values())[3:] for row in table(tmp_path, "document-keywords")[:2]]
    assert figures == [["alter Hafen", "2", "2", "-1,5"], ["?!", "0", "0", "0"]]
    assert texts(page, ".extractors h3") == ["<mine>"]
    assert dead_links(tmp_path) == []


def test_markup_stays_text_and_only_web_urls_become_links(odd, markup):
    page = odd / document_path(SITE)
    assert texts(page, "h1") == [markup]
    for path in [odd / "index.html", *(odd / "report").glob("*.html")]:
        assert not select(path, "img, script:not([src]), [href^=javascript], [href^=file]")
    assert {markup, "'=1+1"} <= {row["title"] for row in table(odd, "documents")}


def test_an_unsupported_language_is_noted(odd):
    assert "has no grammar (fi" in texts(odd / "index.html", ".notice")[0]
    assert select(odd / document_path("file:///tmp/a.txt"), ".notice")
    assert not select(odd / document_path("zh"), ".notice")


def test_csv_suits_a_german_excel(demo):
    assert (demo / "report/documents.csv").read_bytes().startswith(b"\xef\xbb\xbfurl;title;")
    ranks = [row["pagerank"] for row in table(demo, "documents")]
    assert all(rank.startswith("0,") for rank in ranks)
    assert sum(float(rank.replace(",", ".")) for rank in ranks) == pytest.approx(1)


def test_an_empty_corpus_gets_an_overview(tmp_path):
    assert texts(report(small_corpus(tmp_path, "")), "dd")[0] == "0"


def test_a_chapter_is_listed_before_its_sections(tmp_path):
    titles = ["2. Zug", "2.2. Bahn", "2.2.1. Achse", "2.10. Auto", "10. Apfel"]
    pages = {f"{SITE}{n}": html_page(title, prose(n)) for n, title in enumerate(reversed(titles))}
    assert texts(report(make_corpus(tmp_path, pages)), ".pages td > a") == titles


def test_a_table_that_fits_the_overview_has_no_list_pages(demo):
    assert not (demo / "report" / list_name(1)).exists()


def test_a_list_page_links_to_its_neighbours_and_both_ends(tmp_path, monkeypatch):
    monkeypatch.setattr("keywd_scrapy.report.pages.ROWS_PER_LIST", 1)
    report(small_corpus(tmp_path, "abcdefghijklmnop"))
    assert texts(tmp_path / "index.html", ".pager") == ["1 2 3 4 5 6 … 16"]
    assert texts(tmp_path / "report" / list_name(9), ".pager") == [
        "1 … 4 5 6 7 8 9 10 11 12 13 14 … 16"
    ]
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
    pages = {
        f"{SITE}{n}": html_page("Wärmeplanung", "Die Wärmeplanung kommt. " * 15, prose(n, 1))
        for n in "12"
    }
    others = {f"{SITE}{name}": html_page(name, prose(name)) for name in "abc"}
    report(make_corpus(tmp_path, pages | others, dedupe="none"))
    assert texts(tmp_path / "report/advice.html", "li li small") == list(pages)


def test_dates_authors_section_description_and_format_are_shown(demo):
    page = page_about(demo, "politik/waermeplanung.html")
    with Corpus.open(demo) as corpus:
        document = corpus[texts(page, "p.muted a")[0]]
    facts = dict(zip(texts(page, ".facts dt"), texts(page, ".facts dd"), strict=True))
    assert facts["Erschienen"] == ".".join(reversed(document.published[:10].split("-")))
    assert (facts["Von"], facts["Bereich"]) == (document.authors[0], "Politik")
    assert (facts["Format"], texts(page, ".lead")) == ("text/html", [document.description])
    [row] = [row for row in table(demo, "documents") if row["url"] == document.url]
    assert (row["published"], row["authors"]) == (document.published, document.authors[0])


def test_a_word_with_digits_has_as_many_marks_as_its_tf(tmp_path):
    text = "Das Format MP3 ist alt. Wer MP3 hört, braucht wenig Platz."
    report(make_corpus(tmp_path, {SITE: html_page("MP3", text)}))
    [link] = [a for a in select(tmp_path / document_path(SITE), "td a") if a.text == "MP3"]
    with Corpus.open(tmp_path) as corpus:
        assert corpus[0].tf("MP3") == corpus.df("MP3") + 1 == 2
    assert link.attrs["data-at"] == "11.3.17.3"
    assert ["MP3", "2"] in rows(tmp_path / document_path(SITE), ".extractors")


def test_titles_are_whole_in_the_csv_as_far_as_excel_takes_them(tmp_path):
    titles = {"a": "Wort " * 60 + "Ende", "b": "😀" * 20_000}
    lines = [json.dumps({"id": n, "title": t, "text": prose(n)}) for n, t in titles.items()]
    (tmp_path / "in.jsonl").write_text("\n".join(lines), encoding="utf-8")
    keywd("ingest", tmp_path / "in.jsonl", "--corpus", tmp_path / "out")
    written = {row["url"]: row["title"] for row in table(tmp_path / "out", "documents")}
    assert written == {"a": titles["a"], "b": "😀" * 16_383 + "…"}


def test_sites_and_sections_show_what_sets_them_apart_and_list_their_pages(tmp_path):
    def about(subject, seed):
        lead = f"Die {subject} kommt. Wir erklären die {subject}, denn die {subject} betrifft alle."
        return html_page(f"Was die {subject} bringt, Teil {seed}", lead, prose(seed, 4))

    pages = {f"{SITE}geld/{n}": about("Inflation", n) for n in range(3)}
    pages |= {f"{SITE}kultur/{n}": about("Oper", n) for n in range(3, 5)}
    pages |= {f"https://b.test/{n}": about("Regatta", n) for n in range(5, 7)}
    overview = report(make_corpus(tmp_path, pages))
    leading = ".chips li:first-child"
    assert texts(overview, f"#sites {leading}") == ["Inflation", "Regatta"]
    assert texts(overview, f"#sections {leading}") == ["Inflation", "Oper"]
    members = texts(linked(overview, "#sections h3 a")["kultur/"], "#members a")
    assert members == [f"Was die Oper bringt, Teil {n}" for n in (3, 4)]


def test_a_selection_gets_a_report_of_its_own(news, tmp_path):
    before, out = files(news), tmp_path / "new/folder"
    where = ["--where", "section:Kultur after:2024-02", "--corpus", news]
    keywd("report", *where, "--out", out, "-s", "KEYWD_REPORT_LANGUAGE=en")
    with Corpus.open(news) as corpus:
        selection = corpus.select("section:Kultur after:2024-02")
        urls, opera = selection.urls, selection.df("Oper")
    assert [row["url"] for row in table(out, "documents")] == urls
    assert f"after:2024-02-01 · {len(urls)} of 90 pages" in texts(out / "index.html", ".notice")[0]
    assert {row["keyword"]: row["df"] for row in table(out, "keywords")}["Oper"] == str(opera)
    whole = {row["url"]: row["tfidf"] for row in table(news, "documents")}
    assert all(row["tfidf"] == whole[row["url"]] for row in table(out, "documents"))
    assert dead_links(out) == []
    assert files(news) == before


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--where", "Oper"], 2, "--where needs --out"),
        (["--where", "Oper", "--out", "."], 2, "--where needs --out"),
        (["--where", "Einhorn", "--out", "../none"], 1, "Einhorn"),
        (["--out", "../news.jsonl"], 1, "it is a file"),
    ],
)
def test_a_selection_that_cannot_be_written_is_refused_in_one_line(news, options, code, message):
    result = keywd("report", "--corpus", ".", *options, cwd=news, expect=code)
    [line] = result.stderr.splitlines()
    assert message in line
    assert not (news.parent / "none").exists()
