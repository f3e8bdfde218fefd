"""Reads a word list in the shapes that people publish, and refuses the rest by line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import regex

from teahouse.platform.base.files import read_file
from teahouse.platform.input.user_text import visible
from teahouse.platform.input.word_entries import HEADING, Line, check_entries, is_exception
from teahouse.platform.input.word_lines import from_lines
from teahouse.rules.parsing.encoding import decode
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.text import quoted

MAX_MEGABYTES = 5
_JSON = regex.compile(r"""\s*(\[\s*["'\[\]{]|\{\s*["'}])""")
_COMMENT_LINE = regex.compile(r"(?m)^[ \t]*(#|＃|//|```).*")


class WordFile(NamedTuple):
    words: list[str]
    exceptions: list[str]


def read_word_file(path: Path) -> WordFile:
    text = _COMMENT_LINE.sub("", visible(decode(read_file(path, MAX_MEGABYTES))))
    entries = list(_from_json(text) if _JSON.match(text) else from_lines(text))
    entries = [entry for entry in entries if entry.text.strip("*! ")]
    check_entries(entries)
    texts = dict.fromkeys(entry.text for entry in entries)
    return WordFile(
        words=[text for text in texts if not is_exception(text)],
        exceptions=[text[1:].strip() for text in texts if is_exception(text)],
    )


def _from_json(text: str) -> Iterator[Line]:
    try:
        words = list(_json_words(json.loads(text)))
    except json.JSONDecodeError as error:
        raise Unreadable(f"line {error.lineno}: not valid JSON: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise Unreadable(f"line 1: {error}") from error
    number, place = 1, 0
    for word in words:
        # The parser keeps no lines, so each word is looked for a little way past the last.
        if (found := text.find(f'"{word}"', place, place + 1000)) >= 0:
            number, place = number + text.count("\n", place, found), found
        yield Line(number, visible(word).strip())


def _json_words(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _json_words(item)
    elif isinstance(value, dict):
        if all(isinstance(each, int | float) for each in value.values()):
            yield from value  # each word with its level
        elif named := [each for key, each in value.items() if HEADING.fullmatch(key)]:
            for each in named:
                yield from (_json_words(each.split("|") if isinstance(each, str) else each))
        elif groups := [each for each in value.values() if isinstance(each, list | dict)]:
            yield from _json_words(groups)
        else:
            raise ValueError(f'no key of {quoted(value)} is "word", so its word is not known')
