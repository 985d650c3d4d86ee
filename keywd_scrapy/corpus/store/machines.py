"""Keeps a store on a network drive to one machine at a time.

The readers and the writer of SQLite's write-ahead log agree through shared memory, which two
machines don't have. File locks do reach across, and each connection holds one until it closes. So
a file beside the store names the machine that has it, and changes only while nobody has it open.
"""

import random
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from keywd_scrapy.errors import KeywdError

_TRIES = 10  # two processes of this machine may be in each other's way


def take_over(store: Path) -> None:
    """Make the store this machine's. Raises `KeywdError` while another one has it open."""
    note = store.with_name(f"{store.name}-machine")
    with suppress(OSError):  # who may not write does no harm
        if not note.exists():
            note.write_bytes(_this_machine())
        for _ in range(_TRIES):
            if note.read_bytes() == _this_machine() or not _is_in_use(store, note):
                return
            time.sleep(random.uniform(0, 0.1))
        raise KeywdError(
            f"{store.parent} is open on another computer, and a corpus on a network drive is for"
            " one at a time; wait for that one, or use its `keywd serve`"
        )


def _is_in_use(store: Path, note: Path) -> bool:
    """Whether anybody has the store open. If not, the note now names this machine."""
    try:
        with closing(sqlite3.connect(store, timeout=0)) as probe:
            # In this mode SQLite reads the log without shared memory.
            probe.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
            note.write_bytes(_this_machine())
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY  # opening it names any other fault
    return False


@cache
def _this_machine() -> bytes:
    """Equal for all that share memory, as containers do. A laptop's name changes with its place."""
    name = socket.gethostname().encode()
    with suppress(OSError, subprocess.CalledProcessError):
        if sys.platform == "darwin":
            name = subprocess.check_output(["/usr/sbin/sysctl", "-n", "kern.bootsessionuuid"])
        else:
            name = Path("/proc/sys/kernel/random/boot_id").read_bytes()
    return sha256(name).hexdigest().encode()
