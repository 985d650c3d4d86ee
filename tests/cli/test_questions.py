"""compare, trends, kwic, collocates and freq, as a user runs them."""

import csv
import io
import json
import os
import subprocess

import pytest
from wcwidth import wcswidth

from tests.support.articles import news, write_articles
from tests.support.command import KEYWD, keywd

CHINESE = {"text": "我们使用数据库管理系统来保存很多网页和文章。" * 5, "lang": "zh"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_articles(tmp_path_factory.mktemp("news"), [*news(), CHINESE])


@pytest.fixture
def ask(folder):
    return lambda *arguments, **options: keywd(*arguments, "--corpus", folder, **options)


@pytest.mark.parametrize(
    ("command", "rows", "fields"),
    [
        ("compare section:Politik", "terms", "term a b g2 log_ratio"),
        ("trends", "rising", "term score pages"),
        ("kwic würde --sort left", "rows", "url left match right title date position"),
        ("collocates Streik --window 1,2", "rows", "term count total log_dice mi g2"),
        ("freq --n 2", "rows", "term count per_million pages"),
    ],
)
def test_json_and_csv_have_the_same_rows(ask, command, rows, fields):
    arguments = [*command.split(), "--where", "after:1.1.2024", "--limit", 1]
    done = ask(*arguments, "--json")
    answer = json.loads(done.stdout)
    (row,) = answer[rows]
    assert set(fields.split()) <= row.keys()
    assert "after:2024-01-01" in answer["made_with"]["selection"]
    assert "left out 1 undated page" in done.stderr
    first = next(csv.DictReader(io.StringIO(ask(*arguments, "--csv").stdout)))
    assert [first[f] for f in fields.split()[:2]] == [str(row[f]) for f in fields.split()[:2]]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("compare section:Politik", ["B: the rest (28 pages", "Only in A", "Streik", "only in B"]),
        ("trends", ["2024-W09: 6 pages", "publication date", "Hochwasser", "Streik"]),
        ("trends Streik Deich", ["████████·", "········█", "2024-W09"]),
        ("kwic 数据库", ["数据库"]),
        ("collocates 数据库", ["管理系统"]),
        ("freq --n 4 --by-document", ["Per million"]),
    ],
)
def test_tables_fit_a_narrow_terminal(ask, command, expected):
    shown = ask(*command.split(), env=os.environ | {"COLUMNS": "50"}).stdout
    assert max(map(wcswidth, shown.splitlines())) <= 50
    assert [text for text in expected if text not in shown] == []


def test_a_series_as_json(ask):
    answer = json.loads(ask("trends", "Streik", "--by", "month", "--json").stdout)
    assert answer["series"] == {
        "Streik": [
            {"period": "2024-01", "pages": 15, "of": 30},
            {"period": "2024-02", "pages": 9, "of": 24},
        ]
    }


def test_compare_against_another_corpus(ask, tmp_path):
    write_articles(tmp_path, ["Die Wärmepumpe heizt.", "Eine Wärmepumpe brummt."])
    answer = json.loads(ask("compare", "--against", tmp_path, "--json").stdout)
    assert (answer["a"]["pages"], answer["b"]) == (55, {"pages": 2, "words": 6})
    assert [(row["term"], row["a"], row["b"]) for row in answer["only_b"]] == [("Wärmepumpe", 0, 2)]


def test_where_narrows_both_sides_and_a_selection_may_begin_with_a_minus(ask):
    answer = json.loads(ask("compare", "-Streik", "--where", "-lang:zh", "--json").stdout)
    assert (answer["a"]["pages"], answer["b"]["pages"]) == (30, 24)


def test_a_series_that_ends_before_the_first_page_says_so(ask):
    assert "No page is as old as 2001" in ask("trends", "Streik", "--at", "2001").stdout


def test_a_thin_period_says_so(ask):
    assert "too thin" in ask("trends", "--at", "2024-W01").stderr


def test_a_cut_list_says_so(ask):
    assert "Showing 3 of 24 lines" in ask("kwic", "Streik", "--limit", 3, "--csv").stderr
    assert "Showing" not in ask("kwic", "Streik", "--csv").stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["freq", "--where", "aftr:2006"], 2, "did you mean after:?"),
        (["freq", "--where", "Streik section:Kultur"], 1, "no page matches section:Kultur"),
        (["compare"], 2, "name a selection"),
        (["collocates", "Rat", "--window", "1-2"], 2, "such as 5 or 0,3"),
        (["trends", "--at", "Ostern"], 2, "cannot read Ostern"),
    ],
)
def test_a_refusal_is_one_line(ask, arguments, status, message):
    (line,) = ask(*arguments, expect=status).stderr.splitlines()
    assert message in line


def test_a_reader_may_stop_early(folder):
    command = [*KEYWD, "kwic", "*", "--limit", "0", "--corpus", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"Match" in process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_near_miss_gets_a_hint(ask):
    assert "--any-form" in ask("kwic", "Streikes").stderr
    assert 'section:"Politik" is the section' in ask("compare", "Politik", expect=1).stderr


def test_two_dates_are_compared_as_periods_and_an_overlap_is_told(ask):
    done = ask("compare", "2024-01", "2024-02", "--json")
    answer = json.loads(done.stdout)
    assert (answer["a"]["pages"], answer["b"]["pages"], answer["both"]) == (30, 24, 0)
    assert answer["made_with"]["selection"] == "date:2024-01" and "overlap" not in done.stderr
    assert "24 pages count for both" in ask("compare", "after:2024-01", "after:2024-02").stderr
    assert 'no page matches "2024"' in ask("compare", '"2024"', expect=1).stderr


def test_a_csv_has_all_rows_and_one_for_excel_has_decimal_commas(ask):
    total = json.loads(ask("kwic", "*", "--json").stdout)["total"]
    assert len(ask("kwic", "*", "--csv").stdout.splitlines()) - 1 == total > 1000
    plain, excel = (ask("compare", "Streik", form).stdout for form in ("--csv", "--excel"))
    assert excel == "\ufeff" + plain.replace(",", ";").replace(".0;", ";").replace(".", ",")
    assert ";-" in excel
