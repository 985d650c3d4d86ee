"""Messages for the person at the terminal."""

import re
import sys

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text on one line, with nothing left in it that a terminal would act on."""
    return _CONTROL.sub(" ", text)


def say(message: str) -> None:
    """Write one line to standard error, in the place of a progress bar if there is one."""
    print("\r\x1b[K" * sys.stderr.isatty() + printable(message), file=sys.stderr)
