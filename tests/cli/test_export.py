import csv
import io
import json
import re

import pytest

from keywd_scrapy.questions.cells import MAX_CELL_LENGTH, cell_length
from keywd_scrapy.report import export
from tests.support.articles import corpus_of, write_articles
from tests.support.command import keywd

LONG = "Wort 😀 " * 4500
PAGES = [
    {
        "title": "Über/../Brücken: CON",
        "text": "Die Brücke hält.\nDer Rat tagt.",
        "published": "2024-03-05",
        "authors": ["Anna Meier", "Bo Li"],
        "section": "=Politik",
        "meta": {"genre": "Glosse", "quelle": {"art": "Funk"}},
    },
    {"title": "über/../brücken: con", "text": "Der Rat sperrt die Brücke am Markt."},
    {"title": "数据库", "text": LONG.strip()},
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_articles(tmp_path_factory.mktemp("corpus"), PAGES)


def rows_of(table):
    return {row["url"][-1]: row for row in csv.DictReader(io.StringIO(table, newline=""))}


def test_csv_keeps_its_first_columns_and_gains_metadata(folder):
    row = rows_of(keywd("export", "--format", "csv", "--corpus", folder).stdout)["0"]
    assert ",".join(row).startswith("url,title,lang,depth,kind,pagerank,duplicates,")
    assert list(row).index("text") == 10
    wanted = ("published", "authors", "section", "words", "meta.genre", "meta.quelle")
    assert [row[name] for name in wanted] == [
        *("2024-03-05", "Anna Meier; Bo Li", "'=Politik", "6", "Glosse", '{"art":"Funk"}')
    ]


def test_a_cell_too_long_for_a_spreadsheet_is_stated_and_cut_on_request(folder):
    whole = keywd("export", "--format", "csv", "--corpus", folder)
    assert rows_of(whole.stdout)["2"]["text"] == LONG.strip()
    assert "32,767 characters that Excel can hold: 1. They are whole" in whole.stderr
    cut = keywd("export", "--format", "csv", "--cut-cells", "--corpus", folder)
    text = rows_of(cut.stdout)["2"]["text"]
    assert MAX_CELL_LENGTH - 1 <= cell_length(text) <= MAX_CELL_LENGTH and text.endswith("…")


def test_a_selected_page_keeps_its_keywords(folder):
    everything = keywd("export", "--corpus", folder).stdout.splitlines()
    (line,) = keywd("export", "--where", "Markt", "--corpus", folder).stdout.splitlines()
    assert line in everything and json.loads(line)["keywords"]


def test_text_files_have_safe_names_and_a_table(folder, tmp_path):
    out = tmp_path / "new/texts"
    keywd("export", "--format", "txt", "--out", out, "--corpus", folder)
    rows = rows_of((out / "metadata.csv").read_text(encoding="utf-8"))
    names = [rows[number]["file"] for number in "012"]
    assert {path.name for path in out.iterdir()} == {*names, "metadata.csv"}
    assert [re.sub("[0-9a-f]{12}", "", name) for name in names] == [
        *("ueber-bruecken-con-.txt", "ueber-bruecken-con-.txt", "page-.txt")
    ]
    assert (out / names[0]).read_bytes() == f"{PAGES[0]['text']}\n".encode()
    assert (rows["0"]["title"], rows["0"]["words"]) == (PAGES[0]["title"], "6")

    (out / "notes.txt").touch()
    keywd("export", "--format", "txt", "--out", out, "--where", "Markt", "--corpus", folder)
    assert {path.name for path in out.iterdir()} == {names[1], "metadata.csv", "notes.txt"}


def test_a_users_own_table_is_not_overwritten(folder, tmp_path):
    (tmp_path / "metadata.csv").write_text("mine")
    done = keywd("export", "--format", "txt", "--out", tmp_path, "--corpus", folder, expect=1)
    assert "is not keywd's" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("options", [["--format", "txt"], ["--out", "x"], ["--cut-cells"]])
def test_options_that_do_not_go_together(folder, options):
    assert "--format" in keywd("export", *options, "--corpus", folder, expect=2).stderr


def test_own_fields_past_the_limit_get_no_column(tmp_path, monkeypatch):
    notices = []
    monkeypatch.setattr(
        export.logger, "warning", lambda text, *values: notices.append(text % values)
    )
    with corpus_of([{"text": "Rat", "meta": dict.fromkeys(map(str, range(201)), 1)}]) as corpus:
        export.write_texts(corpus, tmp_path)
    assert (tmp_path / "metadata.csv").read_text().count("meta.") == 200
    assert notices[0].startswith("Only 200 of your 201 own fields")
