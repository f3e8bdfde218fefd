"""The command's own errors."""


class CommandError(Exception):
    """An error that is printed as one line, with exit status 2."""
