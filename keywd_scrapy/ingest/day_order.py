"""Whether `3/5/2024` is in March or in May, by the other dates in its file."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from keywd_scrapy.ingest.capture import Capture
from keywd_scrapy.ingest.columns import column_key, date_columns
from keywd_scrapy.ingest.jsonl import fields_of
from keywd_scrapy.read.page import UnreadablePage

LOOK_AHEAD_BYTES = 2**25
"""So much is held back while no date has told the order."""

_TWO_NUMBERS = r"\s*(\d\d?)(?:\\?/|-)(\d\d?)(?:\\?/|-)\d\d"
_DATE, _ANY_FIELD = re.compile(_TWO_NUMBERS), re.compile(f'"{_TWO_NUMBERS}'.encode())


def with_day_order(records: Iterable[Capture]) -> Iterator[Capture]:
    """Rows or lines in order, with `month_first` as the first unambiguous date has it."""
    remaining, held, size, month_first = iter(records), list[Capture](), 0, None
    try:
        for record in remaining:
            body = record.page.body if record.page else b""
            pairs = _numbers(body)
            if not (held or pairs):
                yield record
                continue
            held.append(record)
            month_first = next((pair[1] > 12 for pair in pairs if max(pair) > 12), None)
            if month_first is not None or (size := size + len(body) + 1000) > LOOK_AHEAD_BYTES:
                break
    except Exception:  # what was read before the file broke off is not lost
        yield from held
        raise
    for some in (held, remaining):
        yield from (record._replace(month_first=month_first) for record in some)


def _numbers(line: bytes) -> list[tuple[int, int]]:
    """The first two of each date that does not begin with its year."""
    with suppress(UnreadablePage):
        if _ANY_FIELD.search(line):
            fields = {column_key(name): value for name, value in fields_of(line).items()}
            dates = (_DATE.match(str(fields[name])) for name in date_columns(fields))
            return [(int(date[1]), int(date[2])) for date in dates if date]
    return []
