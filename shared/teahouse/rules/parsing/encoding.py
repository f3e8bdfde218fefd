"""From the bytes that a person supplies, to text."""

import re

import chardet

from teahouse.rules.parsing.errors import Unreadable

# The encodings that can be read. GB18030 includes GBK.
_READ = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030")
# chardet judges by a file's first 16 KB, so long runs of ASCII are taken out before it looks.
_LONG_ASCII = re.compile(rb"(?<=[ -~\s]{8})(?:[ -~\s]{8})++")
_LINE_END = re.compile(r"\r\n?|\n")


def encoding_of(data: bytes, *, lenient: bool = False) -> str:
    """Detects the encoding. An unreadable one counts as UTF-8, which fails at the line at fault.

    Big5 is looked for only to be refused, since a lone word or sign in GBK can look like it.
    `lenient` takes all such doubtful text for GBK. It is for moves and cards, where a misread
    character is refused by the rules.
    """
    found = chardet.detect(
        _LONG_ASCII.sub(b"", data),
        include_encodings=_READ if lenient else (*_READ, "big5"),
        no_match_encoding="gb18030" if lenient else None,
        max_bytes=len(data) + 1,
        compat_names=False,
    )["encoding"]
    return found if found in _READ else "utf-8"


def decode(data: bytes, *, lenient: bool = False) -> str:
    """Gives the text, with every kind of line end turned into a line feed."""
    try:
        return _LINE_END.sub("\n", data.decode(encoding_of(data, lenient=lenient)))
    except UnicodeDecodeError as error:
        lines = _LINE_END.split(error.object[: error.start].decode(error.encoding, "replace"))
        raise Unreadable(
            f"line {len(lines)} is not UTF-8, nor clearly GBK: save the whole file as UTF-8"
        ) from error
