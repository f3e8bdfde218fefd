"""Reads a file or a stream that a person supplies, up to a limit."""

import io
import os
from collections.abc import Iterator
from pathlib import Path

from teahouse.rules.parsing.encoding import encoding_of
from teahouse.rules.parsing.errors import Unreadable

MEGABYTE = 10**6


def read_file(path: Path, max_megabytes: int) -> bytes:
    """A pipe or a device has no size, so it is read up to the limit and no further."""
    max_bytes = max_megabytes * MEGABYTE
    try:
        with path.open("rb") as file:
            fits = os.fstat(file.fileno()).st_size <= max_bytes
            if fits and len(data := file.read(max_bytes + 1)) <= max_bytes:
                return data
    except OSError as error:
        raise Unreadable(error.strerror) from error
    raise Unreadable(f"the file is larger than the limit of {max_megabytes} MB")


def read_lines(stream: "io.BufferedReader[io.FileIO]", max_characters: int) -> Iterator[str]:
    """Yields each line as soon as it arrives. The first bytes decide the encoding."""
    text = io.TextIOWrapper(stream, encoding_of(stream.peek(), lenient=True), "replace")
    for number, line in enumerate(iter(lambda: text.readline(max_characters + 1), ""), start=1):
        if len(line.removesuffix("\n")) > max_characters:
            raise Unreadable(
                f"line {number} is longer than the limit of {max_characters:,} characters"
            )
        yield line
