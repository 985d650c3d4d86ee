"""A crawl reads the web as the standards say, and survives a user's slips."""

import re
from itertools import count
from secrets import token_hex

import pytest

from keywd_scrapy.corpus import reasons
from keywd_scrapy.crawl.budget import MISSES_PER_PAGE, SPARE_MISSES
from keywd_scrapy.crawl.overrides import MAX_HEADER_BYTES
from tests.support.command import exported, keywd
from tests.support.corpora import html_page, prose
from tests.support.crawling import changes, column, crawl, documents, page, pages_of, reasons_in
from tests.support.pdfs import encrypted_pdf, make_pdf
from tests.support.server import Reply, serve

FAST = "-sDOWNLOAD_DELAY=0"


def test_headers_and_redirects(tmp_path):
    pages = {
        "/preview": Reply(page("preview"), headers={"X-Robots-Tag": "max-image-preview: none"}),
        "/shy": page("shy", "/preview", head='<meta name="robots" content="noindex">'),
        "/d/moved": Reply('<base href="/elsewhere/">', 302, {"Location": "target"}),
        "/d/target": page("target"),
        "/policy": Reply(page("policy"), headers={"Content-Security-Policy": "a" * 40_000}),
        "/overlong": Reply(page("overlong"), headers={"X-Long": "a" * (MAX_HEADER_BYTES + 70_000)}),
        "/a-404": Reply("", 404, {"Retry-After": 3600}),
        "/forward": '<meta http-equiv="refresh" content="0; url=/forwarded">',
        "/forwarded": page("forwarded"),
    }
    linked = pages.keys() - {"/d/target", "/forwarded"}
    with serve(pages | {"/": page("/", *linked)}) as site:
        said = crawl(tmp_path, site.url(), depth=1, RETRY_TIMES=0)
    assert documents(tmp_path, site) == {"/", "/preview", "/d/target", "/policy", "/forwarded"}
    assert reasons_in(tmp_path, site) == {"/a-404": "HTTP 404", "/overlong": reasons.BROKEN}
    assert f"1  {reasons.NOINDEX}" in said


def test_a_304_brings_its_robots_tag_and_new_headers_bring_the_whole_page(tmp_path):
    tag = {}

    def article(request):
        headers = {"ETag": '"1"', **tag}
        if request.headers.get("If-None-Match"):
            return Reply("", 304, headers)
        return Reply(page("whole" if "Cookie" in request.headers else "teaser"), 200, headers)

    with serve({"/": page("/", "/a"), "/a": article}) as site:
        crawl(tmp_path, site.url())
        crawl(tmp_path, site.url(), "--refresh", KEYWD_HEADERS="Cookie: paid=1")
        assert [document["title"] for document in exported(tmp_path)] == ["Seite /", "Seite whole"]
        tag["X-Robots-Tag"] = "noindex"
        crawl(tmp_path, site.url(), "--refresh", KEYWD_HEADERS="Cookie: paid=1")
    assert site.statuses[-1] == ("/a", 304)
    assert documents(tmp_path, site) == {"/"}


def test_a_query_is_sent_in_the_pages_encoding(tmp_path):
    front = page("/", "/s?q=Köln").replace("utf-8", "windows-1252").encode("cp1252")
    pages = {"/": Reply(front, headers={"Content-Type": "text/html"}), "/s?q=K%F6ln": page("found")}
    with serve(pages) as site:
        crawl(tmp_path, site.url())
    assert documents(tmp_path, site) == pages.keys()


def test_pdf_files_are_counted_and_then_read(tmp_path):
    pdf = make_pdf("Die Straßen-\nreinigung kommt am Montag in die Altstadt.", Title="Satzung")
    pages = {
        "/a": Reply(pdf, headers={"Content-Type": "application/pdf"}),
        "/b.pdf": Reply(encrypted_pdf(), headers={"Content-Type": "application/octet-stream"}),
    }
    with serve(pages | {"/": page("/", *pages)}) as site:
        assert "2  a PDF file; --pdf reads them" in crawl(tmp_path, site.url())
        crawl(tmp_path, site.url(), "--pdf")
        keywd("crawl", "--refresh", "--corpus", tmp_path, FAST)
    document, _ = exported(tmp_path)
    assert (document["title"], document["media_type"]) == ("Satzung", "application/pdf")
    assert "Straßenreinigung" in document["text"]
    assert reasons_in(tmp_path, site) == {"/b.pdf": "encrypted PDF"}


@pytest.mark.parametrize("library", [None, b""])
def test_a_refresh_of_no_crawl_is_refused_unless_it_names_a_site(tmp_path, library):
    if library is not None:
        (folder := tmp_path / "typo").mkdir()
        (folder / "pages.sqlite").write_bytes(library)
        (folder / "index.html").write_text("a real report")
    said = keywd("crawl", "--refresh", "--corpus", tmp_path / "typo", expect=2).stderr
    assert "holds no crawl to refresh" in said and len(said.splitlines()) == 1
    assert [path.read_text() for path in tmp_path.glob("*/*.html")] in ([], ["a real report"])
    (tmp_path / "typo/index.html").unlink(missing_ok=True)
    with serve({"/": page("/")}) as site:
        assert "Crawling" in crawl(tmp_path / "typo", site.url(), "--refresh")


def test_a_corpus_carries_its_choices_and_stop_lists_to_another_folder(tmp_path):
    keywd("init", cwd=tmp_path)
    (tmp_path / "res/keywd.properties").write_text("dedupe = none\nkeywords = 2\nexclude = /no")
    with (tmp_path / "res/stopwords.txt").open("a", encoding="utf-8") as stop_list:
        stop_list.write("\nMühle\n")
    text = html_page("Bach", "Die Mühle und die Mühle stehen an dem Bach bei der Stadt im Tal.")
    with serve({"/": page("/", "/a", "/copy", "/no"), "/a": text, "/copy": text}) as site:
        keywd("crawl", site.url(), FAST, cwd=tmp_path)
        (elsewhere := tmp_path / "elsewhere").mkdir()
        keywd("crawl", site.url(), "--refresh", FAST, "--corpus", "../output", cwd=elsewhere)
    assert "/no" not in site.fetched
    found = exported(tmp_path / "output")
    assert [len(document["keywords"]["tf"]) for document in found] == [2, 2, 2]
    assert "Mühle" not in str(found[0]["keywords"])


def test_facets_neither_use_up_max_pages_nor_go_first(tmp_path):
    facets, articles = [f"/a?color={n}" for n in range(60)], [f"/z{n}" for n in range(5)]
    with serve(pages_of({"/": facets + articles, "/a": []} | dict.fromkeys(articles, ()))) as site:
        said = crawl(tmp_path, site.url(), "--max-pages", 7)
    assert set(articles) <= documents(tmp_path, site) and len(site.fetched) < 20
    hint = re.search(r"exclude = (\S+)", said)[1]
    assert all(re.search(hint, facet) for facet in facets) and not re.search(hint, articles[0])


def test_dead_links_are_bounded_too(tmp_path):
    with serve({"/": page("/", *(f"/dead{n}" for n in range(200)))}) as site:
        crawl(tmp_path, site.url(), "--max-pages", 2)
    assert len(site.fetched) == 1 + 2 * MISSES_PER_PAGE + SPARE_MISSES


def test_what_a_server_makes_up_for_each_response_is_no_change_and_is_stored_once(tmp_path):
    numbers, paths = count(10**12), [f"/{n}" for n in range(12)]

    def respond(request):
        path = request.path.partition("?")[0]
        links = [f"{link}?_={next(numbers)}" for link in paths] if path == "/" else []
        html = html_page(
            path, prose(path, 60), links=links, head=f'<script nonce="{token_hex()}"></script>'
        )
        return html.replace(
            "<article>", f'<article id="w{token_hex()}"><img src="/i.png?{token_hex()}">'
        )

    with serve(dict.fromkeys(["/", *paths], respond)) as site:
        crawl(tmp_path, site.url())
        size, contents = (tmp_path / "pages.sqlite").stat().st_size, column(tmp_path, "content")
        for _ in range(4):
            crawl(tmp_path, site.url(), "--refresh")
    assert not changes(tmp_path) and column(tmp_path, "content") == contents
    assert (tmp_path / "pages.sqlite").stat().st_size <= 1.5 * size


def test_a_download_is_a_pdf_by_the_name_in_its_header(tmp_path):
    headers = {"Content-Type": "application/octet-stream"}
    headers["Content-Disposition"] = "attachment; filename*=UTF-8''Geb%C3%BChren.PDF"
    pdf = Reply(make_pdf("Die Gebühren steigen im Mai."), headers=headers)
    with serve({"/": page("/", "/file?id=1"), "/file": pdf}) as site:
        crawl(tmp_path, site.url(), "--pdf")
    assert {d["media_type"] for d in exported(tmp_path)} == {"text/html", "application/pdf"}
