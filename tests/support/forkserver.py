"""Runs commands in forks of a process that has imported keywd and filled its caches.

That saves each command from a quarter of a second to a whole one. `.ci/installed` starts every
command cold. A request is a line of JSON, and its answer is a process id or an exit code.
"""

import atexit
import gc
import json
import os
import re
import runpy
import signal
import sys
import threading
import traceback
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from tempfile import TemporaryDirectory

from keywd_scrapy import extensions
from keywd_scrapy.cli import main
from keywd_scrapy.lang.stopwords import _in_force
from keywd_scrapy.questions.changes.passages import passages_between

TIMEOUT = 300
LIBRARIES = (
    "javaproperties",
    "scrapy.cmdline",
    "scrapy.core.downloader.handlers.http11",
    "wcwidth",
)
PACKAGES = (
    "keywd_scrapy",
    "scrapy.downloadermiddlewares",
    "scrapy.extensions",
    "scrapy.spidermiddlewares",
)
UNWANTED = re.compile(r"\.(cluster\.|__main__|statsmailer|telnet)")
DRAFTS = "The harbour is growing.", "Le port de la ville grandit.", "港口正在擴大。"
WARMING = ("ingest demo --workers 1", "search Windpark", "audit", "keywords 0.txt 1.txt 2.txt")


def warm_up():
    for name in (*(name for package in PACKAGES for name in modules_of(package)), *LIBRARIES):
        with suppress(ImportError):  # it needs an extra
            import_module(name)
    with TemporaryDirectory() as folder, chdir(folder), Path("said").open("w") as said:
        for number, draft in enumerate(DRAFTS):
            Path(f"{number}.txt").write_text(draft, encoding="utf-8")
        for command in WARMING:
            with redirect_stdout(said), redirect_stderr(said):
                main(command.split())
    passages_between(["Vor 1 Tag."], ["Vor 2 Tagen."], "de")
    gc.collect()
    gc.freeze()


def modules_of(package):
    modules = walk_packages(import_module(package).__path__, f"{package}.")
    return [one.name for one in modules if not UNWANTED.search(one.name)]


def serve():
    for line in sys.stdin:
        request = json.loads(line)
        if "pid" in request:
            ended, status = os.waitpid(request["pid"], os.WNOHANG)
            answer = os.waitstatus_to_exitcode(status) if ended else None
        elif not (answer := os.fork()):
            os._exit(exit_code(**request))
        print(json.dumps(answer), flush=True)


def exit_code(**request):
    """Run, and end as Python does, but without freeing each object: that would copy every page."""
    try:
        run(**request)
        code = 0
    except SystemExit as ending:
        code = ending.code or 0
    except BaseException:
        code = traceback.format_exc()
    if not isinstance(code, int):
        print(code, file=sys.stderr)
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    return code if isinstance(code, int) else 1


def run(module, arguments, cwd, env, streams, reports):
    """As `python -m MODULE ARGUMENTS`, with its three standard streams in these files."""
    signal.alarm(TIMEOUT)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), number)
    os.chdir(cwd)
    if Path("res").is_dir():
        _in_force.clear()  # the warming has put the bundled stop lists in force
    if not reports:
        extensions.write_report = extensions.refresh_report = lambda *_: Path("no report")
    os.environ.clear()
    os.environ.update(env)
    sys.path[0], sys.argv[1:] = cwd, arguments
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    warm_up()
    serve()
