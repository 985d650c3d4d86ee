import csv
import io
import json
import os
import subprocess
import sys

import pytest

from tests.support.command import KEYWD, exported, keywd
from tests.support.corpora import html_page, make_corpus, prose

HOSTILE = '=SUMME(1;2) "<b>", Größe'
C_LOCALE = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "Mein Büro"
    title = HOSTILE.replace("<", "&lt;")
    make_corpus(folder / "output", {"http://a.example/": html_page(title, prose(1))})
    return folder


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_and_version_import_no_heavy_library(flag):
    command = [sys.executable, "-X", "importtime", *KEYWD[1:], flag]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "keywd" in done.stdout
    assert not imported & {"scrapy", "numpy", "jinja2", "tantivy", "turbohtml", "pyspark"}


@pytest.mark.parametrize("arguments", [[], ["exprot"], ["export", "--format", "xls"]])
def test_wrong_usage_gets_one_line(arguments):
    assert len(keywd(*arguments, expect=2).stderr.splitlines()) == 1


def test_csv_keeps_text_as_text_even_in_the_c_locale(project):
    keywd("ingest", "demo", "--corpus", project / "output", env=C_LOCALE)
    table = keywd("export", "--format", "CSV", cwd=project, env=C_LOCALE).stdout
    rows = {row["url"]: row for row in csv.DictReader(io.StringIO(table))}
    assert rows["http://a.example/"]["title"] == f"'{HOSTILE}"
    assert rows["http://a.example/"]["text"] == prose(1)


def test_a_reader_that_stops_early_is_no_error(project):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*KEYWD, "export"], cwd=project, **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_init_writes_files_that_take_effect_and_never_overwrites(project):
    assert "gewartet" in str(exported(project / "output")[0]["keywords"])
    keywd("init", cwd=project)
    with (project / "res/stopwords.txt").open("a", encoding="utf-8") as stop_list:
        stop_list.write("\nGewartet\n")
    assert not (project / "templates").exists()
    keywd("init", "--template", "base.html", cwd=project)
    assert [path.name for path in (project / "templates").iterdir()] == ["base.html"]
    assert "style.css" in keywd("init", "--template", "*", cwd=project, expect=2).stderr
    assert "gewartet" not in keywd("export", cwd=project).stdout.partition('"keywords"')[2]


@pytest.mark.parametrize(
    ("path", "cause"),
    [("nowhere.Mine", "cannot load"), ("builtins.dict", "is no extractor"), ("", "names no")],
)
def test_a_wrong_extractor_is_named(project, path, cause):
    assert cause in keywd("export", "-s", f"KEYWD_EXTRACTORS={path}", cwd=project, expect=2).stderr


def test_an_extractors_scores_may_be_any_finite_numbers(project):
    def export(score, expect):
        source = f"""import numpy
class Mine:
    name = "mine"
    def extract(self, document, corpus, count): return [("Rat", {score})]"""
        (project / f"mine{expect}.py").write_text(source, encoding="utf-8")
        setting = f"KEYWD_EXTRACTORS=mine{expect}.Mine"
        return keywd("export", "-s", setting, cwd=project, expect=expect)

    assert '"score":0.5' in export("numpy.float32(0.5)", 0).stdout
    [line] = export("numpy.nan", 1).stderr.splitlines()
    assert "finite number" in line


def test_umlauts_in_arguments_and_messages_survive_the_c_locale(project):
    options = {"cwd": project, "env": C_LOCALE}
    assert "http://a.example/" in keywd("search", "Größe", **options).stdout
    assert "Mein Büro" in keywd("report", **options).stderr


@pytest.mark.parametrize(
    ("query", "hits"), [(["Größe", "-gewartet"], 0), (["Größe", "-hafen"], 1), (["-haus Größe"], 1)]
)
def test_an_exclusion_is_not_taken_for_an_option(project, query, hits):
    assert json.loads(keywd("search", *query, "--json", cwd=project).stdout)["total"] == hits


@pytest.mark.parametrize("intact", [0, 8192])
def test_a_damaged_library_gets_one_line_with_a_remedy(project, intact):
    library = project / "output/pages.sqlite"
    data = library.read_bytes()
    library.write_bytes(data[:intact].ljust(len(data), b"x"))
    (line,) = keywd("export", cwd=project, expect=1).stderr.splitlines()
    assert "restore it from a backup" in line
