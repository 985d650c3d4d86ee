"""The files that a list of paths stands for, and the items in each."""

import gzip
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple, cast

from keywd_scrapy.corpus.folder import LOCK
from keywd_scrapy.errors import UsageError
from keywd_scrapy.ingest.archives import archive_items
from keywd_scrapy.ingest.items import MAX_ITEM_BYTES, TOO_LARGE, Form, Item, Skip
from keywd_scrapy.ingest.jsonl import jsonl_items
from keywd_scrapy.resources import BUNDLED, user_path

SAMPLE = "demo"
"""The path that stands for the bundled archive, unless a file has that name."""
READ_ERRORS = (OSError, EOFError, zlib.error, UnicodeError)

_ARCHIVE = re.compile(r"\.(warc|wet|wat)(\.gz)?$", re.IGNORECASE)
_JSONL = re.compile(r"\.(jsonl|ndjson)(\.gz)?$", re.IGNORECASE)
_HTML = re.compile(r"\.(s|x)?html?$", re.IGNORECASE)
_TEXT = re.compile(r"\.(txt|text|md)$", re.IGNORECASE)
_LIST = re.compile(r"\.paths(\.gz)?$", re.IGNORECASE)
_JSON = re.compile(r"\.json$", re.IGNORECASE)
_REMOTE = re.compile(r"https?://", re.IGNORECASE)
_IN_FOLDERS = (_ARCHIVE, _JSONL, _HTML, _TEXT)
_KINDS = ".warc, .wet, .jsonl or .paths (each may be .gz), .html or .txt"


class Source(NamedTuple):
    """A file. `name` is as the user would call it; a remote one has no size or date."""

    name: str
    url: str
    size: int = 0
    modified: float = 0.0

    def open(self) -> IO[bytes]:
        """Raises `OSError`."""
        if not _REMOTE.match(self.url):
            return Path(self.name).open("rb")
        from keywd_scrapy.ingest.download import Download

        return cast(IO[bytes], Download(self.url))

    @property
    def is_one_page(self) -> bool:
        """Whether it is an HTML or text file."""
        return bool(_HTML.search(self.name) or _TEXT.search(self.name))

    @property
    def is_json(self) -> bool:
        """Whether it is read as JSON Lines."""
        return bool(_JSONL.search(self.name) or _JSON.search(self.name))

    def items(self, stream: IO[bytes]) -> Iterator[Item | Skip]:
        """The items in its bytes, the same on every reading. Raises one of `READ_ERRORS`."""
        if self.is_json:
            yield from jsonl_items(self.name, stream, self.modified)
        elif not self.is_one_page:
            yield from archive_items(self.name, stream)
        elif len(data := stream.read(MAX_ITEM_BYTES + 1)) > MAX_ITEM_BYTES:
            yield Skip(TOO_LARGE, self.name)
        else:
            form = Form.HTML if _HTML.search(self.name) else Form.TEXT
            yield Item(self.name, form, data, self.modified, self.url)


def find_sources(paths: Iterable[str], base_url: str | None = None) -> list[Source]:
    """Each file once, in the order given. Raises `UsageError` for a path that is none of ours."""
    sources = (source for path in paths for source in _expand(path, base_url))
    return list({source.url: source for source in sources}.values())


def is_wanted(name: str) -> bool:
    """Whether a file of this name is read when it is found in a folder."""
    return name[0] != "." and any(kind.search(name) for kind in _IN_FOLDERS)


def _expand(name: str, base_url: str | None) -> Iterable[Source]:
    if _REMOTE.match(name):
        source = Source(name, name)
        if not (_ARCHIVE.search(name) or _JSONL.search(name) or _LIST.search(name)):
            raise UsageError(f"{name} is no archive; to read a website, use `keywd crawl`")
    elif (path := _existing(name)).is_dir():
        return _walk(path)
    elif any(kind.search(path.name) for kind in (*_IN_FOLDERS, _JSON, _LIST)):
        source = _local(path)
    else:
        raise UsageError(f"cannot tell what {name} holds: its name should end in {_KINDS}")
    return _listed(source, base_url) if _LIST.search(name) else [source]


def _existing(name: str) -> Path:
    path = user_path(name)
    if name and path.exists():
        return path
    if name == SAMPLE:
        return BUNDLED / "res/demo.warc.gz"
    raise UsageError(f"there is no file or folder {name}")


def _local(path: Path) -> Source:
    url = Path(os.path.abspath(path)).as_uri()  # noqa: PTH100 (links to it don't follow symlinks)
    if not path.exists():  # a broken symlink, which is named when it is read
        return Source(str(path), url)
    status = path.stat()
    return Source(str(path), url, status.st_size, status.st_mtime)


def _walk(root: Path) -> Iterator[Source]:
    for folder, subfolders, names in os.walk(root):
        is_corpus = LOCK in names  # its report is not to be read back in
        subfolders[:] = sorted(name for name in subfolders if not (is_corpus or name[0] == "."))
        for name in sorted(names):
            path = Path(folder, name)
            if is_wanted(name) and not is_corpus and (path.is_file() or not path.exists()):
                yield _local(path)


def _listed(listing: Source, base_url: str | None) -> Iterator[Source]:
    """The archives in a list such as Common Crawl's `warc.paths.gz`."""
    try:
        with listing.open() as stream:
            data = (gzip.open(stream) if listing.name.lower().endswith(".gz") else stream).read()  # noqa: SIM115
        lines = data.decode("utf-8-sig").splitlines()
    except READ_ERRORS as error:
        raise UsageError(f"cannot read {listing.name}: {error}") from None
    for line in filter(None, map(str.strip, lines)):
        if _LIST.search(line):
            raise UsageError(f"{listing.name} names another list, {line}")
        if not (base_url or _REMOTE.match(line)):
            raise UsageError(f"{listing.name} needs --base-url, the address that its paths are at")
        name = line if _REMOTE.match(line) else f"{base_url}".rstrip("/") + "/" + line.lstrip("/")
        yield from _expand(name, None)
