"""The `keywd` command, run as a user runs it."""

import json
import subprocess
import sys

KEYWD = [sys.executable, "-m", "keywd_scrapy"]


def keywd(*arguments, expect=0, **options):
    """Run it to its end. It must exit as expected, and never with a traceback."""
    done = subprocess.run(
        [*KEYWD, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == expect, done.stderr
    return done


def exported(corpus):
    """The corpus's documents, as `keywd export` gives them."""
    return [json.loads(line) for line in keywd("export", "--corpus", corpus).stdout.splitlines()]
