"""The failures that reach a user as one line."""


class KeywdError(Exception):
    """A job could not be done. The message is one line that names the cause."""

    exit_code = 1


class UsageError(KeywdError):
    """The command line or a configuration file is wrong."""

    exit_code = 2
