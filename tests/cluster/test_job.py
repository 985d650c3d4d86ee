"""Whole jobs. Each takes a while, so each shows much."""

import json
import os
import shutil
import threading
from contextlib import chdir
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

from keywd_scrapy.resources import BUNDLED
from tests.support.archives import response, write_warc
from tests.support.command import exported, keywd
from tests.support.corpora import html_page, prose
from tests.support.spark import (
    ENVIRONMENT,
    FOR_TINY_JOBS,
    assert_same_results,
    require_spark,
    run_job,
    spark_program,
    table,
)

BLOG = "https://blog.example/"


def test_the_job_agrees_with_ingest_although_a_worker_dies(job):
    assert "Lost executor" in job.said
    assert all(name in job.said for name in ("junk.warc", "news.warc.gz", "lost.warc"))
    assert_same_results(job.out, job.folder / "local", cwd=job.folder)
    assert len(table(job.out, "topics")) > 1
    terms = [row["term"] for row in table(job.out, "df")]
    assert [term for term in terms if term.startswith(("quasten", "dorsch"))] == ["dorsch"]


def test_the_documents_have_the_right_values(job):
    documents = {row["url"]: row for row in table(job.out, "documents")}
    assert documents[BLOG + "1"]["duplicates"] == [BLOG + "print/1"]
    assert documents[BLOG + "1"]["duplicate_titles"] == ["Post"]
    assert documents[BLOG + "2"]["anchors"] == {"Verweis": 4}
    assert [documents[BLOG + n]["text"] for n in "034"] == [prose(0), prose(3), prose(22)]
    assert documents[BLOG + "0"]["fetched"] == "2026-06-01T12:00:00Z"
    kinds = [documents[BLOG + name]["kind"] for name in ("day", "quoted", "paid")]
    assert kinds == ["front", "article", "paywall"]
    tagged = documents[BLOG + "tagged"]
    best = tagged["keywords"]["phrases"][0]
    assert (tagged["tags"], best["term"]) == (["Hafen", "Zoll"], "Containerhafen")
    assert 0 < best["score"] < 1
    written = [documents[(job.folder / f"more/a.{end}").as_uri()] for end in ("docx", "odt")]
    assert [one["text"] for one in written] == [prose(61), prose(64)]
    assert documents[BLOG + "plan"]["media_type"] == "application/pdf"
    zipped = (job.folder / "more/a.zip").as_uri()
    assert [documents[url]["tags"] for url in ("row", f"{zipped}/a.md")] == [
        ["Bau", "Verkehr"],
        ["Rat"],
    ]
    assert documents[f"{zipped}/b.csv?row=2"]["text"] == prose(63)
    assert {"reason": ".png file", "place": None, "count": 1} in table(job.out, "skipped")
    own = documents["Bergfeld"]
    assert (own["published"], own["authors"]) == ("2024-03-05", ["Jo Tal"])
    assert json.loads(own["meta"]) == {"Art": [1]}
    assert table(job.out, "names") == [{"name": "Anna Bergfeld", "type": "person", "pages": 2}]


def test_rows_of_the_output_can_be_ingested(job, tmp_path):
    rows = [row for row in table(job.out, "documents") if row["published"]]
    (tmp_path / "part-0.json").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    keywd("ingest", "part-0.json", "--no-report", cwd=tmp_path)
    derived = dict.fromkeys(("pagerank", "keywords", "topic", "duplicates"))
    with chdir(job.folder):
        expected = [page | derived for page in exported("local") if page["published"]]
    assert [page | derived for page in exported(tmp_path / "output")] == expected


def test_the_folder_refuses_another_job(job, cluster):
    code, messages = run_job(cluster, [*job.command, "--fast"], cwd=job.folder)
    assert code == 1
    assert "holds a job with other inputs, options or stop lists" in messages


def test_a_job_without_a_page_fails_and_a_rerun_fetches_the_failed_download(tmp_path):
    require_spark()
    (tmp_path / "junk.warc").write_bytes(b"no archive")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = ["cluster", "junk.warc", f"http://127.0.0.1:{server.server_port}/late.warc"]
        command += ["--master", "local", "--dedupe", "none", "--out", "out"]
        where = {"cwd": tmp_path, "env": os.environ | ENVIRONMENT | FOR_TINY_JOBS}
        said = keywd(*command, expect=1, **where).stderr
        write_warc(tmp_path / "late.warc", [response(BLOG, html_page("Spät", prose(1)))])
        keywd(*command, **where)
        server.shutdown()
    assert "junk.warc, offset 0: not a WARC record" in said and "Downloads that failed: 1" in said
    assert said.splitlines()[-1].startswith("keywd: no pages in the input: 1 × download failed")
    assert [row["title"] for row in table(tmp_path / "out", "documents")] == ["Spät"]
    assert [row["reason"] for row in table(tmp_path / "out", "skipped")] == ["not a WARC record"]
    assert not list((tmp_path / "out").glob("_[cw]*"))


FLAKY = """
from pathlib import Path

class Flaky:
    name = "flaky"

    def extract(self, document, corpus, count):
        return [(Path({word!r}).read_text(), len(corpus))]
"""


def test_spark_submit_goes_on_after_a_failure(cluster, archives, tmp_path):
    word, out = tmp_path / "word", tmp_path / "out"
    (tmp_path / "flaky.py").write_text(FLAKY.format(word=str(word)), encoding="utf-8")
    shutil.copy(BUNDLED / "keywd_scrapy/__main__.py", tmp_path / "job.py")
    extractors = ["-s", "KEYWD_EXTRACTORS=flaky.Flaky"]
    options = ["--dedupe", "fingerprint", "--lang", "de", "--tld", "example", "--fast", *extractors]
    command = [spark_program("spark-submit"), "--master", cluster.url, "--py-files", "flaky.py"]
    command += ["job.py", "cluster", archives.as_uri(), "--out", out.as_uri(), *options]

    code, messages = run_job(cluster, command, cwd=tmp_path)
    assert code == 1
    assert "keywd: Spark failed: the extractor flaky failed on" in messages, messages[-5000:]

    word.write_text("mended", encoding="utf-8")
    code, messages = run_job(cluster, command, cwd=tmp_path)
    assert code == 0, messages[-5000:]
    stages = [line for line in messages.splitlines() if line.startswith("Stage ")]
    assert [line for line in stages if "earlier run" not in line] == ["Stage documents"]
    keywd("ingest", archives, "--no-report", "--corpus", "local", *options, cwd=tmp_path, expect=1)
    assert_same_results(out, tmp_path / "local", *extractors, cwd=tmp_path)
