"""Messages for the person at the terminal."""

import io
import logging
import os
import re
import sys
from collections.abc import Callable

from keywd_scrapy.errors import EXPECTED, explain

_INTERRUPTED = 130
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_ENCODED = re.compile(r"(?:%[89A-F][0-9A-F])+", re.IGNORECASE)
_UNDECODED = re.compile(r"[\udc80-\udcff]+")


def as_typed(text: str) -> str:
    """An argument or a file's name, with the bytes that a C locale left undecoded read as UTF-8."""
    return _UNDECODED.sub(lambda run: _as_utf8(run[0]), text)


def printable(text: str) -> str:
    """The text on one line, with nothing left in it that a terminal would act on."""
    return _CONTROL.sub(" ", text)


def readable(text: str) -> str:
    """The text with the percent-encoded letters of its addresses spelled out, as in "/Köln"."""
    return _ENCODED.sub(_decoded, text)


def counted(number: int, noun: str, plural: str = "") -> str:
    """Such as "1 page" and "1,200 pages". `plural` is for a noun that takes more than an s."""
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def say(message: str) -> None:
    """Write one line to standard error, in the place of a progress bar if there is one."""
    print("\r\x1b[K" * sys.stderr.isatty() + printable(as_typed(message)), file=sys.stderr)


def run_as_command(job: Callable[[], None]) -> int:
    """Run a job with notices on standard error and a failure as one line. Returns the exit code."""
    _set_up_streams()
    try:
        job()
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has all it wants, as in `keywd export | head`.
        _discard_output()
    except EXPECTED as error:
        failure = explain(error)
        say(f"keywd: {failure}")
        _discard_output()
        return failure.exit_code
    except KeyboardInterrupt:
        say("keywd: stopped; run the same command again to go on")
        return _INTERRUPTED
    return 0


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def _decoded(escapes: re.Match[str]) -> str:
    text = bytes.fromhex(escapes[0].replace("%", "")).decode(errors="surrogateescape")
    return text if text.isprintable() else escapes[0]


def _as_utf8(escaped: str) -> str:
    return escaped.encode(errors="surrogateescape").decode(errors="replace")


def _set_up_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    logger = logging.getLogger("keywd_scrapy")
    logger.handlers, logger.propagate = [_Notices()], False
    logger.setLevel(logging.INFO)


def _discard_output() -> None:
    """Keep Python from complaining at exit about output that cannot be written."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
