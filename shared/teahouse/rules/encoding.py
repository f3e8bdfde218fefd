"""From the bytes that a person supplies, to text."""

import json
import re

from teahouse.rules.errors import Unreadable

# 筒 in GBK happens to be valid UTF-8, for a Greek letter.
_GBK_DOTS = re.compile(r"(?<=[0-9])\u0372")
_UNDECODED = re.compile(r"[\ud800-\udfff\ufffd]")
_NOT_UTF8 = "is not UTF-8: if it is GBK (ANSI on a Chinese Windows), save it as UTF-8"


def decode(data: bytes) -> str:
    """UTF-8 or UTF-16, with any line ends. GBK is named and not read: Big5 would pass for it."""
    encoding = json.detect_encoding(data)
    try:
        text = re.sub(r"\r\n?", "\n", data.decode(encoding))
        if not (dots := _GBK_DOTS.search(text)):
            return text
        readable = text[: dots.start()]
    except UnicodeDecodeError as error:
        readable = error.object[: error.start].decode(error.encoding, "replace")
    line = readable.count("\n") + 1
    raise Unreadable(f"line {line} {_NOT_UTF8}")


def check_encoding(line: str) -> None:
    if _UNDECODED.search(line) or _GBK_DOTS.search(line):
        raise Unreadable(f"the text {_NOT_UTF8}")
