"""From the bytes that a person supplies, to text."""

import re

import chardet

from teahouse.rules.errors import Unreadable

# GB18030 takes in GBK. With Big5 among these, a short text in GBK would often be taken for it.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030")
_LINE_END = re.compile(r"\r\n?|\n")


def encoding_of(data: bytes) -> str:
    """A few words of GBK in a long file are too few to match. What is not text counts as UTF-8."""
    found = chardet.detect(
        data, include_encodings=_ENCODINGS, no_match_encoding="gb18030", max_bytes=len(data) + 1
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    """Every line end comes back as a line feed."""
    try:
        return _LINE_END.sub("\n", data.decode(encoding_of(data)))
    except UnicodeDecodeError as error:
        lines = _LINE_END.split(error.object[: error.start].decode(error.encoding, "replace"))
        raise Unreadable(
            f"line {len(lines)} can't be read as text: save the whole file as UTF-8"
        ) from error
