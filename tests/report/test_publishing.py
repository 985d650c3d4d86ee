import os
import shutil
from pathlib import Path

import pytest

from keywd_scrapy import KeywdError
from keywd_scrapy.report import site
from keywd_scrapy.report.content import Content
from keywd_scrapy.report.paths import document_path
from keywd_scrapy.report.status import Faults
from tests.support.audited import sound_page, with_home
from tests.support.command import keywd
from tests.support.corpora import html_page, make_corpus, prose
from tests.support.history import record_crawl
from tests.support.reports import dead_links, files, report, table

ENGLISH = "KEYWD_REPORT_LANGUAGE=en"
SITE = "https://a.test/"


def pages(names):
    shared = "Der Hafen und die Stadt."
    return {f"{SITE}{n}": html_page(n, shared, prose(n, 4), links=["0"]) for n in names}


def stamps(folder):
    paths = [folder / "index.html", *(folder / "report").iterdir()]
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in paths}


def test_a_run_that_changes_nothing_writes_nothing(demo, tmp_path):
    copy = shutil.copytree(demo, tmp_path / "copy")
    before = stamps(copy)
    keywd("report", "--corpus", copy)
    assert stamps(copy) == before


def test_the_report_is_the_same_under_another_hash_seed(demo, tmp_path):
    env = os.environ | {"PYTHONHASHSEED": "7"}
    keywd("report", "--corpus", demo, "--out", tmp_path, env=env)
    assert files(tmp_path) == files(demo)


def test_one_more_page_leaves_the_others_files_and_gives_the_report_of_a_new_corpus(tmp_path):
    grown, new = tmp_path / "grown", tmp_path / "new"
    report(make_corpus(grown, pages(range(30))))
    before = stamps(grown)
    report(make_corpus(grown, pages([30])))
    written = {name for name, stamp in stamps(grown).items() if stamp != before.get(name)}
    assert {name for name in written if name[:2] == "d-"} == {Path(document_path(f"{SITE}30")).name}
    assert "report.js" not in written
    report(make_corpus(new, pages(reversed(range(31)))))
    assert files(grown) == files(new)


@pytest.mark.parametrize("change", ["language", "template", "extractors", "lost", "cut"])
def test_a_page_is_written_again_when_anything_that_it_shows_changes(tmp_path, monkeypatch, change):
    monkeypatch.chdir(tmp_path)
    folder, options = make_corpus(tmp_path / "output", pages("a")), {}
    report(folder)
    page = folder / document_path(f"{SITE}a")
    old = page.read_bytes()
    if change == "language":
        options["language"] = "de"
    elif change == "extractors":
        options["extractors"] = ["keywd_scrapy.extractors.tf.TermFrequency"]
    elif change == "template":
        write_own_template(tmp_path, "mine")
    elif change == "lost":
        page.unlink()
    else:
        page.write_bytes(old[:-100])
    report(folder, **options)
    assert (page.read_bytes() == old) == (change in ("lost", "cut"))


@pytest.mark.parametrize("name", ["../index.html", "words.js", "made-from.json"])
def test_a_damaged_file_is_mended_though_the_corpus_is_the_same(tmp_path, name):
    report(make_corpus(tmp_path, pages("a")))
    before = files(tmp_path)
    (tmp_path / "report" / name).write_text("[]", encoding="utf-8")
    report(tmp_path)
    assert files(tmp_path) == before


def write_own_template(folder, text):
    for name, content in {"res/keywd.properties": "", "templates/document.html": text}.items():
        (folder / name).parent.mkdir()
        (folder / name).write_text(content, encoding="utf-8")


def test_stale_pages_go_and_foreign_files_stay(tmp_path):
    report(make_corpus(tmp_path / "old", pages("abc")))
    folder = make_corpus(tmp_path / "new", pages("ab"))
    shutil.copytree(tmp_path / "old/report", folder / "report")
    of_release_1 = folder / "report/d-0123456789abcdef.dot"
    of_release_1.touch()
    (folder / "report/d-notes.html").write_text("mine", encoding="utf-8")
    report(folder)
    assert not ((folder / document_path(SITE + "c")).exists() or of_release_1.exists())
    assert files(folder)["d-notes.html"] == b"mine"


def test_a_foreign_overview_is_not_overwritten(tmp_path):
    (make_corpus(tmp_path, pages("ab")) / "index.html").write_text("mine", encoding="utf-8")
    with pytest.raises(KeywdError, match="is not keywd's"):
        report(tmp_path)


def test_out_takes_no_foreign_report_and_no_other_corpus(odd, demo, tmp_path):
    (tmp_path / "report").mkdir()
    (tmp_path / "report/style.css").write_text("mine", encoding="utf-8")
    assert "is not keywd's" in keywd("report", "--corpus", odd, "--out", tmp_path, expect=1).stderr
    assert "another corpus" in keywd("report", "--corpus", odd, "--out", demo, expect=2).stderr


def test_a_broken_template_is_named_and_leaves_the_last_report(tmp_path):
    folder = make_corpus(tmp_path / "output", pages("ab"))
    report(folder, "en")
    before = files(folder)
    write_own_template(tmp_path, "\n{% if %}")
    [line] = keywd("report", cwd=tmp_path, expect=2).stderr.splitlines()
    assert "document.html, line 2" in line
    assert files(folder) == before
    assert not list(folder.glob(".*"))


def test_a_csv_that_excel_holds_leaves_a_whole_report_and_one_line(tmp_path, monkeypatch, caplog):
    def replace_as_on_windows(path, target):
        if target.name == "documents.csv":
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    replace = Path.replace
    report(make_corpus(tmp_path, pages("ab")))
    make_corpus(tmp_path, pages("c"))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_as_on_windows)
        overview = report(tmp_path)
    [line] = caplog.messages
    assert "documents.csv: close it" in line
    assert document_path(f"{SITE}c") in overview.read_text(encoding="utf-8")
    assert (dead_links(tmp_path), len(table(tmp_path, "documents"))) == ([], 2)
    report(tmp_path)
    assert len(table(tmp_path, "documents")) == 3


def test_a_refresh_works_out_only_the_parts_whose_inputs_it_has_changed(tmp_path, monkeypatch):
    def worked_out(answers):
        made.clear()
        report(record_crawl(tmp_path / "corpus", answers))
        parts = list(made)
        keywd("report", "--corpus", tmp_path / "corpus", "--out", tmp_path / "new", "-s", ENGLISH)
        assert files(tmp_path / "corpus") == files(tmp_path / "new")
        shutil.rmtree(tmp_path / "new")
        return parts

    made = []
    for part in Content, Faults:
        monkeypatch.setattr(site, part.__name__, lambda *a, p=part: made.append(p) or p(*a))
    answers = with_home({"/a": sound_page("a", links=["/b"])}) | {"/b": 403}
    assert worked_out(answers) == [Content, Faults]
    assert worked_out(answers) == []
    assert worked_out(answers | {"/b": 404}) == [Faults]
