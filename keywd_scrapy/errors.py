"""The failures that reach a user as one line."""

import sqlite3


class KeywdError(Exception):
    """A job could not be done. The message is one line that names the cause."""

    exit_code = 1


class UsageError(KeywdError):
    """The command line or a configuration file is wrong."""

    exit_code = 2


def missing_extra(option: str, extra: str) -> KeywdError:
    """The error for an option whose libraries are not installed."""
    return KeywdError(
        f"{option} needs keywd[{extra}]; run `{install_command(extra)}` in keywd's folder"
    )


def install_command(extra: str) -> str:
    """What installs an extra in a checkout. keywd is on no package index."""
    return f"pip install '.[{extra}]'"


EXPECTED = (KeywdError, OSError, sqlite3.Error)
"""What can go wrong through no fault of the program, and so needs no traceback."""


def explain(error: BaseException) -> KeywdError:
    """The one line to show for an error."""
    if isinstance(error, KeywdError):
        return error
    if isinstance(error, OSError) and error.strerror:
        return KeywdError(f"{error.filename or 'cannot write'}: {error.strerror}")
    if isinstance(error, sqlite3.Error):
        return KeywdError(f"cannot use the page library: {with_remedy(error)}")
    return KeywdError(f"{type(error).__name__}: {error}")


def with_remedy(error: sqlite3.Error) -> str:
    """SQLite's message, and what to do if it is about a damaged file."""
    if getattr(error, "sqlite_errorcode", 0) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return f"{error}; restore it from a backup, or start again with another --corpus"
    return str(error)
