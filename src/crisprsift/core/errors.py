"""The errors that users are meant to see, each as one line."""


class CrisprsiftError(Exception):
    exit_code = 1


class DataError(CrisprsiftError):
    """An input is unreadable, damaged or not what the step needs."""


class UsageError(CrisprsiftError):
    """The arguments don't make sense together."""

    exit_code = 2
