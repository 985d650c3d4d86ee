import gzip
import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.ingest.capture import MAX_RECORD_BYTES
from keywd_scrapy.ingest.warc import Damage, Record, read_records
from tests.support.archives import members, record

BLOCKS = [random.Random(number).randbytes(700) for number in range(4)]


def records_of(blocks):
    return [record("resource", f"http://a.example/{n}", b, "x/y") for n, b in enumerate(blocks)]


def read(data, step=1000):
    return list(read_records(data[at : at + step] for at in range(0, len(data), step)))


def blocks_in(found):
    return [one.block for one in found if isinstance(one, Record)]


def damage_in(found):
    return [one for one in found if isinstance(one, Damage)]


@given(st.lists(st.binary(max_size=300), max_size=5), st.integers(1, 500))
def test_any_blocks_come_back_however_the_file_is_packed_and_read(blocks, step):
    plain = records_of(blocks)
    whole = b"".join(plain)
    anywhere = members([whole[:step], whole[step:]])
    for data in (whole, b"".join(members(plain)), gzip.compress(whole), b"".join(anywhere)):
        found = read(data, step)
        assert (blocks_in(found), damage_in(found)) == (blocks, [])


@pytest.mark.parametrize("pack", [list, members])
@given(cut=st.integers(1, 600))
def test_a_cut_file_keeps_its_whole_records_and_names_the_offset(pack, cut):
    parts = pack(records_of(BLOCKS))
    offset = len(parts[0]) + len(parts[1])
    found = read(b"".join(parts)[: offset + cut])
    assert blocks_in(found) == BLOCKS[:2]
    assert [(damage.offset, damage.is_last) for damage in damage_in(found)] == [(offset, True)]


@pytest.mark.parametrize("pack", [list, members])
def test_padding_after_the_last_record_is_no_damage(pack):
    found = read(b"".join(pack(records_of(BLOCKS))) + b"\n" + bytes(5000))
    assert (blocks_in(found), damage_in(found)) == (BLOCKS, [])


@given(at=st.integers(10, 800), length=st.integers(2, 20))
def test_records_after_a_damaged_gzip_member_are_kept(at, length):
    parts = members(records_of(BLOCKS))
    parts[1] = parts[1][:at] + bytes(byte ^ 0x55 for byte in parts[1][at : at + length])
    found = read(b"".join(parts))
    assert blocks_in(found) == [BLOCKS[0], *BLOCKS[2:]]
    assert [damage.offset for damage in damage_in(found)] == [len(parts[0])]


def test_a_record_that_is_shorter_than_it_says_does_not_swallow_the_next():
    parts = records_of(BLOCKS)
    parts[1] = parts[1][:-300]
    found = read(b"".join(parts))
    assert blocks_in(found) == [BLOCKS[0], *BLOCKS[2:]]
    assert damage_in(found) == [Damage(len(parts[0]), "record with a wrong Content-Length")]


@given(
    st.binary(min_size=1, max_size=200), st.sampled_from([b"", b"\x1f\x8b\x08", b"WARC/1.0\r\n"])
)
def test_anything_else_is_one_stretch_of_damage(data, start):
    assert [type(found) for found in read(start + b"?" + data)] == [Damage]


def test_endless_zeros_are_refused():
    found = read_records(itertools.repeat(bytes(2**20)))
    assert list(found) == [Damage(0, "not a WARC record", is_last=True)]


def test_a_huge_record_is_passed_over():
    data = b"".join(members(records_of([bytes(MAX_RECORD_BYTES + 1), b"next"])))
    assert blocks_in(read(data)) == [None, b"next"]
