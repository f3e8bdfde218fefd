"""Reads a file or a stream that a person supplies, up to a limit."""

import io
import os
from collections.abc import Iterator
from pathlib import Path

from teahouse.rules.parsing.encoding import encoding_of
from teahouse.rules.parsing.errors import Unreadable

MEGABYTE = 10**6


def read_file(path: Path, most_megabytes: int) -> bytes:
    """A pipe or a device has no size, so it is read up to the limit and no further."""
    most_bytes = most_megabytes * MEGABYTE
    try:
        with path.open("rb") as file:
            fits = os.fstat(file.fileno()).st_size <= most_bytes
            if fits and len(data := file.read(most_bytes + 1)) <= most_bytes:
                return data
    except OSError as error:
        raise Unreadable(error.strerror) from error
    raise Unreadable(f"the file is larger than the limit of {most_megabytes} MB")


def read_lines(stream: "io.BufferedReader[io.FileIO]", longest: int) -> Iterator[str]:
    """Each as soon as it has arrived, in the encoding of whatever came first."""
    text = io.TextIOWrapper(stream, encoding_of(stream.peek(), lenient=True), "replace")
    for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), start=1):
        if len(line.removesuffix("\n")) > longest:
            raise Unreadable(f"line {number} is longer than the limit of {longest:,} characters")
        yield line
