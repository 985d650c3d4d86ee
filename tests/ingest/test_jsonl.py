import pytest

from keywd_scrapy.ingest.jsonl import parse_line


@pytest.mark.parametrize("depth", [b"2", b"2.0", b'"2"'])
def test_a_depth_may_be_written_as_data_frames_write_it(depth):
    assert parse_line(b'{"id": "a", "text": "Ein Satz.", "depth": %b}' % depth).depth == 2
