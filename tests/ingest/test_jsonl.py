import pytest

from keywd_scrapy.ingest.jsonl import parse_line


@pytest.mark.parametrize("depth", [b"2", b"2.0", b'"2"'])
def test_a_depth_may_be_written_as_data_frames_write_it(depth):
    assert parse_line(b'{"id": "a", "text": "Ein Satz.", "depth": %b}' % depth).depth == 2


def test_ids_that_are_no_text_stay_apart_and_printable():
    ids = rb"a\ud800", rb"a\ud801", rb"a\u0000"
    urls = [parse_line(b'{"id": "%b", "text": "Ein Satz."}' % name).url for name in ids]
    assert urls == [r"a\ud800", r"a\ud801", r"a\x00"]
