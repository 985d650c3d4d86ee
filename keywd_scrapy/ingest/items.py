"""What a source is cut into before any page is parsed."""

from enum import Enum, auto
from typing import NamedTuple

MAX_ITEM_BYTES = 32 * 2**20
"""The most that one file, line or record may hold, unpacked."""
TOO_LARGE = f"larger than {MAX_ITEM_BYTES >> 20} MiB"


class Form(Enum):
    """How an item's bytes are to be read."""

    RESPONSE = auto()
    HTML = auto()
    TEXT = auto()
    WET = auto()
    JSON = auto()


class Item(NamedTuple):
    """One file, line or record. `place` names it in messages, and `fetched` is Unix time."""

    place: str
    form: Form
    data: bytes
    fetched: float
    url: str = ""
    content_type: str = ""


class Skip(NamedTuple):
    """Something that gives no page. It is counted by its reason, and named if it has a place."""

    reason: str
    place: str = ""


class Unreadable(Exception):
    """An item is not what it should be. The message is the reason."""
