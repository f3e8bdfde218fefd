"""Reads a word list in the shapes that people publish, and refuses the rest by line."""

import base64
import csv
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import regex

from teahouse.platform.files import read_file
from teahouse.platform.user_text import visible
from teahouse.rules.encoding import decode
from teahouse.rules.errors import Unreadable
from teahouse.rules.text import quoted

MOST_MEGABYTES = 5
MOST_ENTRY_CHARACTERS = 200  # no line of chat is longer
MOST_WORDS_IN_A_PHRASE = 12

_HEADING = regex.compile(
    r"(?i)((bad|banned|sensitive|key)[ _]?)?words?|text|terms?|phrases?|match|profanity"
    r"|(敏感|违禁|屏蔽|禁用|过滤|关键)(词汇?|字)|词语|词汇|词条"
)
# Over a single column, "badword" may well be the first entry.
_LONE_HEADING = regex.compile(r"""(?i)"?(words?|text|terms?|词语|词汇|词条)"?[:,;\t]*""")
_JSON = regex.compile(r"""\s*(\[\s*["'\[\]{]|\{\s*["'}])""")
_COMMENT_LINE = regex.compile(r"(?m)^[ \t]*(#|＃|//|```).*")
_CLOSING_COMMENT = regex.compile(r"\s(#|//)\s.*")
_SPACES = regex.compile(r"\p{Space_Separator}+")
_DELIMITER = regex.compile(r"[\t,，、;；|｜]")
# A space, a slash or a colon parts Chinese words, but not the single characters of "瓜 娃 子".
_BETWEEN_WORDS = regex.compile(r"(?<=\p{Han}{2})[\s/:：。]+(?=\p{Han}{2})")
_AFTER_LABEL = regex.compile(r"(?<=\p{Han})[:：](?!//)")
_QUOTED = regex.compile(r"""["“'‘](.*)["”'’]""")
_NUMBER = regex.compile(r"-?\d{1,6}(\.\d+)?")
# A bullet, a line's number, or the level or replacement in "word=1".
_DECORATION = regex.compile(
    r"^[-*•]\s+|^\d+[.)]\s+|^\d+[.)．）、]\s*(?=\p{Han})"
    r"|(?<=\p{Han})\s*[=＝][^\t,，、;；|｜]*|\s*=\s*(\d+|\*+|\{\w+\})(?!\w)"
)
# These may be part of a word, so they go only if nearly every line has one.
_LIKELY_DECORATIONS = [
    regex.compile(pattern)
    for pattern in (r"^\d+ +(?=\D)", r"(?<=\D)[ :：]+\d{1,3}$", r"(?<=\w) *= *\w+$")
]
_MARKUP = regex.compile(
    r"^<[?!]?[A-Za-z].*>|^(?i:insert into|create table) |\w ?[=:] *(\[\s*[\"']|[\[({]$)"
)
_PATTERN = regex.compile(r"\\[bdsw]|\.[*+]\??[^\W\d_]|\{\d+(,\d*)?\}|\(\?|\([^()|]++\|[^()]++\)")
_CONTROL = regex.compile(r"[^\P{Control}\s]")
# Something that is no character, or a jumble of accents and letters that is in no one alphabet.
_GARBLED = regex.compile(
    r"[\p{Private_Use}\p{Unassigned}\ufffd]"
    r"|^(?!(\p{scx=Grek}+|\p{sc=Cyrl}+|\p{sc=Armn}+|\p{sc=Hebr}+|\p{scx=Arab}+)$)[\x80-\u07ff]{2,}$"
)

T = TypeVar("T")


class WordFile(NamedTuple):
    words: list[str]
    exceptions: list[str]


class _Line(NamedTuple):
    number: int
    text: str


def read_word_file(path: Path) -> WordFile:
    text = _COMMENT_LINE.sub("", visible(decode(read_file(path, MOST_MEGABYTES))))
    entries = list(_from_json(text) if _JSON.match(text) else _from_lines(text))
    entries = [entry for entry in entries if entry.text.strip("*! ")]
    _check_entries(entries)
    texts = dict.fromkeys(entry.text for entry in entries)
    return WordFile(
        words=[text for text in texts if not _is_exception(text)],
        exceptions=[text[1:].strip() for text in texts if _is_exception(text)],
    )


def _is_exception(text: str) -> bool:
    return text.startswith(("!", "！"))


def _refusal(line: _Line, cause: str) -> Unreadable:
    return Unreadable(f"line {line.number}: {quoted(line.text)} {cause}")


def _nearly_all(items: Sequence[T], test: Callable[[T], object]) -> bool:
    return bool(items) and sum(bool(test(item)) for item in items) >= 0.9 * len(items)


def _from_json(text: str) -> Iterator[_Line]:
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
        yield _Line(number, visible(word).strip())


def _json_words(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _json_words(item)
    elif isinstance(value, dict):
        if all(isinstance(each, int | float) for each in value.values()):
            yield from value  # each word with its level
        elif named := [each for key, each in value.items() if _HEADING.fullmatch(key)]:
            for each in named:
                yield from (_json_words(each.split("|") if isinstance(each, str) else each))
        elif groups := [each for each in value.values() if isinstance(each, list | dict)]:
            yield from _json_words(groups)
        else:
            raise ValueError(f'no key of {quoted(value)} is "word", so its word is not known')


def _from_lines(text: str) -> Iterator[_Line]:
    lines = [
        _Line(number, _CLOSING_COMMENT.sub("", _SPACES.sub(" ", line)).strip(" "))
        for number, line in enumerate(text.split("\n"), start=1)
    ]
    lines = [line for line in lines if _DELIMITER.sub("", line.text).strip()]
    if lines and _LONE_HEADING.fullmatch(lines[0].text):
        lines = lines[1:]
    column = _named_column(lines)
    yield from _every_cell(_undecorated(lines)) if column is None else column


def _undecorated(lines: list[_Line]) -> list[_Line]:
    for line in lines:
        if _MARKUP.search(line.text):
            raise _refusal(line, "is markup or code: save the words alone, one a line")
        if _PATTERN.search(line.text):
            raise _refusal(line, "is a pattern: list each word that it stands for")
    for decoration in _LIKELY_DECORATIONS:
        if _nearly_all([line.text for line in lines], decoration.search):
            lines = [_Line(number, decoration.sub("", text)) for number, text in lines]
    return [_Line(number, _DECORATION.sub("", text)) for number, text in lines]


def _every_cell(lines: list[_Line]) -> Iterator[_Line]:
    rows = [_cells(line.text) for line in lines]
    one_a_line = len(rows) > 20 and _nearly_all(rows, lambda cells: len(cells) == 1)
    labels = _label_columns(rows)
    for line, cells in zip(lines, rows, strict=True):
        if one_a_line and len(cells) in (2, 3) and "\t" not in line.text:
            cells = [" ".join(cells)]  # a phrase with a comma in it
        elif len(cells) > 1:
            cells = [cell for column, cell in enumerate(cells) if column not in labels]
        for cell in cells:
            marked = _is_exception(line.text) and not _is_exception(cell)
            yield _Line(line.number, f"!{cell}" if marked else cell)


def _named_column(lines: list[_Line]) -> list[_Line] | None:
    """The column of words in a table that has headings, perhaps under a title."""
    for index, line in enumerate(lines[:3]):
        delimiter = next(iter(_DELIMITER.findall(line.text)), "\t")
        headings = _row(line, delimiter)
        named = [column for column, each in enumerate(headings) if _HEADING.fullmatch(each)]
        if not named or len([*filter(None, headings)]) < 2:
            continue
        rows = [(each.number, _row(each, delimiter)) for each in lines[index + 1 :]]
        if sum(len(cells) > 1 for _, cells in rows) > len(rows) / 2:
            column = named[0]
            return [
                _Line(number, cells[column])
                for number, cells in rows
                if column < len(cells) and cells[column].strip("-: ")
            ]
    return None


def _row(line: _Line, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line.text], delimiter=delimiter))]
    except csv.Error:  # a cell past the module's limit, so the line is no row of a table
        return [line.text]


def _cells(line: str) -> list[str]:
    whole = _QUOTED.fullmatch(line)
    if whole and not regex.search(r"""["“”]|['’]\W+['‘]""", whole[1]):
        return [" ".join(_DELIMITER.sub(" ", whole[1]).split())]
    parts = _DELIMITER.split(_AFTER_LABEL.sub(",", _BETWEEN_WORDS.sub(",", line)))
    cells = [_unquoted(part.strip()) for part in parts]
    return [word for cell in cells for word in _spaced_words(cell) if word]


def _unquoted(cell: str) -> str:
    return (found[1] if (found := _QUOTED.fullmatch(cell)) else cell.strip('"“”')).strip()


def _spaced_words(cell: str) -> list[str]:
    """Chinese has no phrase of many spaced words, so that is a list, whatever else is in it."""
    words = cell.split()
    chinese = [word for word in words if regex.search(r"\p{Han}{2}", word)]
    return words if len(chinese) > 1 else [" ".join(words)]


def _label_columns(rows: list[list[str]]) -> set[int]:
    """In a table with no headings, the columns of numbers, and those that repeat a few names."""
    width = len(rows[-1]) if rows else 0
    if width < 2 or not _nearly_all(rows, lambda cells: len(cells) == width):
        return set()
    columns = zip(*(cells for cells in rows if len(cells) == width), strict=True)
    labels = {
        index
        for index, cells in enumerate(columns)
        if _nearly_all(cells, _NUMBER.fullmatch) or len(set(cells)) <= len(cells) // 4 * 2
    }
    is_table = len(labels) < width and (len(rows) > 1 or (labels == {1} and width == 2))
    return labels if is_table else set()


def _check_entries(entries: list[_Line]) -> None:
    for entry in entries:
        if _CONTROL.search(entry.text):
            raise _refusal(entry, "has a control character: save the list as plain text")
        words = [word for word in entry.text.split() if len(word) > 1]
        if len(entry.text) > MOST_ENTRY_CHARACTERS or len(words) > MOST_WORDS_IN_A_PHRASE:
            raise _refusal(entry, "is too long for one entry: put commas or lines between words")
    if len(entries) == 1 and len(regex.findall(r"\S{2,}", entries[0].text)) > 3:
        raise _refusal(entries[0], "may be one phrase or many words: put commas between words")
    if _nearly_all(entries, _is_base64):
        raise _refusal(entries[0], "is in Base64: decode the list first")
    # Published lists have the odd garbled entry, which does no harm.
    if entries and not _nearly_all(entries, lambda entry: not _GARBLED.search(entry.text)):
        garbled = next(entry for entry in entries if _GARBLED.search(entry.text))
        raise _refusal(garbled, "is garbled: save the list as UTF-8")


def _is_base64(entry: _Line) -> bool:
    with suppress(ValueError):
        text = base64.b64decode(entry.text, validate=True).decode().strip()
        return len(text) > 1 and text.isprintable()
    return False
