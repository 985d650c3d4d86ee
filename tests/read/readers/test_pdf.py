import sys
import zlib

import pytest

from keywd_scrapy.read import readers
from keywd_scrapy.read.page import Page, UnreadablePage
from keywd_scrapy.read.readers import pdf, pdf_worker
from tests.support.pdfs import encrypted_pdf, lines_at, make_pdf, scanned_pdf

LEFT = ["Die Stadt ordnet im Herbst die Straßen-", "reinigung neu, weil sich viele Anwohner"]
RIGHT = ["über den Lärm am Morgen beschwert", "haben. Der Rat stimmt im Mai darüber ab."]
WHOLE = (
    "Die Stadt ordnet im Herbst die Straßenreinigung neu, weil sich viele Anwohner "
    "über den Lärm am Morgen beschwert haben. Der Rat stimmt im Mai darüber ab."
)


def read(data, url="https://a.test/Amtsblatt%2012.pdf", robots_tag=""):
    return readers.read(Page.received(url, data, "application/pdf", robots_tag))


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr(pdf, "_ask_worker", pdf_worker.extract)


def test_a_file_gives_its_text_and_metadata():
    data = make_pdf(
        "\n".join(LEFT + RIGHT),
        Title="Satzung über Gebühren",
        Author="Eva Roth; Jan Beck",
        Subject="Was sich ändert",
        CreationDate="D:20240305100000+01'00'",
        ModDate="D:20240401",
    )
    page = read(data, robots_tag="noindex")
    assert (page.title, page.text) == ("Satzung über Gebühren", WHOLE)
    assert (page.published, page.modified) == ("2024-03-05T10:00:00+01:00", "2024-04-01")
    assert (page.authors, page.description) == (["Eva Roth", "Jan Beck"], "Was sich ändert")
    assert (page.media_type, page.noindex) == ("application/pdf", True)


@pytest.mark.usefixtures("in_process")
class TestLayout:
    @pytest.mark.parametrize("turned", [False, True])
    @pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 2, 1, 3), (3, 2, 1, 0)])
    def test_columns_are_read_one_after_the_other(self, order, turned):
        lines = lines_at(LEFT) + lines_at(RIGHT, x=310)
        title = lines_at(["Neue Regeln für die Reinigung der Straßen"], y=775, size=20)
        below = lines_at(["Das gilt für alle Ortsteile, " * 3 + "auch am Hafen."], y=690)
        page = read(make_pdf(title + [lines[n] for n in order] + below, turned=turned))
        assert (page.title, page.text) == (title[0][0], f"{WHOLE}\n{below[0][0]}")

    def test_a_table_is_read_by_rows(self):
        rows = [("Ort", "Gebühr"), ("Seestadt", "412"), ("Bergheim", "97")]
        cells = [
            (text, 72 + 200 * x, 700 - 14 * y, 11)
            for y, row in enumerate(rows)
            for x, text in enumerate(row)
        ]
        assert read(make_pdf(cells, Title="Tarif")).text == "Ort Gebühr\nSeestadt 412\nBergheim 97"

    def test_running_heads_go_and_a_word_spans_pages(self):
        def sheet(number, lines):
            head = [(f"Amtsblatt Nr. 12, Seite {number}", 72, 800, 9)]
            return head + lines_at(lines) + [(f"- {number} -", 290, 40, 9)]

        pages = sheet(1, LEFT[:1]), sheet(2, LEFT[1:]), sheet(3, RIGHT)
        assert read(make_pdf(*pages)).text == WHOLE

    @pytest.mark.parametrize(
        ("lines", "text"),
        [
            ("Wir fahren nach Baden-\nWürttemberg.", "Wir fahren nach Baden-Württemberg."),
            ("Es geht um Straßen-\nund Wegebau.", "Es geht um Straßen- und Wegebau."),
            ("Das gilt ab Mai EU-\nweit.", "Das gilt ab Mai EU-weit."),
            ("A well-known fact is well-\nknown.", "A well-known fact is well-known."),
            (
                "Der erste Absatz\nendet hier.\n\nEin zweiter.",
                "Der erste Absatz endet hier.\nEin zweiter.",
            ),
        ],
    )
    def test_lines_are_joined(self, lines, text):
        assert read(make_pdf(lines, Title="Probe")).text == text

    @pytest.mark.parametrize("stated", ["", "untitled", "Microsoft Word - a.docx", "ab_12_final"])
    def test_a_title_that_is_none_gives_way(self, stated):
        page = read(make_pdf("Ein Satz.", Title=stated))
        assert (page.title, page.published, page.authors) == ("Amtsblatt 12", None, [])

    @pytest.mark.parametrize(
        ("line", "day"),
        [("Ausgabe vom 5.3.2024", "2024-03-05"), ("Konzert am 5.3.2024", "2025-01-01")],
    )
    def test_a_printed_date_holds_for_a_file_that_was_made_later(self, line, day):
        page = read(make_pdf(f"{line}\n\n\n{WHOLE[:80]}", Title="Blatt", CreationDate="D:20250101"))
        assert page.published == day

    def test_a_file_that_only_forbids_changes_is_read(self):
        assert read(encrypted_pdf("Für alle.", password="")).text == "Für alle."

    @pytest.mark.parametrize(
        ("data", "reason"),
        [
            (scanned_pdf(), "scanned PDF"),
            (scanned_pdf("Gescannt am Montag"), "scanned PDF"),
            (encrypted_pdf(), "encrypted PDF"),
            (make_pdf("Text")[:200], "broken PDF"),
            (b"<html>Nicht gefunden</html>", "broken PDF"),
            (make_pdf(*[""] * 1001), "more than 1,000 pages"),
        ],
        ids=range(6),
    )
    def test_a_file_without_text_gives_its_reason(self, data, reason):
        with pytest.raises(UnreadablePage, match=reason):
            read(data)

    @pytest.mark.parametrize(
        ("module", "limit"), [(pdf, "MAX_BYTES"), (pdf_worker, "MAX_CHARACTERS")]
    )
    def test_a_huge_file_is_refused(self, monkeypatch, module, limit):
        monkeypatch.setattr(module, limit, 10)
        with pytest.raises(UnreadablePage, match="too large"):
            read(make_pdf(WHOLE))


@pytest.mark.parametrize(
    ("program", "seconds", "reason"),
    [("import os; os._exit(139)", 25, "crashed"), ("import time; time.sleep(60)", 1, "over 1 s")],
)
def test_a_crash_or_hang_costs_one_file(monkeypatch, program, seconds, reason):
    monkeypatch.setattr(pdf, "_WORKER", [sys.executable, "-c", program])
    monkeypatch.setattr(pdf, "MAX_SECONDS", seconds)
    with pytest.raises(UnreadablePage, match=reason):
        read(make_pdf("Text"))


@pytest.mark.parametrize(
    ("content_type", "url", "expected"),
    [
        ("Application/PDF; qs=1", "/a", True),
        ("application/octet-stream", "/a.PDF?v=2", True),
        ("application/octet-stream", "/a.zip", False),
        ("text/html", "/a.pdf", False),
    ],
)
def test_is_pdf(content_type, url, expected):
    assert readers.is_pdf(content_type, url) is expected


def test_superscripts_and_accents_are_written_as_they_are_read(in_process):
    raised = [("Es sind 10", 72, 740, 11), ("6", 123.5, 744, 7), ("laut Studie", 131, 740, 11)]
    note = [
        ("2", 183, 744, 7),
        ("im Cafe", 190, 740, 11),
        ("´", 224, 740, 11),
        (".", 228, 740, 11),
    ]
    assert read(make_pdf(raised + note)).text == "Es sind 10⁶ laut Studie im Café."


XMP = """<x:xmpmeta><rdf:Description xmp:CreateDate="2024-03-05T10:00:00Z">
<dc:title><rdf:Alt><rdf:li>Öl &amp; Gas</rdf:li></rdf:Alt></dc:title><dc:creator><rdf:Seq>
<rdf:li>Eva Roth</rdf:li><rdf:li>Jan Beck</rdf:li></rdf:Seq></dc:creator></rdf:Description>"""


@pytest.mark.parametrize("pack", [bytes, zlib.compress])
def test_xmp_stands_in_for_missing_information(in_process, pack):
    stream = b"9 0 obj <</Type/Metadata/Subtype/XML>> stream\n%b\nendstream" % pack(XMP.encode())
    data = make_pdf("\n".join(LEFT + RIGHT), CreationDate="D:19700101000000Z")
    assert read(data).published is None
    page = read(data.replace(b"trailer", stream + b"\ntrailer").replace(b"startxref", b"%"))
    assert (page.title, page.authors) == ("Öl & Gas", ["Eva Roth", "Jan Beck"])
    assert page.published == "2024-03-05T10:00:00Z"
