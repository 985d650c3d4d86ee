"""A file's dates are all read in the order that one of them shows."""

import json

import pytest

from keywd_scrapy.errors import KeywdError
from keywd_scrapy.ingest import day_order
from keywd_scrapy.ingest.records import Records


def as_table(dates):
    return "Text;Datum\n" + "".join(f"Am 12/31/2020 war es kalt.;{date}\n" for date in dates)


def as_lines(dates):
    rows = ({"id": n, "text": "12/31/2020", "published": d} for n, d in enumerate(dates, 1))
    return "".join(json.dumps(row).replace("/", r"\/") + "\n" for row in rows)


@pytest.fixture(params=[("a.csv", as_table), ("a.jsonl", as_lines)], ids=["csv", "jsonl"])
def published(request, tmp_path):
    name, spelled = request.param

    def read(*dates):
        (tmp_path / name).write_text(spelled(dates), encoding="utf-8")
        return [record.page.published for record in Records([str(tmp_path / name)])]

    return read


def test_a_later_date_tells_that_the_month_is_first(published, caplog):
    found = published("2024-01-02", "3/5/2024", "", "3/25/2024", "4/6/24")
    assert found == ["2024-01-02", "2024-03-05", None, "2024-03-25", "2024-04-06"]
    assert not caplog.text


def test_a_later_date_tells_that_the_day_is_first(published, caplog):
    assert published("3/5/2024", "25/3/2024") == ["2024-05-03", "2024-03-25"]
    assert not caplog.text


def test_dates_that_tell_nothing_are_read_day_first_with_a_warning(published, caplog):
    assert published("3/5/2024", "4/6/2024") == ["2024-05-03", "2024-06-04"]
    assert "day/month/year" in caplog.text


def test_it_looks_only_so_far_ahead(published, monkeypatch, caplog):
    monkeypatch.setattr(day_order, "LOOK_AHEAD_BYTES", 1)
    assert published("3/5/2024", "3/25/2024") == ["2024-05-03", "2024-03-25"]
    assert "day/month/year" in caplog.text


def test_rows_that_wait_survive_a_file_that_breaks_off(tmp_path):
    (tmp_path / "a.csv").write_text(as_table(["3/5/2024"]) + '"offen', encoding="utf-8")
    records = Records([str(tmp_path / "a.csv")])
    assert [record.page.published for record in records] == ["2024-05-03"]
    with pytest.raises(KeywdError, match="could not be read to the end"):
        records.finish()
