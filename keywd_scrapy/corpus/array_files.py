"""Nested records of arrays as a ZIP file, with a stamp that says what they were made of.

A file is replaced in one step. So readers need no lock, and a crash or a full disk leaves the last
one as it was.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints
from zipfile import BadZipFile, ZipFile

import numpy as np
import orjson

from keywd_scrapy.corpus.folder import replacing

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_STAMP = "stamp"
_T = TypeVar("_T")


class DamagedFile(Exception):
    """It is not as it was written."""


def write_arrays(path: Path, stamp: str, record: object) -> None:
    """Store a dataclass or named tuple of arrays, JSON values, such records and dicts of these."""
    with replacing(path) as output, ZipFile(output, "w") as file:
        file.writestr(_STAMP, stamp)
        for name, data in _members(record, ""):
            file.writestr(name, zstd.compress(data, 1))


def read_arrays(path: Path, stamp: str, kind: type[_T]) -> _T | None:
    """The record, or None if there is no file with this stamp. Raises `DamagedFile`."""
    try:
        with ZipFile(path) as file:
            if file.read(_STAMP).decode() != stamp:
                return None
            names = (name for name in file.namelist() if name != _STAMP)
            values = dict(_decoded(name, zstd.decompress(file.read(name))) for name in names)
        record: _T = _assembled(kind, values, "")
    except FileNotFoundError:
        return None
    except (BadZipFile, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError) as error:
        raise DamagedFile from error
    return record


def _members(value: Any, path: str) -> Iterator[tuple[str, bytes]]:
    """Each is named by its path, and an array also by its type and shape."""
    if isinstance(value, np.ndarray):
        yield " ".join([path, value.dtype.str, *map(str, value.shape)]), value.tobytes()
    elif isinstance(value, dict):
        yield from (one for name in value for one in _members(value[name], f"{path}.{name}"))
    elif fields := get_type_hints(type(value)):
        yield from _members({name: getattr(value, name) for name in fields}, path)
    else:
        yield path, orjson.dumps(value, default=list)


def _decoded(name: str, data: bytes) -> tuple[str, Any]:
    if " " not in name:
        return name, orjson.loads(data)
    path, kind, *shape = name.split()
    return path, np.frombuffer(data, kind).reshape([*map(int, shape)])


def _assembled(kind: Any, values: dict[str, Any], path: str) -> Any:
    if path in values:
        return values[path]
    if get_origin(kind) is dict:
        inner = (name.removeprefix(f"{path}.") for name in values if name.startswith(f"{path}."))
        names = {name.partition(".")[0] for name in inner}
        return {name: _assembled(get_args(kind)[1], values, f"{path}.{name}") for name in names}
    fields = get_type_hints(kind)
    return kind(*(_assembled(own, values, f"{path}.{name}") for name, own in fields.items()))
