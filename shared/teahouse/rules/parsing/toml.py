"""TOML as people type it: in any letter case, and with a Chinese keyboard's punctuation."""

import re
import tomllib
from typing import Any

from teahouse.rules.parsing.encoding import decode
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.text import INVISIBLE, quoted

_DOUBLE_QUOTES = '"\u201c\u201d\uff02'
_SINGLE_QUOTES = "'\u2018\u2019\uff07"
_QUOTES = _DOUBLE_QUOTES + _SINGLE_QUOTES
_PIECE = re.compile(
    rf"""
      (?P<text>
          \"\"\" (?: [^"\\] | \\[\s\S] | "(?!"") )*+ "{{0,5}}
        | ''' (?: [^'] | '(?!'') )*+ '{{0,5}}
        | " (?: [^"\\\n] | \\. )*+ "
        | ' [^'\n]*+ '
      )
    | (?P<double> [{_DOUBLE_QUOTES}] (?: [^{_DOUBLE_QUOTES}\\\n] | \\. )*+ [{_DOUBLE_QUOTES}] )
    | (?P<single> [{_SINGLE_QUOTES}] [^{_SINGLE_QUOTES}\n]*+ [{_SINGLE_QUOTES}] )
    | (?P<unclosed> [{_QUOTES}] .* )
    | (?P<comment> [#\uff03] .* )
    | [^{_QUOTES}#\uff03]+
    """,
    re.VERBOSE,
)
_FULL_WIDTH = {chr(code + 0xFEE0): chr(code).lower() for code in range(ord("!"), ord("~") + 1)}
_CAPITALS = {chr(code): chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}
# Each character is replaced by exactly one, so that an error's column is that of the file.
_SYNTAX = str.maketrans(
    _FULL_WIDTH
    | _CAPITALS
    | dict.fromkeys(f"\u3000\u00a0\u2002\u2003\u2009\u202f{INVISIBLE}", " ")
    | {"【": "[", "】": "]", "「": "{", "」": "}", "、": ",", "。": ".", "\u2212": "-"}
)
_PLACE = re.compile(r"(.*) \(at line (\d+), column (\d+)\)", re.DOTALL)


def read_toml(data: bytes, *, lenient: bool = False) -> dict[str, Any]:
    """Parses a file. Bare keys come back in lower case, and quoted text is never changed."""
    text = decode(data, lenient=lenient)
    try:
        return tomllib.loads(_PIECE.sub(_standard, text))
    except RecursionError as error:
        raise Unreadable("not valid TOML: it is nested too deeply") from error
    except ValueError as error:
        raise Unreadable(f"not valid TOML: {_fault(str(error), text)}") from error


def _standard(piece: re.Match[str]) -> str:
    match piece.lastgroup:
        case "text" | "unclosed":
            return piece[0]
        case "double":
            return f'"{piece[0][1:-1]}"'
        case "single":
            return f"'{piece[0][1:-1]}'"
        case "comment":
            return "#" + piece[0][1:]
    return piece[0].translate(_SYNTAX)


def _fault(message: str, text: str) -> str:
    """The parser's message, with the character and the line as they were typed."""
    lines = text.split("\n")
    if place := _PLACE.fullmatch(message):
        cause, number, column = place[1], int(place[2]), int(place[3])
    elif message.endswith(end := " (at end of document)"):
        lines = text.rstrip().split("\n")
        cause, number, column = message.removesuffix(end), len(lines), len(lines[-1]) + 1
    else:
        return message
    line = lines[number - 1]
    found = quoted(line[column - 1]) if column <= len(line) else "the end"
    return f"line {number}, column {column}, at {found} of {quoted(line.strip())}: {cause}"
