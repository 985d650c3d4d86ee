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

Notes = dict[str, Any]

logger = logging.getLogger(__name__)


class Draft:
    """The next report. A name is that of a file in `report/`, or `OVERVIEW`."""

    def __init__(self, folder: Path, stage: Path) -> None:
        self._folder, self._report, self._stage = folder, folder / REPORT, stage
        self._sizes: dict[str, int] = {}
        self._written: list[str] = []
        self._stamps: dict[str, str] = {}
        self._parts: dict[str, Any] = {}

    def add(self, name: str, content: str | bytes) -> None:
        """Add a file. It is written unless the last report has the same."""
        data = content.encode(errors="replace") if isinstance(content, str) else content
        self._sizes[name] = len(data)
        is_as_long = name == OVERVIEW or self._present.get(name) == len(data)
        if not (is_as_long and self._last_bytes(name) == data):
            self._write(name, data)

    def keeps(self, name: str, inputs: object) -> bool:
        """Keep the last report's page if the `repr` of its inputs is the same. Else `add` it."""
        self._stamps[name] = stamp = digest_of(repr(inputs))[:16]
        if is_same := self._last_pages.get(name) == (stamp, self._present.get(name)):
            self._sizes[name] = self._present[name]
        return is_same

    def add_part(self, name: str, inputs: str | None, add: Callable[[], Notes]) -> Notes:
        """Have a function add some files, unless the last report's have the same inputs.

        Returns the function's notes, which are JSON. With no `inputs` it is always called.
        """
        part = self._last_parts.get(name)
        if not (inputs and part and part["inputs"] == inputs and self._is_whole(part["sizes"])):
            others, self._stamps = set(self._sizes), {}
            notes = orjson.loads(orjson.dumps(add(), option=orjson.OPT_SORT_KEYS))
            sizes = {file: size for file, size in self._sizes.items() if file not in others}
            part = {"inputs": inputs, "notes": notes, "sizes": sizes, "stamps": self._stamps}
        self._parts[name] = part
        self._sizes |= part["sizes"]
        return dict(part["notes"])

    def publish(self) -> list[Path]:
        """Move the new files over and delete the stale ones. Returns those that were refused.

        Files are moved one by one, so that a user's own files in `report/` stay.
        """
        self.add(_MEMORY, orjson.dumps(self._parts, option=orjson.OPT_SORT_KEYS))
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
    def _last_parts(self) -> dict[str, Any]:
        try:
            memory = orjson.loads(self._last_bytes(_MEMORY))
            return {name: part for name, part in memory.items() if "stamps" in part}
        except (ValueError, AttributeError, TypeError):
            return {}

    @cached_property
    def _last_pages(self) -> dict[str, tuple[str, int]]:
        parts = self._last_parts.values()
        return {
            name: (s, part["sizes"][name]) for part in parts for name, s in part["stamps"].items()
        }

    @cached_property
    def _present(self) -> dict[str, int]:
        entries = os.scandir(self._report) if self._report.is_dir() else ()
        return {entry.name: entry.stat().st_size for entry in entries if entry.is_file()}

    def _is_whole(self, sizes: dict[str, int]) -> bool:
        """Whether no file is lost or cut short."""
        return sizes.items() <= self._present.items()

    def _path(self, name: str) -> Path:
        return (self._folder if name == OVERVIEW else self._report) / name

    def _last_bytes(self, name: str) -> bytes:
        try:
            return self._path(name).read_bytes()
        except OSError:
            return b""

    def _write(self, name: str, data: bytes) -> None:
        if not self._written:
            self._stage.mkdir(parents=True)
        self._written.append(name)
        (self._stage / name).write_bytes(data)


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
