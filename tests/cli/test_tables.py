import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wcwidth import wcswidth

from keywd_scrapy.cli import tables
from keywd_scrapy.questions.view import Column

COLUMNS = [
    Column("Left", "right"),
    Column("Count", "number", ","),
    Column("Right"),
    Column("Page", optional=True),
]
cell = st.text("ab ü数据e\u0301\n\x1b", max_size=60)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(cell, st.integers(0, 10**7), cell, cell), max_size=4), st.integers(20, 99)
)
def test_a_table_fits_the_terminal_and_keeps_its_numbers(rows, width):
    lines = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COLUMNS", str(width))
        patch.setattr(tables, "print", lines.append, raising=False)
        tables.print_table(COLUMNS, rows)
    assert all(0 <= wcswidth(line) <= width for line in lines)
    numbers = ["Count", *(f"{row[1]:,}" for row in rows)]
    ends = {wcswidth(line[: line.index(n)] + n) for line, n in zip(lines, numbers, strict=True)}
    assert len(ends) == 1


def test_a_text_is_cut_on_the_side_away_from_its_alignment(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    tables.print_table(COLUMNS, [("eins zwei drei vier", 1200, "数据库管理系统很大", "gone")])
    assert capsys.readouterr().out.splitlines()[1] == "…drei vier  1,200  数据库管…"


def test_without_a_terminal_nothing_is_cut(capfd, monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
    tables.print_table([Column("Page")], [("x" * 300,)])
    assert "x" * 300 in capfd.readouterr().out


def test_csv_has_no_formula_and_joins_lists(capsys):
    tables.print_csv(
        (["term", "pages", "n"], [{"term": "=1+1", "pages": ["a", "b"], "n": -1}]), True
    )
    assert capsys.readouterr().out.splitlines() == ["term,pages,n", "'=1+1,a; b,-1"]
