"""The `keywd` command, run as a user runs it."""

import atexit
import json
import os
import signal
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

KEYWD = [sys.executable, "-m", "keywd_scrapy"]
_ONE_AT_A_TIME = Lock()
crawls_write_reports = True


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
        with _Fork(module, arguments, **options) as fork:
            output = fork.communicate()
        return subprocess.CompletedProcess(arguments, fork.returncode, *output)
    command = [sys.executable, "-m", module, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)


def start_keywd(*arguments, stderr=None):
    """A running command, like a `Popen`. Its messages go to the file `stderr`, or `communicate`."""
    arguments = list(map(str, arguments))
    if _can_fork():
        return _Fork("keywd_scrapy", arguments, log=stderr and stderr.name)
    pipes = {"stdout": subprocess.PIPE, "stderr": stderr or subprocess.PIPE}
    return subprocess.Popen([*KEYWD, *arguments], encoding="utf-8", **pipes)


def _can_fork(cwd=None, env=None, **others):
    """Not in a benchmark, nor if the run is to differ in what Python reads as it starts."""
    if others or sys.platform != "linux" or "PYTEST_VERSION" not in os.environ:
        return False
    changed = _forkserver().env.items() ^ (env or os.environ).items()
    return not any(name.startswith(("PYTHON", "LC_", "LANG", "TZ", "XDG")) for name, _ in changed)


@cache
def _forkserver():
    command = [sys.executable, Path(__file__).with_name("forkserver.py")]
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    server.env = dict(os.environ)
    atexit.register(server.communicate)
    return server


def _ask(**request):
    with _ONE_AT_A_TIME:
        print(json.dumps(request, default=str), file=_forkserver().stdin, flush=True)
        return json.loads(_forkserver().stdout.readline())


class _Fork:
    """A fork of the warm process, with as much of `subprocess.Popen` as the tests use."""

    def __init__(self, module, arguments, cwd=None, env=None, log=None):
        self._folder, self.returncode = TemporaryDirectory(), None
        self._streams = [Path(self._folder.name, name) for name in ("in", "out", log or "err")]
        for path in self._streams:
            path.touch()
        where = {"cwd": Path(cwd or "").absolute(), "env": dict(env or os.environ)}
        what = {"module": module, "arguments": arguments, "reports": crawls_write_reports}
        self.pid = _ask(streams=self._streams, **what, **where)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.wait()
        self._folder.cleanup()

    def poll(self):
        if self.returncode is None:
            self.returncode = _ask(pid=self.pid)
        return self.returncode

    def wait(self, timeout=None):
        """The fork's own alarm ends it if there is no timeout."""
        started = time.monotonic()
        while self.poll() is None:
            if timeout and time.monotonic() - started > timeout:
                raise subprocess.TimeoutExpired(KEYWD, timeout)
            time.sleep(0.01)
        return self.returncode

    def communicate(self, timeout=None):
        self.wait(timeout)
        return [path.read_text(encoding="utf-8") for path in self._streams[1:]]

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)
