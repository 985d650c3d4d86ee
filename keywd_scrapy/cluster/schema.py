"""A `Document` as a row of a table. The columns come from the list of fields."""

import json
from collections.abc import Mapping
from typing import Any

from pyspark.sql import Row

from keywd_scrapy.corpus.document import Document
from keywd_scrapy.corpus.fields import FIELDS, FieldType
from keywd_scrapy.keyphrases.analysis import Analysis
from keywd_scrapy.lang.names import Name
from keywd_scrapy.read.page import Link

TYPES = {
    FieldType.NAME: "string",
    FieldType.NAMES: "array<string>",
    FieldType.TEXT: "string",
    FieldType.DATE: "string",  # a timestamp would lose how exact a date is, and its zone
    FieldType.INTEGER: "int",
    FieldType.NUMBER: "double",
    FieldType.LINKS: "array<struct<url string, anchor string, nofollow boolean>>",
    FieldType.ENTITIES: "array<struct<name string, type string, count int>>",
    FieldType.OBJECT: "string",
}
COLUMNS = ", ".join(f"{field.name} {TYPES[field.type]}" for field in FIELDS)


def as_row(document: Document) -> dict[str, Any]:
    """The values of `COLUMNS`. An object is JSON text."""
    record = document.record()
    for name, kind, _ in FIELDS:
        if kind is FieldType.OBJECT:
            record[name] = json.dumps(record[name], ensure_ascii=False)
        elif kind is FieldType.LINKS:
            record[name] = [{"nofollow": False} | link for link in record[name]]
    return record


def as_document(row: Row, analysis: Analysis) -> Document:
    """The reverse of `as_row`, for a row that may lack some columns."""
    values: Mapping[str, Any] = row.asDict()
    present = (field for field in FIELDS if values.get(field.name) is not None)
    return Document.of({name: _value(values[name], kind) for name, kind, _ in present}, analysis)


def packed(analysis: Analysis) -> str:
    """An analysis for a column of strings."""
    return json.dumps(analysis, ensure_ascii=False)


def analysis_in(row: Row) -> Analysis:
    """The reverse of `packed`, for a row with the column `analysis`."""
    return Analysis(*json.loads(row.analysis))


def _value(stored: Any, kind: FieldType) -> Any:
    match kind:
        case FieldType.OBJECT:
            return json.loads(stored)
        case FieldType.LINKS:
            return tuple(Link(url, anchor, not nofollow) for url, anchor, nofollow in stored)
        case FieldType.ENTITIES:
            return tuple(map(Name._make, stored))
    return stored
