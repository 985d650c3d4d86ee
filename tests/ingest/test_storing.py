"""Which capture of a URL is the page, as files come, change and go."""

import json
import os
import signal
import time
from itertools import permutations
from pathlib import PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.writer import write_corpus
from keywd_scrapy.errors import UsageError
from keywd_scrapy.ingest import reading
from keywd_scrapy.ingest.capture import REVISIT
from keywd_scrapy.ingest.finding import find_sources, folders_to_sync
from keywd_scrapy.ingest.job import Ingest
from keywd_scrapy.ingest.sync import Sync
from tests.support.archives import record, response, write_warc
from tests.support.command import keywd
from tests.support.corpora import html_page, parse_html, prose

URL = "http://a.example/"


def ingest(corpus, *paths, sync=False, accept_losses=True, workers=1):
    paths = list(map(str, paths))
    sources, _ = find_sources(paths)
    folders = folders_to_sync(paths, sources) if sync else {}
    with write_corpus(corpus) as writer:
        job = Ingest(writer, reading.ReadOptions(), lambda *_: None)
        synced = Sync(writer.store, sources, folders, accept_losses) if sync else None
        return job.run(sources, workers, synced)


def documents(corpus, *names):
    with Corpus.open(corpus) as opened:
        return [tuple(getattr(document, name) for name in names) for document in opened]


def day(number):
    return f"2026-03-{number:02}T12:00:00Z"


def capture(title, number, url=URL, **headers):
    return response(url, html_page(title, prose(title)), date=day(number), **headers)


def wet(number, **options):
    return record(
        "conversion", URL, b"Text\nNur Text.", "text/plain", **options or {"date": day(number)}
    )


def revisit(number, url=URL, **headers):
    return record(
        "revisit", url, b"HTTP/1.1 200 OK\r\n\r\n", "application/http", day(number), **headers
    )


FIRST, SECOND = capture("A", 1, Payload_Digest="sha1:A"), capture("B", 2)
CAPTURES = {
    "whole before truncated": ([FIRST, capture("B", 2, Truncated="length")], "A", 1),
    "HTML and WET": ([FIRST, wet(1), wet(1, date="2026-03-01T15:00:00Z")], "A", 1),
    "WET of a later capture": ([FIRST, wet(9)], "Text", 9),
    "revisit by digest": ([FIRST, SECOND, revisit(3, Payload_Digest="sha1:A")], "A", 3),
    "revisit by date": ([FIRST, SECOND, revisit(3, Refers_To_Date=day(1))], "A", 3),
    "revisit by id": (
        [FIRST, SECOND, revisit(3, Refers_To=f"<urn:keywd:response:{day(1)}:{URL}>")],
        "A",
        3,
    ),
    "revisit of the latest": ([SECOND, revisit(3)], "B", 3),
    "revisit of nothing": ([SECOND, revisit(3, Payload_Digest="sha1:A")], "B", 2),
}


@pytest.mark.parametrize("case", CAPTURES)
def test_the_same_capture_wins_in_every_order_and_across_runs(tmp_path, case):
    records, title, fetched = CAPTURES[case]
    paths = [write_warc(tmp_path / f"{n}.warc", [one]) for n, one in enumerate(records)]
    for number, order in enumerate(permutations(paths)):
        for run in (order[:1], order[1:]):
            ingest(tmp_path / f"c{number}", *run)
        assert documents(tmp_path / f"c{number}", "title", "fetched") == [(title, day(fetched))]


def test_a_revisit_of_another_url_is_its_copy(tmp_path):
    copy = revisit(2, f"{URL}copy", Refers_To_Target_URI=URL, Refers_To_Date=day(1))
    lost = revisit(2, f"{URL}lost", Payload_Digest="sha1:Z")
    summary = ingest(tmp_path, write_warc(tmp_path / "a.warc", [copy, FIRST, lost]))
    assert documents(tmp_path, "url", "duplicates") == [(URL, (f"{URL}copy",))]
    assert (summary.pages, summary.skipped) == (2, {REVISIT: 1})


def write_lines(path, texts, modified=None):
    lines = (json.dumps({"id": name, "title": name, "text": text}) for name, text in texts.items())
    path.write_text("\n".join(lines))
    if modified:
        os.utime(path, (modified, modified))
    return path


def test_an_undated_line_is_first_seen_when_it_is_ingested(tmp_path):
    before = time.time()
    ingest(tmp_path / "c", write_lines(tmp_path / "a.jsonl", {"a": "Haus."}, modified=1))
    with Corpus.open(tmp_path / "c") as corpus:
        assert corpus["a"].fetched is None
        assert corpus.store.visits.get("a").first_seen >= before


def test_a_page_that_crashed_its_worker_is_read_by_the_next_run(tmp_path, monkeypatch):
    ingest(tmp_path / "c", write_lines(tmp_path / "a.jsonl", {"a": prose("a")}))
    path = write_lines(tmp_path / "a.jsonl", {name: prose(name) for name in "bac"})
    read_line = reading.read_line

    def crash_on_b(capture, page, column):
        if b'"id": "b"' in page.body:
            os.kill(os.getpid(), signal.SIGKILL)
        return read_line(capture, page, column)

    with monkeypatch.context() as patch:
        patch.setattr(reading, "read_line", crash_on_b)
        summary = ingest(tmp_path / "c", path, sync=True, workers=2)
    assert documents(tmp_path / "c", "url") == [("a",), ("c",)]
    assert (summary.pages, summary.unread_files) == (2, 0)
    assert summary.skipped == {"crashed the parser": 1}
    ingest(tmp_path / "c", path)
    assert documents(tmp_path / "c", "url") == [("a",), ("b",), ("c",)]
    assert ingest(tmp_path / "c", path).known_files == 1


def test_of_a_file_that_has_grown_only_the_new_records_are_parsed(tmp_path, monkeypatch):
    ingest(tmp_path / "c", write_lines(tmp_path / "a.jsonl", {"a": prose(1)}))
    read_line = reading.read_line

    def read_only_b(capture, page, column):
        assert b'"id": "b"' in page.body
        return read_line(capture, page, column)

    monkeypatch.setattr(reading, "read_line", read_only_b)
    summary = ingest(
        tmp_path / "c", write_lines(tmp_path / "a.jsonl", {"b": "Neu.", "a": prose(1)})
    )
    assert (summary.pages, summary.skipped) == (2, {})


def test_sync_follows_a_rename_and_leaves_other_folders_alone(tmp_path):
    for name in ("site", "site2"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "alt.html").write_text(html_page(name, prose(name)))
    ingest(tmp_path / "c", tmp_path / "site", tmp_path / "site2")
    renamed = (tmp_path / "site/alt.html").rename(tmp_path / "site/neuer-name.html")
    (tmp_path / "site2/alt.html").unlink()
    assert ingest(tmp_path / "c", tmp_path / "site", sync=True).removed == 1
    expected = [(renamed.as_uri(), ()), ((tmp_path / "site2/alt.html").as_uri(), ())]
    assert documents(tmp_path / "c", "url", "duplicates") == expected
    with pytest.raises(UsageError, match="site2 has no files"):
        ingest(tmp_path / "c", tmp_path / "site", tmp_path / "site2", sync=True)


def test_sync_keeps_the_pages_of_an_archive_that_is_now_cut(tmp_path):
    records = [capture(name, 1, URL + name) for name in "ab"]
    ingest(tmp_path / "c", path := write_warc(tmp_path / "a.warc", records))
    path.write_bytes(path.read_bytes()[:-200])
    assert ingest(tmp_path / "c", path, sync=True).unread_files == 1
    assert documents(tmp_path / "c", "title") == [("a",), ("b",)]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda whole: "", "from 12 pages to 0"),
        (lambda whole: '{"error": "rate limit"}', "from 12 pages to 0"),
        (lambda whole: "<html><h1>502 Bad Gateway</h1></html>\n", "from 12 pages to 0"),
        (lambda whole: "".join(whole.splitlines(keepends=True)[:5]), "from 12 pages to 5"),
        (lambda whole: whole[:-50], "could not be read to the end"),
    ],
)
def test_sync_keeps_the_documents_on_a_files_bad_day(tmp_path, damage, cause):
    path = write_lines(tmp_path / "a.jsonl", {str(n): prose(n) for n in range(12)})
    ingest(tmp_path / "c", path)
    path.write_text(damage(whole := path.read_text()))
    for _ in range(2):
        said = keywd("ingest", path, "--sync", "--no-report", "--corpus", tmp_path / "c", expect=1)
        assert cause in said.stderr.splitlines()[-1]
        assert len(documents(tmp_path / "c", "url")) == 12
    path.write_text("".join(whole.splitlines(keepends=True)[:2]))
    keywd("ingest", path, "--sync", "--accept-losses", "--no-report", "--corpus", tmp_path / "c")
    assert len(documents(tmp_path / "c", "url")) == 2


def test_a_folders_bad_day_keeps_no_other_path_from_being_synced(tmp_path):
    (folder := tmp_path / "texte").mkdir()
    for n in range(8):
        (folder / f"{n}.txt").write_text(prose(n))
    path = write_lines(tmp_path / "a.jsonl", {str(n): prose(20 + n) for n in range(12)})
    ingest(tmp_path / "c", folder, path)
    for n in range(5):
        (folder / f"{n}.txt").unlink()
    write_lines(path, {str(n): prose(20 + n) for n in range(9, 18)})  # new ones are no loss
    summary = ingest(tmp_path / "c", folder, path, sync=True, accept_losses=False)
    assert summary.losses == [f"{folder} would shrink from 8 pages to 3, so none is dropped"]
    assert (summary.removed, len(documents(tmp_path / "c", "url"))) == (9, 8 + 9)


_TEXTS = st.dictionaries(st.sampled_from("abc"), st.sampled_from(["Haus.", "Baum.", "Auto."]))
_EDITS = st.tuples(st.sampled_from("xy"), st.none() | _TEXTS, st.booleans())


@settings(max_examples=15)
@given(st.lists(_EDITS, min_size=2, max_size=4))
def test_a_synced_corpus_equals_one_made_afresh(tmp_path_factory, edits):
    root = tmp_path_factory.mktemp("sync")
    (folder := root / "in").mkdir()
    write_lines(folder / "z.jsonl", {"a": "Immer da."}, modified=1)
    for moment, (name, texts, sync) in enumerate(edits, 2):
        path = write_lines(folder / f"{name}.jsonl", texts or {}, modified=moment)
        if texts is None:
            path.unlink()
        ingest(root / "c", folder, sync=sync)
    ingest(root / "c", folder, sync=True)
    ingest(root / "fresh", folder)
    names = "url", "text", "duplicates"
    assert documents(root / "c", *names) == documents(root / "fresh", *names)


@pytest.mark.parametrize("folder", [r"C:\Meine Bücher", r"\\server\share\Meine Bücher"])
def test_links_between_files_on_windows_lead_to_their_urls(folder):
    page, target = (PureWindowsPath(folder, name).as_uri() for name in ("a.html", "über uns.html"))
    links = parse_html(html_page("A", prose(1), links=["über uns.html"]), page).links
    assert [link["url"] for link in links] == [target]
