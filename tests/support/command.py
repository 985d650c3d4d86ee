"""The `keywd` command, run as a user runs it."""

import atexit
import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import current_thread, main_thread

KEYWD = [sys.executable, "-m", "keywd_scrapy"]


def keywd(*arguments, expect=0, **options):
    """Run it to its end. It must exit as expected, and never with a traceback."""
    done = run_module("keywd_scrapy", *arguments, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == expect, done.stderr
    return done


def exported(corpus, *more):
    """The corpus's documents, as `keywd export` gives them."""
    lines = keywd("export", "--corpus", corpus, *more).stdout.splitlines()
    return list(map(json.loads, lines))


def timeless(corpus):
    """The same without the times of fetching, in which any two crawls differ."""
    return [document | {"fetched": None} for document in exported(corpus)]


def run_module(module, *arguments, **options):
    """`python -m MODULE ARGUMENTS` in a process of its own, with options of `subprocess.run`."""
    arguments = list(map(str, arguments))
    if _can_fork(**options):
        return _run_in_fork(module, arguments, **options)
    command = [sys.executable, "-m", module, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)


def _can_fork(cwd=None, env=None, **others):
    """Not if the run is to differ in something that Python reads as it starts."""
    if others or sys.platform != "linux" or current_thread() is not main_thread():
        return False
    changed = _forkserver().env.items() ^ (env or os.environ).items()
    return not any(name.startswith(("PYTHON", "LC_", "LANG", "TZ")) for name, _ in changed)


@cache
def _forkserver():
    command = [sys.executable, Path(__file__).with_name("forkserver.py")]
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    server.env = dict(os.environ)
    atexit.register(server.communicate)
    return server


def _run_in_fork(module, arguments, cwd=None, env=None):
    with TemporaryDirectory() as folder:
        streams = [f"{folder}/{name}" for name in ("in", "out", "err")]
        where = {"cwd": str(Path(cwd or "").absolute()), "env": dict(env or os.environ)}
        request = {"module": module, "arguments": arguments, "streams": streams, **where}
        print(json.dumps(request, default=str), file=_forkserver().stdin, flush=True)
        code = int(_forkserver().stdout.readline())
        output = [Path(path).read_text(encoding="utf-8") for path in streams[1:]]
    return subprocess.CompletedProcess(arguments, code, *output)
