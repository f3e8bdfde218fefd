"""From a file or a stream that a person supplies, to text."""

import io
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from teahouse.rules.errors import Unreadable

MEGABYTE = 10**6
# 筒 in GBK happens to be valid UTF-8, for a Greek letter.
_GBK_DOTS = re.compile(r"(?<=[0-9])\u0372")
_UNDECODED = re.compile(r"[\ud800-\udfff\ufffd]")
_NOT_UTF8 = "is not UTF-8: if it is GBK (ANSI on a Chinese Windows), save it as UTF-8"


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


def decode(data: bytes) -> str:
    """UTF-8 or UTF-16, with any line ends. GBK is named and not read: Big5 would pass for it."""
    encoding = json.detect_encoding(data)
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
        if not (dots := _GBK_DOTS.search(text)):
            return text
        readable = text[: dots.start()]
    except UnicodeDecodeError as error:
        readable = error.object[: error.start].decode(error.encoding, "replace")
    line = readable.count("\n") + 1
    raise Unreadable(f"line {line} {_NOT_UTF8}")


def read_lines(stream: io.BufferedReader, longest: int) -> Iterator[str]:
    """Each as soon as it has arrived, for `check_encoding`."""
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "replace")
    for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), start=1):
        if len(line.removesuffix("\n")) > longest:
            raise Unreadable(f"line {number} is longer than the limit of {longest:,} characters")
        yield line


def check_encoding(line: str) -> None:
    if _UNDECODED.search(line) or _GBK_DOTS.search(line):
        raise Unreadable(f"the text {_NOT_UTF8}")
