"""The files that people have, read into pages."""

import csv
import gzip
import io
import zipfile
from datetime import date

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.errors import KeywdError
from keywd_scrapy.ingest.reading import ReadOptions
from keywd_scrapy.ingest.records import Records
from keywd_scrapy.ingest.tables import NO_TEXT_COLUMN
from tests.support.archives import record, response, write_warc
from tests.support.command import exported, keywd
from tests.support.corpora import html_page, prose
from tests.support.office import write_docx, write_odt, write_xlsx, write_zip

ROWS = [
    ["ID", "Titel", "Text", "Datum", "Tags"],
    ["1", "Brücke", 'Die Brücke; sie heißt "Süd", bleibt.\nSchön.', "5.3.2024", "Bau, Verkehr"],
    ["2", "", "", "", ""],
]
EXPECTED = [
    ("1", "Brücke", ROWS[1][2], "2024-03-05", ["Bau", "Verkehr"]),
    ("2", "", "", None, []),
]


def read(*paths, **options):
    return list(Records(list(map(str, paths)), ReadOptions(**options)))


def described(path):
    return [(name, p.title, p.text, p.published, p.tags) for name, p, _ in read(path)]


def texts(*paths, **options):
    return [page.text for _, page, _ in read(*paths, **options)]


def separated(rows, delimiter=","):
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "delimiter", "encoding"),
    [
        ("a.csv", ",", "utf-8"),
        ("a.CSV", ";", "utf-8-sig"),
        ("a.csv", ";", "cp1252"),
        ("a.tsv.gz", "\t", "utf-8"),
        ("a.txt", "\t", "utf-16"),
    ],
)
@pytest.mark.parametrize("above", [[], [["Text", "", "", "", ""], []]])
def test_a_table_as_spreadsheets_save_it(tmp_path, name, delimiter, encoding, above):
    data = separated([*above, *ROWS, [""] * 5], delimiter).encode(encoding)
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    assert described(tmp_path / name) == EXPECTED


def test_a_workbook_gives_the_rows_of_each_sheet_that_has_texts(tmp_path):
    rows = [["Presse"], [], ROWS[0], [1, *ROWS[1][1:3], date(2024, 3, 5), ROWS[1][4]], [2]]
    path = write_xlsx(tmp_path / "a.xlsx", {"Zahlen": [["n"], [1]], "Artikel": rows})
    assert described(path) == EXPECTED
    write_xlsx(path, {"Mai": [["text"], ["Eins."]], "Juni": [["text"], ["Zwei."]]})
    assert [r.id for r in read(path)] == [f"{path}, sheet {s}, row 2" for s in ("Mai", "Juni")]


def test_the_sheets_that_are_not_read_are_counted(tmp_path, caplog):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        for name, column in ("Mai", "Text"), ("Juni", "Beitrag"), ("Alt", "Text"):
            book.add_worksheet(name).write_column(0, 0, [column, f"{name}."])
        book.get_worksheet_by_name("Alt").hide()
        book.add_worksheet("Leer")
    records = Records([str(path)])
    assert [page.text for _, page, _ in records] == ["Mai."]
    assert records.skipped == {NO_TEXT_COLUMN: 1, "hidden sheet": 1}
    assert f"sheet Juni: {NO_TEXT_COLUMN}; its columns are Beitrag" in caplog.text


def test_the_html_of_a_cms_is_read_as_it_is_shown(tmp_path):
    html = '<!-- wp:paragraph --><p class="a">Die <b>W&auml;rme</b>.</p><ul><li>Netz</li></ul>'
    rows = [["title", "content"], ["A &amp; B", html], ["C", "<p> beginnt einen Absatz."]]
    (path := tmp_path / "a.csv").write_text(separated(rows))
    first, second = read(path)
    assert (first.page.title, first.page.text) == ("A & B", "Die Wärme.\nNetz")
    assert (first.columns["content"], second.page.text) == (html, rows[2][1])


def test_a_sheet_that_would_not_fit_in_memory_costs_that_workbook_alone(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for cell in ("A1", "XFD1048576"):
            sheet.write(cell, "text")
    (tmp_path / "b.txt").write_text("Ein Satz.")
    done = keywd("keywords", ".", cwd=tmp_path, expect=1)
    assert done.stdout.startswith("b.txt")
    assert done.stderr.startswith("a.xlsx: not a workbook that can be read")


_CELLS = st.text('ab ,;\t"\nä', max_size=8)


@given(st.lists(st.tuples(_CELLS, _CELLS), max_size=4), st.sampled_from(",;\t"))
def test_every_cell_comes_back(tmp_path_factory, cells, delimiter):
    rows = [("id", "text", "note"), *((f"n{n}", *pair) for n, pair in enumerate(cells))]
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    path.write_bytes(separated(rows, delimiter).encode("utf-8-sig"))
    found = [list(each.columns.values()) for each in read(path)]
    assert found == [[cell.strip() for cell in row] for row in rows[1:]]


def test_quotes_that_enclose_no_cell_are_text_and_swallow_no_row(tmp_path):
    lines = ['"Nein", sagt sie.', '"Offen bleibt es.', "Drei.", 'Er sagt "ja".']
    (tmp_path / "a.tsv").write_text("id\ttext\n" + "".join(f"x\t{line}\n" for line in lines))
    assert texts(tmp_path / "a.tsv") == lines


def test_a_row_that_cannot_be_read_keeps_its_place_and_a_cut_table_fails(tmp_path, caplog):
    (path := tmp_path / "a.csv").write_text('text,n\nEins.,1\nJa, nein,2\nDrei.,3\n"Vi')
    records = Records([str(path)])
    assert [page.text for _, page, _ in records] == ["Eins.", "", "Drei."]
    assert "a.csv, row 3: more cells than columns" in caplog.text
    with pytest.raises(KeywdError, match="could not be read to the end"):
        records.finish()


def test_a_column_of_another_name_is_asked_for(tmp_path):
    (path := tmp_path / "a.csv").write_text("Nr;Antwort\n1;Ja, gern.\n")
    with pytest.raises(KeywdError, match=f"{NO_TEXT_COLUMN}; its columns are Nr, Antwort; choose"):
        read(path)
    assert texts(path, text_column="antwort") == ["Ja, gern."]


def test_a_table_of_contents_makes_no_table_of_a_text(tmp_path):
    (tmp_path / "a.txt").write_text("Inhalt\tSeite\nVorwort\t3\n\nEin Satz.\n")
    assert texts(tmp_path / "a.txt") == ["Inhalt Seite\nVorwort 3\nEin Satz."]


def test_office_documents_are_read_as_they_are_shown(tmp_path):
    runs = """<w:p><w:r><w:t>Die Satzung</w:t></w:r></w:p>
        <w:p><w:r><w:t>Sie </w:t></w:r><w:del><w:r><w:delText>galt</w:delText></w:r></w:del>
        <w:ins><w:r><w:t>gi</w:t></w:r></w:ins><w:r><w:t>lt</w:t><w:tab/><w:t>bald.</w:t></w:r>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>Hier das Datum eintragen!</w:t></w:r>
        </w:p><w:tbl><w:tr><w:tc><w:p><w:r><w:t>Ab Mai.</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"""
    spans = """<text:tracked-changes><text:p>galt</text:p></text:tracked-changes>
        <text:h>Die Satzung</text:h><text:p>Sie <text:span>gi</text:span>lt<text:note
        ><text:note-citation>1</text:note-citation><text:p>Ab Mai.</text:p></text:note
        ><text:s/>bald.<office:annotation><text:p>Wirklich?</text:p></office:annotation></text:p>"""
    for path in write_docx(tmp_path / "a.docx", runs), write_odt(tmp_path / "a.odt", spans):
        text = "Die Satzung\nSie gilt bald.\nAb Mai."
        assert described(path) == [(str(path), "Die Satzung", text, None, [])]


@pytest.mark.parametrize("name", ["a.docx", "a.odt", "a.xlsx", "a.zip"])
def test_a_damaged_file_is_named_and_fails_but_costs_no_other(tmp_path, caplog, name):
    (tmp_path / name).write_bytes(b"PK\x03\x04 nothing")
    with pytest.raises(KeywdError, match=f"{name}: (not a|cut or)"):
        read(tmp_path / name)
    assert not caplog.text
    (tmp_path / "b.txt").write_text("Ein Satz.")
    records = Records([str(tmp_path)])
    assert [page.text for _, page, _ in records][-1] == "Ein Satz."
    assert f"{name}: " in caplog.text and "Error" not in caplog.text
    with pytest.raises(KeywdError, match="1 of the files could not be read"):
        records.finish()


def test_a_damaged_member_costs_no_other_of_its_zip(tmp_path):
    write_zip(tmp_path / "a.zip", {"a.xlsx": "nothing", "b.txt": prose(1)})
    said = keywd("ingest", "a.zip", "--no-report", cwd=tmp_path, expect=1).stderr
    assert "a.zip/a.xlsx: not a workbook" in said
    assert [document["text"] for document in exported(tmp_path / "output")] == [prose(1)]


@pytest.mark.parametrize(
    ("system", "spelled"), [(3, "s/Bru\u0308cke.txt".encode()), (0, b"s\\Br\x81cke.txt")]
)
def test_a_zip_has_the_names_that_macos_or_windows_has_written(tmp_path, system, spelled):
    entry = zipfile.ZipInfo(stand_in := "x" * len(spelled))  # zipfile would flag it as UTF-8
    entry.create_system = system
    path = write_zip(tmp_path / "a.zip", {entry: "Ein Satz.", "s\\~$a.docx": "", "s\\t\\": ""})
    path.write_bytes(path.read_bytes().replace(stand_in.encode(), spelled))
    records = Records([str(path)])
    assert [(r.id, r.page.title) for r in records] == [(f"{path}/s/Brücke.txt", "Brücke")]
    assert not records.skipped


def test_word_online_has_its_own_name_for_the_text(tmp_path):
    path = write_zip(tmp_path / "a.docx", {"word/document2.xml": "<d><p><t>Ein Satz.</t></p></d>"})
    assert texts(path) == ["Ein Satz."]


def test_front_matter_on_standard_input_is_no_text(tmp_path):
    (tmp_path / "a.md").write_text(text := f"---\nauthor: Anna Berg\n---\n{prose(1)}")
    piped = keywd("keywords", "-", cwd=tmp_path, input=text).stdout
    assert keywd("keywords", "a.md", cwd=tmp_path).stdout == f"a.md: {piped}"


@pytest.mark.parametrize(
    "matter",
    [
        "---\ntitle: Bau: Stopp\ndate: 2024-03-05\ntags: [Bau, 'Stadt, Land']\n---",
        '---\ntitle: >\n  Bau:\n  Stopp\ndate: "5.3.2024"\ntags:\n- Bau\n\n- Stadt, Land\n---',
        '+++\ntitle = "Bau: Stopp"\ndate = 2024-03-05\ntags = ["Bau", "Stadt, Land"]\n+++',
        '+++\ntitle="Bau: Stopp"\ndate=2024-03-05\n[taxonomies]\ntags=["Bau", "Stadt, Land"]\n+++',
        "---\n\ntitle: Bau: Stopp\ndate: 5.3.2024\ntags: [\n Bau,\n# Ort\n 'Stadt, Land'\n]\n---",
    ],
)
def test_front_matter_gives_title_date_and_tags(tmp_path, matter):
    (path := tmp_path / "a.markdown").write_text(f"{matter}\nEin *Satz*.")
    expected = "Bau: Stopp", "Ein Satz.", "2024-03-05", ["Bau", "Stadt, Land"]
    assert described(path) == [(str(path), *expected)]


def test_an_archive_gives_its_pages_also_copies_and_those_not_to_be_indexed(tmp_path):
    html = html_page("A", prose(1)).replace(
        "<title>", '<meta name=robots content="noindex"><title>'
    )
    pages = [response(f"http://a.example/{n}", html) for n in (1, 1, 2)]
    others = (
        record("request", "http://a.example/", b"", "x"),
        response("http://a.example/", "", 404),
    )
    records = Records([str(write_warc(tmp_path / "a.warc", [*others, *pages]))])
    assert [name for name, _, _ in records] == [f"http://a.example/{n}" for n in (1, 1, 2)]
    assert records.skipped == {"request record": 1, "HTTP 404": 1}


def test_an_ingest_reads_every_kind_and_counts_what_it_passes_over(tmp_path):
    (folder := tmp_path / "in").mkdir()
    pages = {"s/a.html": html_page("A", prose(1), links=["b ä.html"])}
    pages |= {"s/b ä.html": html_page("B", prose(2)), "s/x.png": "", "__MACOSX/._a.html": ""}
    write_zip(folder / "site.zip", pages)
    write_docx(folder / "C.docx", f"<w:p><w:r><w:t>{prose(3)}</w:t></w:r></w:p>")
    (folder / "t.csv").write_text(separated([["title", "text", "tags"], ["D", prose(4), "x; y"]]))
    for name in ("a.png", "b.doc", "~$C.docx", "LICENSE"):
        (folder / name).touch()
    said = keywd("ingest", folder, "--no-report", cwd=tmp_path).stderr
    assert "Skipped: 2 × .png file, 1 × file of no known kind, 1 × .doc file\n" in said
    a, b, c, d = exported(tmp_path / "output")
    assert a["links"][0]["url"] == b["url"] and b["pagerank"] > a["pagerank"]
    assert (c["title"], c["text"]) == ("C", prose(3))
    assert (d["url"], d["tags"]) == (f"{folder.as_uri()}/t.csv?row=2", ["x", "y"])


def test_an_export_as_csv_can_be_ingested(tmp_path):
    keywd("ingest", "demo", "--no-report", cwd=tmp_path)
    table = keywd("export", "--format", "csv", cwd=tmp_path).stdout
    (tmp_path / "a.csv").write_text(table, encoding="utf-8")
    keywd("ingest", "a.csv", "--no-report", "--corpus", "again", cwd=tmp_path)
    names = "url", "title", "text", "published", "authors", "tags", "kind", "keywords"
    first, second = (
        [[document[name] for name in names] for document in exported(tmp_path / folder)]
        for folder in ("output", "again")
    )
    assert first == second
