"""The one list of a document's fields.

The store's columns, the export, the JSON Lines reader, Spark's schema and OpenSearch's mapping are
made from it.
"""

from enum import Enum, auto
from typing import NamedTuple


class FieldType(Enum):
    """What a field holds."""

    NAME = auto()
    """A string that is matched whole."""
    NAMES = auto()
    TEXT = auto()
    DATE = auto()
    """ISO 8601, as exact as its source."""
    INTEGER = auto()
    NUMBER = auto()
    LINKS = auto()
    ENTITIES = auto()
    """A list of `{"name", "type", "count"}`."""
    OBJECT = auto()


class Field(NamedTuple):
    """An attribute of `Document`, and its key in an export."""

    name: str
    type: FieldType
    is_read: bool = False
    """Whether it is taken from `Page` as its reader left it, and stored in a column of its name."""

    @property
    def is_nested(self) -> bool:
        """Whether its value is a list or an object."""
        return self.type in (FieldType.NAMES, FieldType.LINKS, FieldType.ENTITIES, FieldType.OBJECT)


FIELDS = (
    Field("url", FieldType.NAME),
    Field("title", FieldType.TEXT, is_read=True),
    Field("lang", FieldType.NAME),
    Field("depth", FieldType.INTEGER),
    Field("kind", FieldType.NAME, is_read=True),
    Field("published", FieldType.DATE, is_read=True),
    Field("modified", FieldType.DATE, is_read=True),
    Field("fetched", FieldType.DATE),
    Field("authors", FieldType.NAMES, is_read=True),
    Field("section", FieldType.NAME, is_read=True),
    Field("tags", FieldType.NAMES, is_read=True),
    Field("description", FieldType.TEXT, is_read=True),
    Field("media_type", FieldType.NAME, is_read=True),
    Field("meta", FieldType.OBJECT, is_read=True),
    Field("text", FieldType.TEXT),
    Field("links", FieldType.LINKS),
    Field("duplicates", FieldType.NAMES),
    Field("pagerank", FieldType.NUMBER),
    Field("topic", FieldType.INTEGER),
    Field("names", FieldType.ENTITIES),
)
READ_FIELDS = tuple(field for field in FIELDS if field.is_read)
