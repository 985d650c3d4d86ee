"""Runs commands in forks of a process that has imported the libraries, which takes a second.

It reads a JSON request a line, and answers with the exit code. keywd's own modules are imported
in the fork, so that each command starts as it does for a user.
"""

import gc
import json
import os
import runpy
import signal
import sys
from importlib import import_module

TIMEOUT = 300
LIBRARIES = (
    "jinja2",
    "numpy",
    "orjson",
    "pydot",
    "tqdm",
    "turbohtml",
    "scrapy.crawler",
    "scrapy.cmdline",
    "scrapy.core.downloader.handlers.http11",
    "scrapy.downloadermiddlewares.cookies",
    "scrapy.extensions.feedexport",
)


def serve():
    """Returns in the fork alone, with its request."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
    for name in LIBRARIES:
        import_module(name)
    gc.freeze()
    for line in sys.stdin:
        if not (child := os.fork()):
            return json.loads(line)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    sys.exit()


def run(module, arguments, cwd, env, streams):
    """As `python -m MODULE ARGUMENTS`, with its three standard streams in these files."""
    signal.alarm(TIMEOUT)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.path[0], sys.argv[1:] = cwd, arguments
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    run(**serve())
