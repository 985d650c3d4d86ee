import csv
import io
import json

import pytest

from keywd_scrapy import keywords
from tests.support.command import exported, keywd

TITLE = "Wärmeplanung beschlossen"
TEXT = (
    "Der Stadtrat von Erlenfurt hat die Wärmeplanung beschlossen. Die Wärmeplanung sieht ein "
    "Fernwärmenetz vor, das die Stadtwerke bauen.\nGegen das Fernwärmenetz stimmte niemand."
)


def printed(*arguments, **options):
    said = keywd("keywords", *arguments, "--format", "jsonl", **options)
    return list(map(json.loads, said.stdout.splitlines()))


def write_lines(path, *lines):
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))


def test_the_command_the_function_and_an_ingest_agree(tmp_path):
    write_lines(tmp_path / "a.jsonl", {"id": "a", "title": TITLE, "text": TEXT})
    expected = [keyword._asdict() for keyword in keywords(TEXT, TITLE)]
    assert "Wärmeplanung" in [keyword["term"] for keyword in expected]
    assert printed("a.jsonl", cwd=tmp_path) == [{"id": "a", "lang": "de", "keywords": expected}]
    assert [path.name for path in tmp_path.iterdir()] == ["a.jsonl"]
    keywd("ingest", "a.jsonl", "--no-report", cwd=tmp_path)
    assert exported(tmp_path / "output")[0]["keywords"]["phrases"] == expected


@pytest.mark.parametrize("text", [TEXT, f"{TITLE}\n{TEXT}"])
def test_a_files_name_is_no_part_of_its_text_and_a_first_line_may_be_its_title(tmp_path, text):
    (tmp_path / "Protokoll.txt").write_text(text, encoding="utf-8")
    write_lines(tmp_path / "a.jsonl", {"id": "a", "text": text})
    expected = [keyword._asdict() for keyword in keywords(text, TITLE if text != TEXT else "")]
    assert [keyword._asdict() for keyword in keywords(text)] == expected
    for name in ("Protokoll.txt", "a.jsonl"):
        assert printed(name, cwd=tmp_path)[0]["keywords"] == expected
        keywd("ingest", name, "--no-report", "--corpus", f"{name}.corpus", cwd=tmp_path)
        assert exported(tmp_path / f"{name}.corpus")[0]["keywords"]["phrases"] == expected


def test_standard_input_is_a_text_a_table_or_json_lines():
    terms = [keyword.term for keyword in keywords(TEXT, count=3)]
    assert keywd("keywords", "-", "--limit", 3, input=TEXT).stdout == ", ".join(terms) + "\n"
    for data in (json.dumps({"id": 7, "text": TEXT}), f'id;text\n7;"{TEXT}"\n'):
        assert keywd("keywords", "-", "--limit", 3, input=data).stdout == f"7: {', '.join(terms)}\n"


def test_each_record_gets_its_row_in_order(tmp_path):
    lines = {"text": TEXT}, {"id": "b", "text": ""}, {"id": "c"}, {"url": "d", "text": TEXT}, 5
    write_lines(tmp_path / "a.jsonl", *lines)
    (tmp_path / "b.txt").write_text(TEXT, encoding="utf-8")
    rows = printed("a.jsonl", "b.txt", "--workers", 2, cwd=tmp_path)
    ids = ["a.jsonl, line 1", "b", "c", "d", "a.jsonl, line 5", "b.txt"]
    assert [row["id"] for row in rows] == ids
    assert [bool(row["keywords"]) for row in rows] == [True, False, False, True, False, True]


def test_csv_has_the_inputs_own_columns(tmp_path):
    own = {"Text": TEXT, "n": "-5", "keywords": "=1+1"}
    write_lines(tmp_path / "a.jsonl", own, {"Text": "", "late": {"a": 1}})
    out = keywd("keywords", "a.jsonl", "--format", "csv", "--limit", 2, cwd=tmp_path).stdout
    terms = "; ".join(keyword.term for keyword in keywords(TEXT, count=2))
    assert list(csv.reader(io.StringIO(out))) == [
        ["Text", "n", "keywords (input)", "late", "keywords"],
        [TEXT, "-5", "'=1+1", "", terms],
        ["", "", "", '{"a":1}', ""],
    ]


def test_a_corpus_an_extractor_and_a_language_can_be_chosen(tmp_path):
    others = ({"id": n, "text": f"Die Wärmeplanung im Bezirk {n} ruht."} for n in range(5))
    write_lines(tmp_path / "others.jsonl", *others)
    keywd("ingest", "others.jsonl", "--no-report", "--dedupe", "none", cwd=tmp_path)
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    (alone,) = printed("a.txt", "--extractor", "tf", cwd=tmp_path)
    (weighed,) = printed("a.txt", "--extractor", "tfidf", "--corpus", "output", cwd=tmp_path)
    assert {"term": "Wärmeplanung", "score": 2} in alone["keywords"][:2]
    assert "Wärmeplanung" not in [keyword["term"] for keyword in weighed["keywords"][:5]]
    assert printed("a.txt", "--lang", "en-GB", cwd=tmp_path)[0]["lang"] == "en"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["missing.txt"], 2, "no file or folder missing.txt"),
        (["a.jsonl"], 1, "no texts in a.jsonl: it is empty"),
        (["a.jsonl", "--extractor", "yake"], 2, "no extractor 'yake'"),
        (["a.jsonl", "--corpus", "none"], 1, "no corpus in none"),
        (["images"], 2, "no file that keywd reads in images: 1 × .png file"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, arguments, status, cause):
    (tmp_path / "a.jsonl").touch()
    (tmp_path / "images").mkdir()
    (tmp_path / "images/a.png").touch()
    (line,) = keywd("keywords", *arguments, cwd=tmp_path, expect=status).stderr.splitlines()
    assert cause in line


def test_a_german_excel_gets_its_table_back(tmp_path):
    (table := tmp_path / "a.csv").write_text("Saldo;Text\n-3,5;Der Stadtrat tagt.\n", "utf-8-sig")
    header, row = keywd("keywords", table, "--excel", "--limit", 1).stdout.splitlines()
    assert (header, row) == ("\ufeffSaldo;Text;keywords", "-3,5;Der Stadtrat tagt.;Stadtrat")
