import gzip
import json
import sqlite3
import subprocess
import time
import zipfile
from contextlib import closing, suppress

import pytest

from keywd_scrapy.resources import BUNDLED
from tests.support.archives import demo_records, members, response, write_warc
from tests.support.command import KEYWD, exported, keywd
from tests.support.corpora import html_page, prose
from tests.support.pdfs import make_pdf


def ingest(corpus, *arguments, **options):
    return keywd("ingest", *arguments, "--no-report", "--corpus", corpus, **options)


def export(corpus):
    return keywd("export", "--corpus", corpus).stdout


def site(size):
    return [
        response(f"http://a.example/{n}", html_page(n, prose(n), links=[n // 2, (n * 7) % size]))
        for n in range(size)
    ]


def test_the_sample_archive_is_the_demo_site_and_gives_a_report(tmp_path):
    assert gzip.decompress((BUNDLED / "res/demo.warc.gz").read_bytes()) == b"".join(demo_records())
    last_line = keywd("ingest", "demo", cwd=tmp_path).stderr.splitlines()[-1]
    assert last_line.endswith("index.html")
    assert "Wärmeplanung" in (tmp_path / "output/index.html").read_text(encoding="utf-8")


def test_workers_order_and_repetition_change_nothing(tmp_path):
    records = demo_records()
    whole = write_warc(tmp_path / "whole.warc.gz", records)
    ingest(tmp_path / "one", whole, "--workers", 1)
    expected = export(tmp_path / "one")
    assert "ingested before" in ingest(tmp_path / "one", whole).stderr
    assert export(tmp_path / "one") == expected
    ingest(tmp_path / "two", write_warc(tmp_path / "b.warc", records[:4:-1]), "--workers", 2)
    ingest(tmp_path / "two", write_warc(tmp_path / "a.warc", records[:9]), "--workers", 2)
    assert export(tmp_path / "two") == expected


def stored_visits(corpus):
    uri = f"{(corpus / 'pages.sqlite').as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as db:
        return db.execute("SELECT count(*) FROM visits").fetchone()[0]
    return 0


def test_a_killed_ingest_resumes(tmp_path):
    archive = write_warc(tmp_path / "a.warc.gz", site(150))
    ingest(tmp_path / "unbroken", archive)
    command = [*KEYWD, "ingest", archive, "--workers", "1", "--corpus", tmp_path / "killed"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not stored_visits(tmp_path / "killed"):
            time.sleep(0.005)
        process.kill()
        process.stderr.read()  # ends only when the workers have gone too
    assert "going on after" in ingest(tmp_path / "killed", archive).stderr
    assert export(tmp_path / "killed") == export(tmp_path / "unbroken")


def test_redirects_and_other_spellings_join_up_links(tmp_path):
    records = [
        response("http://a.example/", html_page("Start", prose(1), links=["/old"])),
        response("http://a.example/old", "", status=301, headers={"Location": "/new"}),
        response("<http://a.example/new?utm_source=x>", html_page("Ziel", prose(2))),
    ]
    ingest(tmp_path, write_warc(tmp_path / "a.warc", records))
    start, target = exported(tmp_path)
    assert target["url"] == "http://a.example/new?utm_source=x"
    assert target["pagerank"] == pytest.approx(start["pagerank"] * 1.85)


def test_the_later_capture_of_a_url_stays(tmp_path):
    records = [
        response("http://a.example/", html_page(year, prose(year)), date=f"{year}-01-01T00:00:00Z")
        for year in (2024, 2026, 2025)
    ]
    ingest(tmp_path, write_warc(tmp_path / "a.warc", records))
    assert [document["title"] for document in exported(tmp_path)] == ["2026"]


def test_damage_is_named_and_the_rest_is_kept(tmp_path):
    parts = members(site(3))
    (tmp_path / "a.warc.gz").write_bytes(parts[0] + parts[1][:200] + parts[2])
    (tmp_path / "b.jsonl").write_text('{"id": "x", "text": "Ein Haus am See"}\n{oops\n{"id": 1}\n')
    (tmp_path / "c.txt").write_bytes(b"\x00\x01\x02")
    messages = ingest("corpus", ".", cwd=tmp_path).stderr
    for place in (f"a.warc.gz, offset {len(parts[0])}", "b.jsonl, line 2", "line 3", "c.txt"):
        assert f"{place}: " in messages
    urls = {document["url"] for document in exported(tmp_path / "corpus")}
    assert urls == {"http://a.example/0", "http://a.example/2", "x"}


def test_a_cut_archive_fails_every_time_until_it_is_whole(tmp_path):
    whole, archive = b"".join(members(site(3))), tmp_path / "a.warc.gz"
    archive.write_bytes(whole[:-100])
    for _ in range(2):
        said = ingest(tmp_path / "c", archive, expect=1).stderr
        assert "cut or damaged record" in said and "could not be read to the end" in said
    assert len(exported(tmp_path / "c")) == 2
    archive.write_bytes(whole)
    ingest(tmp_path / "c", archive)
    assert len(exported(tmp_path / "c")) == 3


def test_a_wacz_file_gives_the_pages_of_its_archives(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.wacz", "w") as package:
        package.writestr("archive/one.warc.gz", b"".join(members(site(3)[:2])))
        package.writestr("archive/two.warc", site(3)[2], zipfile.ZIP_DEFLATED)
        package.writestr("pages/pages.jsonl", '{"url": "http://a.example/9", "text": "Nein"}')
    (tmp_path / "b.wacz").write_bytes((tmp_path / "a.wacz").read_bytes()[:900])
    said = ingest("c", ".", cwd=tmp_path, expect=1).stderr
    assert "b.wacz: cut or damaged WACZ file" in said
    assert [document["title"] for document in exported(tmp_path / "c")] == ["0", "1", "2"]


def test_the_summary_counts_the_pdf_files_that_the_option_then_reads(tmp_path):
    (tmp_path / "a.pdf").write_bytes(make_pdf("Die Satzung gilt ab Mai.", Title="Satzung"))
    pdf = {"Content-Type": "application/pdf"}
    plan = response("http://a.example/p", make_pdf("Der Plan liegt aus.", Title="Plan"), 200, pdf)
    write_warc(tmp_path / "a.warc", [plan, *site(1)])
    assert "With --pdf, 2 PDF files would be read." in ingest("c", ".", cwd=tmp_path).stderr
    assert "--pdf" not in ingest("c", ".", "--pdf", cwd=tmp_path).stderr
    ingest("c", ".", "--sync", cwd=tmp_path)
    assert [document["title"] for document in exported(tmp_path / "c")] == ["0", "Plan", "Satzung"]


def test_an_ingest_that_finds_nothing_new_writes_nothing(tmp_path):
    def state():
        files = (path for path in (tmp_path / "c").rglob("*") if path.is_file())
        return {path: path.stat().st_mtime_ns for path in files if path.suffix != ".lock"}

    write_warc(tmp_path / "a.warc", site(3))
    (tmp_path / "b.txt").write_text(prose(7))
    ingest("c", ".", cwd=tmp_path)
    before = state()
    assert "not read again: 2" in ingest("c", ".", "--sync", cwd=tmp_path).stderr
    assert state() == before


def test_a_folder_has_links_and_follows_its_files(tmp_path):
    folder = tmp_path / "Meine Bücher"
    folder.mkdir()
    (folder / "a.HTM").write_text(html_page("A", prose(1), links=["über uns.html"]), "utf-8")
    (folder / "über uns.html").write_text(html_page("B", prose(2)), "utf-8")
    keywd("ingest", folder, "--corpus", folder / "output")
    (folder / "über uns.html").write_text(html_page("Neu", prose(3)), "utf-8")
    ingest(folder / "output", folder)
    first, second = exported(folder / "output")
    assert (first["links"][0]["url"], second["title"]) == (second["url"], "Neu")


def test_an_export_can_be_ingested(tmp_path):
    ingest(tmp_path / "first", "demo")
    (tmp_path / "export.jsonl").write_text(export(tmp_path / "first"), "utf-8")
    ingest(tmp_path / "second", tmp_path / "export.jsonl")
    expected = [document | {"duplicates": []} for document in exported(tmp_path / "first")]
    assert exported(tmp_path / "second") == expected


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["missing.warc"], 2, "no file or folder missing.warc"),
        (["a.rtf"], 2, "cannot tell what a.rtf holds"),
        (["empty.jsonl"], 1, "it is empty"),
        (["a.pdf"], 2, "add --pdf"),
        (["http://ada:secret@127.0.0.1/a.warc"], 2, "with a password"),
        (["a.jsonl", "--lang", "deutsch"], 2, "two-letter codes"),
        (["a.jsonl", "--lang", "FR"], 1, "not chosen by --lang"),
        (["a.jsonl", "--corpus", "a.pdf"], 1, "cannot write to a.pdf"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, arguments, status, cause):
    (tmp_path / "a.pdf").touch()
    (tmp_path / "a.rtf").touch()
    (tmp_path / "empty.jsonl").touch()
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "a", "text": prose(1)}))
    (line,) = keywd("ingest", *arguments, cwd=tmp_path, expect=status).stderr.splitlines()
    assert cause in line


def test_documents_with_one_id_are_counted_and_named(tmp_path):
    for name in "ab":
        lines = [{"id": "x", "text": f"Ein Text aus {name}."}, {"id": name, "text": name * 9}]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    said = keywd("ingest", "a.jsonl", "b.jsonl", "--no-report", cwd=tmp_path).stderr
    assert "b.jsonl: two documents are named x" in said
    assert "Pages read: 3" in said and "1 × another capture" in said
