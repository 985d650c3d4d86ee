"""The entries of a sitemap or sitemap index, in XML or as a URL a line."""

import re
from contextlib import suppress
from io import StringIO
from xml.parsers import expat

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.page import Entry, UnreadablePage
from keywd_scrapy.read.urls import normalise
from keywd_scrapy.read.values import listed_date

MAX_ENTRIES = 50_000
"""What the sitemap protocol allows."""
MAX_DEPTH = 20

_FIELDS = {("loc",), ("lastmod",), ("news", "title"), ("news", "publication_date")}
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_ENTITY = re.compile(r"&[\w.-]+;")
_TOO_MANY = f"sitemap of more than {MAX_ENTRIES:,} entries"


def text_entries(text: str) -> list[Entry]:
    """Lines that are no web address are passed over. Raises `UnreadablePage`."""
    entries = []
    for line in filter(str.strip, StringIO(text, newline=None)):
        if url := normalise(line.strip()):
            entries.append(Entry(url))
        if len(entries) > MAX_ENTRIES:
            raise UnreadablePage(_TOO_MANY)
    return entries


def xml_entries(xml: str, url: str) -> list[Entry]:
    """`xml` has no DTD. Raises `UnreadablePage`, since half a sitemap would pass for all of it."""
    reader, parser = _Reader(url), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler = reader.text
    with suppress(expat.ExpatError):  # What a cache appends after the root does no harm.
        parser.Parse(_CONTROLS.sub("", xml), True)
    if not reader.is_complete:
        raise UnreadablePage("broken sitemap")
    return reader.entries


class _Reader:
    """Collects entries as the parser goes, with no tree. Namespaces are not told apart."""

    def __init__(self, url: str) -> None:
        self.entries: list[Entry] = []
        self.is_complete = False
        self._url, self._count = url, 0
        self._path: list[str] = []
        self._values: dict[str, list[str]] = {}

    def start(self, name: str, _attributes: object) -> None:
        self._path.append(name.rpartition(":")[2])
        if len(self._path) > MAX_DEPTH:
            raise UnreadablePage(f"sitemap nested deeper than {MAX_DEPTH}")

    def text(self, data: str) -> None:
        if tuple(self._path[2:]) in _FIELDS:
            self._values.setdefault(self._path[-1], []).append(data)

    def end(self, _name: str) -> None:
        self._path.pop()
        self.is_complete = not self._path
        if len(self._path) == 1:
            self._add({name: "".join(parts).strip() for name, parts in self._values.items()})
            self._values = {}

    def _add(self, values: dict[str, str]) -> None:
        self._count += 1
        if self._count > MAX_ENTRIES:
            raise UnreadablePage(_TOO_MANY)
        written = values.get("loc")
        if written and not _ENTITY.search(written) and (url := normalise(written, self._url)):
            published, modified = (
                listed_date(values.get(name, "")) for name in ("publication_date", "lastmod")
            )
            title = clean(values.get("title", "")[:300])
            self.entries.append(Entry(url, title, published, modified))
