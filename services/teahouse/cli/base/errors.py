"""The command's own errors."""


class CommandError(Exception):
    """Printed as one line, with exit status 2."""
