"""The table `annotations`: what rules outside the tokenizer have made."""

from collections.abc import Iterator
from typing import Any

import orjson

from keywd_scrapy.corpus.store.database import Database

_OF_RULE = "FROM annotations WHERE name = :name AND version = :version"


class Annotations:
    """JSON values that a rule has made of a text, a page or, with no digest named, the corpus."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, name: str, version: str, text: str = "") -> Any:
        """The value, or None unless this version of the rule has made it."""
        query = f"SELECT value {_OF_RULE} AND text = :text"
        value = self._db.value(query, name=name, text=text, version=version)
        return value and orjson.loads(value)

    def put(self, name: str, version: str, value: Any, text: str = "") -> None:
        """Store a value in the place of any that another version has made."""
        packed = orjson.dumps(value, default=list)
        self._db.put("annotations", name=name, text=text, version=version, value=packed)

    def all(self, name: str, version: str) -> Iterator[tuple[str, Any]]:
        """Each digest that this version of the rule has seen, with its value."""
        rows = self._db.run(f"SELECT text, value {_OF_RULE}", name=name, version=version)
        return ((text, orjson.loads(value)) for text, value in rows)

    def digests(self, name: str, version: str) -> set[str]:
        """The digests of `all`, without reading the values."""
        rows = self._db.run(f"SELECT text {_OF_RULE}", name=name, version=version)
        return {text for (text,) in rows}
