"""The values in the index's `meta` table."""

import sqlite3
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.search.backend import SIMILAR
from keywd_scrapy.search.fields import Field

COLUMNS = np.dtype(
    [("live", "?"), ("url_order", "<u4"), ("pagerank", "<f8"), ("norm", "<f8")]
    + [("similar", "<u4", SIMILAR), ("cosines", "<f8", SIMILAR)]
    + [(field.value, "<u4") for field in Field]
)
"""What scoring needs of each page number.

A field's column is its length in terms. Where a page has fewer similar ones, the cosines are 0.
"""

Columns = NDArray[np.void]


def read_meta(db: sqlite3.Connection, key: str) -> Any:
    """A value that `update` has written."""
    return db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()[0]


def read_columns(db: sqlite3.Connection) -> Columns:
    """One entry of `COLUMNS` for each page number, live or dead."""
    return np.frombuffer(read_meta(db, "columns"), COLUMNS)
