from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keywd_scrapy.read.dates import find_dates, first_moment, parse_date

DAYS = """2024-03-05|5.3.2024|05.03.24|5.3.24|5. 3. 2024|2024/3/5|20240305|5/3/2024|05-03-2024
5. März 2024|Dienstag, 5. MÄRZ 2024|5. Mrz. 2024|March 5th, 2024|Mar. 5 2024|5th of March 2024
le 5 mars 2024|05-Mar-2024|2024年3月5日|二〇二四年三月五日| 2024-03-05\xa0|D:20240305"""


@pytest.mark.parametrize("written", DAYS.replace("\n", "|").split("|"))
def test_days(written):
    assert parse_date(written) == "2024-03-05"


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("2024", "2024"),
        ("2024-03", "2024-03"),
        ("März 2024", "2024-03"),
        ("2024年3月", "2024-03"),
        ("1er août 1789", "1789-08-01"),
        ("3/25/2024", "2024-03-25"),
        ("2024-03-05T10:00:00.123Z", "2024-03-05T10:00:00Z"),
        ("2024-03-05 10:00:00 +0100", "2024-03-05T10:00:00+01:00"),
        ("2024-03-05T10:00-05", "2024-03-05T10:00-05:00"),
        ("Tue, 05 Mar 2024 10:00:00 GMT", "2024-03-05T10:00:00+00:00"),
        ("5 March 2024 10:00 GMT+1", "2024-03-05T10:00+01:00"),
        ("5 March 2024 10:00 GMT -05:00", "2024-03-05T10:00-05:00"),
        ("5 March 2024 10:00 (UTC+5:30)", "2024-03-05T10:00+05:30"),
        ("5 March 2024 10:00 +1", "2024-03-05T10:00"),
        ("Tue, 5 Mar 24 10:00 EST", "2024-03-05T10:00-05:00"),
        ("Tue Mar 05 10:00:00 CET 2024", "2024-03-05T10:00:00+01:00"),
        ("5.3.2024, 9.30 Uhr", "2024-03-05T09:30"),
        ("5.3.2024 10:00-12:00 Uhr", "2024-03-05T10:00"),
        ("March 5, 2024 at 12:05 a.m.", "2024-03-05T00:05"),
        ("5 mars 2024 à 14h30", "2024-03-05T14:30"),
        ("2024年3月5日 下午2:30", "2024-03-05T14:30"),
        ("D:20240305100000Z00'00'", "2024-03-05T10:00:00Z"),
        ("1709632800000", "2024-03-05T10:00:00Z"),
        ("2024-03-05T25:00", "2024-03-05"),
    ],
)
def test_a_date_is_as_exact_as_its_source(written, iso):
    assert parse_date(written) == iso


@pytest.mark.parametrize(
    "written", ["", "gestern", "31.2.2024", "2024-13-01", "0000-00-00", "5. März", "© 2024", "17"]
)
def test_no_date(written):
    assert parse_date(written) is None


def test_month_first():
    assert parse_date("3/5/2024", month_first=True) == "2024-03-05"
    assert parse_date("3.5.2024", month_first=True) == "2024-05-03"


def test_dates_in_a_text():
    text = "Version 1.10.12.2020 vom 5.3.2024, 10:00 Uhr, geändert am 7. Mai 2024"
    found = [(date.iso, text[date.start : date.end]) for date in find_dates(text)]
    assert found == [("2024-03-05T10:00", "5.3.2024, 10:00 Uhr"), ("2024-05-07", "7. Mai 2024")]


def test_first_moment():
    assert first_moment("2024") == first_moment("2024-01") == datetime(2024, 1, 1, tzinfo=UTC)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1)), st.integers(-48, 56))
def test_iso_and_rfc_2822_give_the_same_moment(moment, quarters):
    moment = moment.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarters)))
    assert parse_date(format_datetime(moment)) == parse_date(str(moment)) == moment.isoformat()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"0123 .-/:T+年月日十", "2024", "12", "Mai", "٣"])).map("".join))
def test_a_result_is_its_own_normal_form(text):
    if iso := parse_date(text):
        assert parse_date(iso) == iso
        assert first_moment(iso).year == int(iso[:4])
