"""Whole jobs on a standalone master with two workers. Each takes a while, so each shows much."""

import random
import shutil

import pytest

from keywd_scrapy.resources import BUNDLED
from tests.support.archives import SAMPLE_SITE, demo_records, members, response, write_warc
from tests.support.command import KEYWD, keywd
from tests.support.corpora import html_page, prose, reworded
from tests.support.spark import assert_same_results, run_job, spark_program, table

BLOG = "https://blog.example/"
BANNER = "Diesen Absatz wiederholt das Blog auf jeder Seite, obwohl er zu keinem Beitrag gehört."


def post(path, text, *links, head="", **options):
    return response(BLOG + path, html_page("Post", text, BANNER, links=links, head=head), **options)


def moved(path, target):
    return response(BLOG + path, "", 301, {"Location": BLOG + target})


def tangle():
    """Copies of copies, in buckets that overflow, with canonical links of every kind."""
    rng, words = random.Random(1), prose(30, 29).split()
    texts = [" ".join(words[20 * n : 19 * n + 200]) for n in range(8)]
    texts += [reworded(prose(31 + n % 2), rng.choice([13, 19, 50]), n % 13) for n in range(30)]
    texts += [prose(40 + n % 16, 4) for n in range(20)]
    urls = [f"https://s{n}.example/{rng.choice(['', 'a', 'print'])}" for n in range(len(texts))]
    links = {n: rng.choice(urls[-24:]) for n in rng.sample(range(8, len(urls)), 24)}
    for n, (url, text) in enumerate(zip(urls, texts, strict=True)):
        head = f'<link rel="canonical" href="{links[n]}">' if n in links else ""
        yield response(url, html_page("Kopie", text, head=head))


@pytest.fixture
def archives(tmp_path):
    folder = tmp_path / "archives"
    folder.mkdir()
    unfollowed = '<meta name="robots" content="nofollow">'
    blog = [
        *(post(f"{n}", prose(n), f"/{n + 1}", "/older", "/print/1", SAMPLE_SITE) for n in range(6)),
        post("print/1", reworded(prose(1))),
        post("mobile", prose(20), head='<link rel="canonical" href="/2">'),
        post(
            "guests",
            f"{prose(21)} Quastenflosser Dorsch",
            "/3",
            "https://spam.example/",
            head=unfollowed,
        ),
        post("4", prose(22), "https://far.example/", date="2026-04-01T12:00:00Z"),
        *(moved("older", "old"), moved("old", "mobile"), moved("x", "y"), moved("y", "x")),
        response(BLOG + "5", "gone", 404, date="2027-01-01T12:00:00Z"),
        response(BLOG + "empty", html_page("")),
    ]
    write_warc(folder / "blog [1].warc", blog)
    write_warc(folder / "tangle.warc.gz", tangle())
    *whole, last = members(demo_records())
    (folder / "news.warc.gz").write_bytes(b"".join(whole) + last[:200])
    (folder / "junk.warc").write_bytes(b"no archive")
    return folder


def test_the_job_agrees_with_ingest_although_a_worker_dies(cluster, archives, tmp_path):
    (tmp_path / "res").mkdir()
    (tmp_path / "res/keywd.properties").write_text("seeds = demo\ndepth = 1\n", encoding="utf-8")
    stop_words = (BUNDLED / "res/stopwords.txt").read_text(encoding="utf-8") + "\nQuastenflosser\n"
    (tmp_path / "res/stopwords.txt").write_text(stop_words, encoding="utf-8")
    (archives / "lost.warc").symlink_to("nowhere")
    command = [*KEYWD, "cluster", "archives", "--master", cluster.url, "--out", "out [1]"]

    code, messages = run_job(cluster, command, kill_at="texts", cwd=tmp_path)

    assert code == 0, messages
    assert "Lost executor" in messages
    assert all(name in messages for name in ("junk.warc", "news.warc.gz", "lost.warc"))
    keywd("ingest", "archives", "--no-report", "--corpus", "local", cwd=tmp_path, expect=1)
    out = tmp_path / "out [1]"
    assert_same_results(out, tmp_path / "local", cwd=tmp_path)
    documents = {row["url"]: row for row in table(out, "documents")}
    assert documents[BLOG + "1"]["duplicates"] == [BLOG + "print/1"]
    assert documents[BLOG + "2"]["anchors"] == {"Verweis": 4}
    assert documents[BLOG + "4"]["text"] == prose(22)
    terms = [row["term"] for row in table(out, "df")]
    assert [term for term in terms if term.startswith(("quasten", "dorsch"))] == ["dorsch"]

    code, messages = run_job(cluster, [*command, "--fast"], cwd=tmp_path)
    assert code == 1
    assert "holds a job with other inputs, options or stop lists" in messages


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
    keywd("ingest", archives, "--no-report", "--corpus", "local", *options, cwd=tmp_path)
    assert_same_results(out, tmp_path / "local", *extractors, cwd=tmp_path)
