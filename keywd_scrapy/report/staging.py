"""A new report takes the old one's place only once it is written whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from keywd_scrapy.corpus.folder import OVERVIEW, REPORT
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.report.paths import PASSING_NAME

_SIGNATURE = b'<meta name="generator" content="keywd">'


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A stand-in for the corpus folder, to write the report into.

    Its files are moved over one by one, so that a user's own files in `report/` stay.
    """
    _refuse_foreign_overview(folder)
    stage = folder / f".{REPORT}.partial"
    shutil.rmtree(stage, ignore_errors=True)  # left by a run that was killed
    (stage / REPORT).mkdir(parents=True)
    try:
        yield stage
        _publish(stage, folder)
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _refuse_foreign_overview(folder: Path) -> None:
    """A corpus made with --no-report has left the name free for someone else's file."""
    path = folder / OVERVIEW
    if path.exists() and not (folder / REPORT).exists() and _SIGNATURE not in path.read_bytes():
        raise KeywdError(f"{path} is not keywd's; move it away to get a report")


def _publish(stage: Path, folder: Path) -> None:
    (folder / REPORT).mkdir(exist_ok=True)
    names = {path.name for path in (stage / REPORT).iterdir()}
    for name in names:
        (stage / REPORT / name).replace(folder / REPORT / name)
    (stage / OVERVIEW).replace(folder / OVERVIEW)
    for path in (folder / REPORT).iterdir():
        if path.name not in names and PASSING_NAME.fullmatch(path.name):
            path.unlink()
