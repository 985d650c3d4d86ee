"""Writing the files that have changed. They take the old ones' places once all are written."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson

from keywd_scrapy.corpus.folder import OVERVIEW, REPORT, STORE
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.read.page import digest_of
from keywd_scrapy.report.paths import PASSING_NAME

_GENERATOR = b'<meta name="generator" content="keywd">'
_FIRST_FILE = "report.js"
"""It is moved into place first, and shows that a folder `report` is keywd's."""
_MEMORY = "made-from.json"
_ORDER = {_FIRST_FILE: -1, OVERVIEW: 1, _MEMORY: 2}

logger = logging.getLogger(__name__)


class Draft:
    """The next report. A name is that of a file in `report/`, or `OVERVIEW`."""

    def __init__(self, folder: Path, stage: Path) -> None:
        self._folder, self._report, self._stage = folder, folder / REPORT, stage
        self._sizes: dict[str, int] = {}
        self._written: list[str] = []

    def add(self, name: str, content: str | bytes) -> None:
        """Add a file. It is written unless the last report has the same."""
        data = content.encode(errors="replace") if isinstance(content, str) else content
        self._sizes[name] = len(data)
        if self._size_if_it_ends(name, data) != len(data):
            self._write(name, data)

    def add_page(self, name: str, inputs: object, render: Callable[[], str]) -> None:
        """Add an HTML page, which is rendered only if the `repr` of its inputs is new.

        The page ends with their digest, so a page that is lost or cut short is written again.
        """
        stamp = f"\n<!--{digest_of(repr(inputs))[:16]}-->".encode()
        if (size := self._size_if_it_ends(name, stamp)) is None:
            size = self._write(name, render().encode(errors="replace") + stamp)
        self._sizes[name] = size

    def remember(self, inputs: str, notes: dict[str, Any]) -> None:
        """Record that the files added so far, and some notes, were made from these inputs."""
        self.add(_MEMORY, orjson.dumps({"inputs": inputs, "notes": notes, "sizes": self._sizes}))

    def last_notes(self, inputs: str) -> dict[str, Any] | None:
        """The notes that the last report has recorded, if its inputs were the same."""
        return self._memory["notes"] if self._memory.get("inputs") == inputs else None

    def last_text(self, name: str) -> str:
        """The text of a file of the last report, or the empty string."""
        try:
            return self._path(name).read_bytes().decode(errors="replace")
        except OSError:
            return ""

    def keep_last(self) -> bool:
        """Add the files that the last report has recorded, unless one is lost or cut short."""
        present = {entry.name: entry.stat().st_size for entry in os.scandir(self._report)}
        if is_whole := self._memory["sizes"].items() <= present.items():
            self._sizes |= self._memory["sizes"] | {_MEMORY: present[_MEMORY]}
        return bool(is_whole)

    def publish(self) -> list[Path]:
        """Move the new files over and delete the stale ones. Returns those that were refused.

        Files are moved one by one, so that a user's own files in `report/` stay.
        """
        self._report.mkdir(exist_ok=True)
        if _MEMORY in self._written:  # it must never describe a report that is half replaced
            self._path(_MEMORY).unlink(missing_ok=True)
        written = sorted(self._written, key=lambda name: _ORDER.get(name, 0))
        others = set(os.listdir(self._report)) - self._sizes.keys()  # noqa: PTH208
        refused: list[Path] = []
        for name in [*written, *sorted(filter(PASSING_NAME.fullmatch, others))]:
            try:
                if name in others:
                    self._path(name).unlink()
                elif not (name == _MEMORY and refused):
                    (self._stage / name).replace(self._path(name))
            except PermissionError:  # Windows, while a program such as Excel has the file open
                refused.append(self._path(name))
        return refused

    @cached_property
    def _memory(self) -> dict[str, Any]:
        try:
            memory = orjson.loads(self.last_text(_MEMORY))
        except ValueError:
            return {}
        return memory if isinstance(memory, dict) else {}

    def _path(self, name: str) -> Path:
        return (self._folder if name == OVERVIEW else self._report) / name

    def _size_if_it_ends(self, name: str, data: bytes) -> int | None:
        try:
            with self._path(name).open("rb", buffering=0) as file:
                start = file.seek(-len(data), os.SEEK_END)
                return start + len(data) if file.readall() == data else None
        except OSError:
            return None

    def _write(self, name: str, data: bytes) -> int:
        if not self._written:
            self._stage.mkdir(parents=True)
        self._written.append(name)
        return (self._stage / name).write_bytes(data)


@contextmanager
def drafting(folder: Path) -> Iterator[Draft]:
    """A draft that becomes a folder's report, unless an error is raised. Raises `KeywdError`."""
    _refuse_foreign_files(folder)
    stage = folder / f".{REPORT}.partial"
    shutil.rmtree(stage, ignore_errors=True)  # left by a run that was killed
    try:
        yield (draft := Draft(folder, stage))
        refused = draft.publish()
    finally:
        shutil.rmtree(stage, ignore_errors=True)
    if any(path.suffix != ".csv" for path in refused):
        raise KeywdError(f"cannot replace {_listed(refused)}: permission denied")
    if refused:
        logger.warning(
            "The report is up to date but for %s: close it in Excel, and run `keywd report`",
            _listed(refused),
        )


def _listed(paths: list[Path]) -> str:
    return ", ".join(map(str, paths[:3])) + " and others" * (len(paths) > 3)


def _refuse_foreign_files(folder: Path) -> None:
    """`--out`, or a corpus made with `--no-report`, may have someone else's files by our names."""
    overview, report = folder / OVERVIEW, folder / REPORT
    if folder.is_file():
        raise KeywdError(f"cannot write to {folder}: it is a file")
    if (report / _FIRST_FILE).exists():
        return
    if overview.exists() and _GENERATOR not in overview.read_bytes():
        raise KeywdError(f"{overview} is not keywd's; move it away to get a report")
    if not (overview.exists() or (folder / STORE).exists()) and any(report.glob("*")):
        raise KeywdError(f"{report} is not keywd's; move it away to get a report")
