"""The files that a list of paths stands for, and the captures in each."""

import gzip
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import lru_cache
from pathlib import Path
from typing import IO, NamedTuple, cast

from keywd_scrapy.corpus.folder import LOCK
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.errors import UsageError
from keywd_scrapy.ingest.archives import wacz_captures, warc_captures
from keywd_scrapy.ingest.capture import MAX_RECORD_BYTES, TOO_LARGE, Capture
from keywd_scrapy.ingest.jsonl import jsonl_captures
from keywd_scrapy.read.page import Page
from keywd_scrapy.resources import BUNDLED, user_path

SAMPLE = "demo"
"""The path that stands for the bundled archive, unless a file has that name."""
READ_ERRORS = (OSError, EOFError, zlib.error, UnicodeError)

_REMOTE = re.compile(r"https?://", re.IGNORECASE)
_ENDINGS = ".warc, .wet, .jsonl or .paths (each may be .gz), .wacz, .html, .txt or .pdf"


class Format(Enum):
    """What a file holds, by the pattern that its name ends in."""

    WARC = r"(warc|wet|wat)(\.gz)?"
    WACZ = "wacz"
    JSONL = r"(jsonl|ndjson|json)(\.gz)?"
    HTML = "[sx]?html?"
    TEXT = "txt|text|md"
    PDF = "pdf"
    LIST = r"paths(\.gz)?"


_CONTENT_TYPES = {
    Format.HTML: "text/html",
    Format.TEXT: "text/plain",
    Format.PDF: "application/pdf",
}


class Source(NamedTuple):
    """A file. `name` is as the user would call it; a remote one has no size or date."""

    name: str
    url: str
    size: int = 0
    modified: float = 0.0

    @property
    def is_remote(self) -> bool:
        """Whether it is downloaded."""
        return bool(_REMOTE.match(self.url))

    @property
    def format(self) -> Format | None:
        """What it holds, by its name."""
        return format_of(self._file_name)

    @property
    def is_one_page(self) -> bool:
        """Whether it is an HTML, text or PDF file."""
        return self.format in _CONTENT_TYPES

    def open(self) -> IO[bytes]:
        """Its bytes. Raises `OSError`."""
        if not self.is_remote:
            return Path(self.name).open("rb")
        from keywd_scrapy.ingest.download import Download

        return cast(IO[bytes], Download(self.url))

    def unpacked(self, stream: IO[bytes]) -> IO[bytes]:
        """The stream of a text file, which may be gzipped."""
        is_packed = self._file_name.lower().endswith(".gz")
        return cast(IO[bytes], gzip.open(stream)) if is_packed else stream

    def captures(self, stream: IO[bytes]) -> Iterator[Capture]:
        """The captures in its bytes, the same on every reading. Raises one of `READ_ERRORS`."""
        match self.format:
            case Format.JSONL:
                yield from jsonl_captures(self.name, self.unpacked(stream), self.modified)
            case Format.WACZ:
                yield from wacz_captures(self.name, stream)
            case Format.HTML | Format.TEXT | Format.PDF as kind:
                yield self._page(stream.read(MAX_RECORD_BYTES + 1), _CONTENT_TYPES[kind])
            case _:
                yield from warc_captures(self.name, stream)

    def failure(self, error: Exception) -> Capture:
        """The capture that says why the file could not be read to its end."""
        reason = getattr(error, "strerror", None) or str(error)
        return Capture(Visit("", Outcome.FAILED, reason), place=self.name)

    @property
    def _file_name(self) -> str:
        """Without a URL's query, unless only that tells what the file holds."""
        path = re.split("[?#]", self.name)[0] if self.is_remote else self.name
        return path if format_of(path) else self.name

    def _page(self, body: bytes, content_type: str) -> Capture:
        if len(body) > MAX_RECORD_BYTES:
            return Capture.skipped(TOO_LARGE, self.name)
        visit = Visit(self.url, Outcome.PAGE, fetched=self.modified)
        return Capture(visit, Page.received(self.url, body, content_type), self.name)


def find_sources(
    paths: Iterable[str], base_url: str | None = None, *, pdf: bool = False
) -> list[Source]:
    """Each file once, in the order given. Raises `UsageError` for a path that is none of ours.

    A folder's PDF files are among them even without `pdf`, so that they can be counted.
    """
    sources = (source for path in paths for source in _expand(path, base_url, pdf))
    return list({source.url: source for source in sources}.values())


def require_files(sources: Sequence[Source], paths: Sequence[str]) -> None:
    """Raise `UsageError` if the paths have given no sources."""
    if not sources:
        raise UsageError(f"no archive, JSON Lines, HTML or text file in {', '.join(paths)}")


def folders_to_sync(paths: Iterable[str], sources: Sequence[Source]) -> dict[str, str]:
    """The URL of each folder among the paths, with a slash at its end, and that path.

    Raises `UsageError` for one without sources, which may be a share that is not mounted.
    """
    local = (name for name in paths if not _REMOTE.match(name) and user_path(name).is_dir())
    folders = {file_url(user_path(name)).rstrip("/") + "/": name for name in local}
    for url, name in folders.items():
        if not any(source.url.startswith(url) for source in sources):
            raise UsageError(f"{name} has no files to sync with; `keywd remove` drops its pages")
    return folders


@lru_cache(maxsize=16)
def format_of(name: str) -> Format | None:
    """What a file of this name holds."""
    ending = name[-16:].lower()
    return next((kind for kind in Format if re.search(rf"\.({kind.value})$", ending)), None)


def is_wanted(name: str) -> bool:
    """Whether a file of this name is read when it is found in a folder."""
    is_json = name.lower().removesuffix(".gz").endswith(".json")  # few of those are JSON Lines
    return name[0] != "." and not is_json and format_of(name) not in (None, Format.LIST)


def file_url(path: Path) -> str:
    """The URL of a local file or folder. Like links to it, it follows no symlinks."""
    return Path(os.path.abspath(path)).as_uri()  # noqa: PTH100


def _expand(name: str, base_url: str | None, pdf: bool) -> Iterable[Source]:
    if _REMOTE.match(name):
        source = _remote(name)
    elif (path := _existing(name)).is_dir():
        return _walk(path)
    elif not (source := _local(path)).format:
        raise UsageError(f"cannot tell what {name} holds: its name should end in {_ENDINGS}")
    elif source.format is Format.PDF and not pdf:
        raise UsageError(f"{name} is a PDF file; add --pdf to read it")
    return _listed(source, base_url) if source.format is Format.LIST else [source]


def _remote(url: str) -> Source:
    source = Source(url, url)
    if re.match(r"\w+://[^/?#]*@", url):
        raise UsageError("a URL with a password is not read; download the file and name that")
    if not source.format or source.is_one_page:
        raise UsageError(f"{url} is no archive; to read a website, use `keywd crawl`")
    return source


def _existing(name: str) -> Path:
    path = user_path(name)
    if name and path.exists():
        return path
    if name == SAMPLE:
        return BUNDLED / "res/demo.warc.gz"
    raise UsageError(f"there is no file or folder {name}")


def _local(path: Path) -> Source:
    try:
        status = path.stat()
    except OSError:  # such as a broken symlink, which is named when it is read
        return Source(str(path), file_url(path))
    return Source(str(path), file_url(path), status.st_size, status.st_mtime)


def _walk(root: Path) -> Iterator[Source]:
    unlisted: list[OSError] = []
    for folder, subfolders, names in os.walk(root, onerror=unlisted.append):
        is_corpus = LOCK in names  # its report is not to be read back in
        subfolders[:] = sorted(name for name in subfolders if not (is_corpus or name[0] == "."))
        for name in sorted(names):
            path = Path(folder, name)
            if is_wanted(name) and not is_corpus and (path.is_file() or not path.exists()):
                yield _local(path)
    # Opening such a folder fails too, and so it is named.
    yield from (Source(error.filename, file_url(Path(error.filename))) for error in unlisted)


def _listed(listing: Source, base_url: str | None) -> Iterator[Source]:
    """The archives in a list such as Common Crawl's `warc.paths.gz`."""
    try:
        with listing.open() as stream:
            lines = listing.unpacked(stream).read().decode("utf-8-sig").splitlines()
    except READ_ERRORS as error:
        raise UsageError(f"cannot read {listing.name}: {error}") from None
    for line in filter(None, map(str.strip, lines)):
        if not (base_url or _REMOTE.match(line)):
            raise UsageError(f"{listing.name} needs --base-url, the address that its paths are at")
        url = line if _REMOTE.match(line) else f"{base_url}".rstrip("/") + "/" + line.lstrip("/")
        if Source(url, url).format is Format.LIST:
            raise UsageError(f"{listing.name} names another list, {line}")
        yield from _expand(url, None, pdf=False)
