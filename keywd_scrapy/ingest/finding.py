"""The files that a list of paths stands for."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from keywd_scrapy.corpus.folder import LOCK
from keywd_scrapy.errors import UsageError
from keywd_scrapy.ingest.formats import ENDINGS, Format, is_hidden, is_wanted, passed_over
from keywd_scrapy.ingest.sources import READ_ERRORS, REMOTE, Source, file_url
from keywd_scrapy.resources import BUNDLED, user_path

SAMPLE = "demo"
"""The path that stands for the bundled archive, unless a file has that name."""


class Found(NamedTuple):
    """The files to read, and how many of each other kind the folders have."""

    sources: list[Source]
    passed_over: Counter[str]

    def require_files(self, paths: Sequence[str]) -> None:
        """Raise `UsageError` if the paths have given no sources."""
        if not self.sources:
            others = ", ".join(f"{n:,} × {kind}" for kind, n in self.passed_over.most_common(5))
            message = f"no file that keywd reads in {', '.join(paths)}"
            raise UsageError(f"{message}: {others}" if others else message)


def find_sources(paths: Iterable[str], base_url: str | None = None, *, pdf: bool = False) -> Found:
    """Each file once, in the order given. Raises `UsageError` for a path that is none of ours.

    A folder's PDF files are among them even without `pdf`, so that they can be counted.
    """
    others: Counter[str] = Counter()
    sources = (source for path in paths for source in _expand(path, base_url, pdf, others))
    return Found(list({source.url: source for source in sources}.values()), others)


def folders_to_sync(paths: Iterable[str], sources: Sequence[Source]) -> dict[str, str]:
    """The URL of each folder among the paths, with a slash at its end, and that path.

    Raises `UsageError` for one without sources, which may be a share that is not mounted.
    """
    local = (name for name in paths if not REMOTE.match(name) and user_path(name).is_dir())
    folders = {file_url(user_path(name)).rstrip("/") + "/": name for name in local}
    for url, name in folders.items():
        if not any(source.url.startswith(url) for source in sources):
            raise UsageError(f"{name} has no files to sync with; `keywd remove` drops its pages")
    return folders


def _expand(name: str, base_url: str | None, pdf: bool, others: Counter[str]) -> Iterable[Source]:
    if REMOTE.match(name):
        source = _remote(name)
    elif (path := _existing(name)).is_dir():
        return _walk(path, others)
    elif not (source := _local(path)).format:
        raise UsageError(f"cannot tell what {name} holds: its name should end in {ENDINGS}")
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


def _walk(root: Path, others: Counter[str]) -> Iterator[Source]:
    unlisted: list[OSError] = []
    for folder, subfolders, names in os.walk(root, onerror=unlisted.append):
        is_corpus = LOCK in names  # its report is not to be read back in
        subfolders[:] = [] if is_corpus else sorted(filterfalse(is_hidden, subfolders))
        for name in [] if is_corpus else sorted(filterfalse(is_hidden, names)):
            path = Path(folder, name)
            if is_wanted(name) and (path.is_file() or not path.exists()):
                yield _local(path)
            else:
                others[passed_over(name)] += 1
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
        if not (base_url or REMOTE.match(line)):
            raise UsageError(f"{listing.name} needs --base-url, the address that its paths are at")
        url = line if REMOTE.match(line) else f"{base_url}".rstrip("/") + "/" + line.lstrip("/")
        if Source(url, url).format is Format.LIST:
            raise UsageError(f"{listing.name} names another list, {line}")
        yield from _expand(url, None, False, Counter())
