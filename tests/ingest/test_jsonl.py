import io
import json

import orjson
import pytest

from keywd_scrapy.ingest.jsonl import MAX_NESTING, jsonl_captures, read_line


def capture_of(fields):
    """The capture of a line with these fields, or with this JSON text among its fields."""
    spelled = fields if isinstance(fields, str) else json.dumps(fields)[1:-1]
    line = f'{{"id": "a", "text": "Ein Satz.", {spelled}}}'
    (capture,) = jsonl_captures("a.jsonl", io.BytesIO(line.encode()), modified=99)
    return read_line(capture, capture.page)


def page_of(fields):
    return capture_of(fields).page


@pytest.mark.parametrize("depth", [2, 2.0, "2"])
def test_a_depth_may_be_written_as_data_frames_write_it(depth):
    assert page_of({"depth": depth}).depth == 2


def test_ids_that_are_no_text_stay_apart_and_printable():
    urls = [page_of({"id": name}).url for name in ("a\ud800", "a\ud801", "a\0")]
    assert urls == [r"a\ud800", r"a\ud801", r"a\x00"]


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2024-03-05T10:00:00+01:00", "2024-03-05T10:00:00+01:00"),
        (" 5.3.2024 ", "2024-03-05"),
        ("Tue, 05 Mar 2024 10:00:00 +0100", "2024-03-05T10:00:00+01:00"),
        ("5. März 2024", "2024-03-05"),
        (2024, "2024"),
        (2024.0, "2024"),
        (1709632800000, "2024-03-05T10:00:00Z"),
        ("", None),
        (None, None),
        (float("nan"), None),
    ],
)
def test_dates_as_people_write_them(written, date):
    capture = capture_of({"Published": written, "modified": written})
    assert (capture.page.published, capture.page.modified) == (date, date)
    assert (capture.page.meta, capture.warning) == ({}, "")


@pytest.mark.parametrize(
    "fields", [{"published": "31.2.2024"}, {"section": ["a"]}, {"meta": 3}, {"names": ["Anna"]}]
)
def test_a_value_that_is_not_understood_is_kept_and_named(fields):
    capture = capture_of(fields)
    assert (capture.page.published, capture.page.meta) == (None, fields)
    assert capture.warning.startswith(f'"{next(iter(fields))}" is not understood')


def test_a_line_is_fetched_when_it_says_and_not_when_its_file_was_saved():
    assert capture_of({"fetched": "1970-01-01T01:01:00+01:00"}).visit.fetched == 60
    assert capture_of({"title": "T"}).visit.fetched == 0


@pytest.mark.parametrize(
    ("written", "authors"),
    [
        (["Anna Berg", " ", "dpa"], ["Anna Berg", "dpa"]),
        ("Von Anna Berg und Jan Tal", ["Anna Berg", "Jan Tal"]),
        (["Von Dr. Anna Berg", "Tal, Jan"], ["Anna Berg", "Tal, Jan"]),
        ([{"name": "Anna Berg"}], ["Anna Berg"]),
        ("", []),
    ],
)
def test_authors(written, authors):
    assert page_of({"authors": written}).authors == authors


def test_date_and_author_stand_in_and_stay_the_users_own():
    page = page_of(own := {"date": "5.3.2024", "author": "Anna Berg"})
    assert (page.published, page.authors, page.meta) == ("2024-03-05", ["Anna Berg"], own)


def test_own_fields_go_to_meta_and_what_an_export_derives_does_not():
    own = {"Genre": "Glosse", "topic": "Sport", "keywords": ["a"], "id": 7}
    assert page_of(own | {"url": "u", "meta": {"n": 1}}).meta == own | {"n": 1}
    names = [{"name": "Anna", "type": "person", "count": 2}]
    page = page_of({"topic": 3, "keywords": {}, "pagerank": 0.5, "names": names, "meta": '{"n":1}'})
    assert (page.meta, page.stated_names) == ({"n": 1}, (("Anna", "person", 2),))


def test_any_own_value_can_be_stored():
    deep = "[" * (MAX_NESTING + 300) + "]" * (MAX_NESTING + 300)
    meta = page_of(rf'"big": {2**70}, "\ud800": "\udc00", "deep": {deep}').meta
    assert orjson.loads(orjson.dumps(meta)) == meta
    assert (meta["big"], meta[r"\ud800"]) == (str(2**70), r"\udc00")


def test_a_date_that_may_have_its_month_first_is_read_with_a_warning():
    capture = capture_of({"published": "03/05/2024"})
    assert capture.page.published == "2024-05-03" and "day/month/year" in capture.warning
    assert capture_of({"published": "13/05/2024"}).warning == ""
