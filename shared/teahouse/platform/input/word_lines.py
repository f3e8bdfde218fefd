"""Reads the entries of a word list that is plain text or a table."""

import csv
from collections.abc import Iterator

import regex

from teahouse.platform.input.word_entries import HEADING, Line, is_exception, nearly_all, refusal

# Over a single column, "badword" may well be the first entry.
_LONE_HEADING = regex.compile(r"""(?i)"?(words?|text|terms?|词语|词汇|词条)"?[:,;\t]*""")
_CLOSING_COMMENT = regex.compile(r"\s(#|//)\s.*|(?<=\p{Han}{2}) ?(#|＃|//)[^#＃/]{2,}+$(?<!#.*#.*)")
_SPACES = regex.compile(r"\p{Space_Separator}+")
_DELIMITER = regex.compile(r"[\t,，、;；|｜]")
# These separate Chinese words, but not the single characters of "瓜 娃 子".
_BETWEEN_WORDS = regex.compile(r"(?:[\s#。]|(?<![:/])/(?!/))+")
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


def from_lines(text: str) -> Iterator[Line]:
    lines = [
        Line(number, _CLOSING_COMMENT.sub("", _SPACES.sub(" ", line)).strip(" "))
        for number, line in enumerate(text.split("\n"), start=1)
    ]
    lines = [line for line in lines if _DELIMITER.sub("", line.text).strip()]
    if lines and _LONE_HEADING.fullmatch(lines[0].text):
        lines = lines[1:]
    column = _named_column(lines)
    yield from _every_cell(_undecorated(lines)) if column is None else column


def _undecorated(lines: list[Line]) -> list[Line]:
    for line in lines:
        if _MARKUP.search(line.text):
            raise refusal(line, "is markup or code: save the words alone, one a line")
        if _PATTERN.search(line.text):
            raise refusal(line, "is a pattern: list each word that it stands for")
    for decoration in _LIKELY_DECORATIONS:
        if nearly_all([line.text for line in lines], decoration.search):
            lines = [Line(number, decoration.sub("", text)) for number, text in lines]
    return [Line(number, _DECORATION.sub("", text)) for number, text in lines]


def _every_cell(lines: list[Line]) -> Iterator[Line]:
    rows = [_cells(line.text) for line in lines]
    one_a_line = len(rows) > 20 and nearly_all(rows, lambda cells: len(cells) == 1)
    labels = _label_columns(rows)
    for line, cells in zip(lines, rows, strict=True):
        if one_a_line and len(cells) in (2, 3) and "\t" not in line.text:
            cells = [" ".join(cells)]  # a phrase with a comma in it
        elif len(cells) > 1:
            cells = [cell for column, cell in enumerate(cells) if column not in labels]
        for cell in cells:
            marked = is_exception(line.text) and not is_exception(cell)
            yield Line(line.number, f"!{cell}" if marked else cell)


def _named_column(lines: list[Line]) -> list[Line] | None:
    """The column of words in a table that has headings, perhaps under a title."""
    for index, line in enumerate(lines[:3]):
        delimiter = next(iter(_DELIMITER.findall(line.text)), "\t")
        headings = _row(line, delimiter)
        named = [column for column, each in enumerate(headings) if HEADING.fullmatch(each)]
        if not named or len([*filter(None, headings)]) < 2:
            continue
        rows = [(each.number, _row(each, delimiter)) for each in lines[index + 1 :]]
        if sum(len(cells) > 1 for _, cells in rows) > len(rows) / 2:
            column = named[0]
            return [
                Line(number, cells[column])
                for number, cells in rows
                if column < len(cells) and cells[column].strip("-: ")
            ]
    return None


def _row(line: Line, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line.text], delimiter=delimiter))]
    except csv.Error:  # a cell past the module's limit, so the line is no row of a table
        return [line.text]


def _cells(line: str) -> list[str]:
    whole = _QUOTED.fullmatch(line)
    if whole and not regex.search(r"""["“”]|['’]\W+['‘]""", whole[1]):
        return [" ".join(_DELIMITER.sub(" ", whole[1]).split())]
    parts = _DELIMITER.split(_AFTER_LABEL.sub(",", line))
    cells = [_unquoted(part.strip()) for part in parts]
    return [word for cell in cells for word in _spaced_words(cell) if word]


def _unquoted(cell: str) -> str:
    return (found[1] if (found := _QUOTED.fullmatch(cell)) else cell.strip('"“”')).strip()


def _spaced_words(cell: str) -> list[str]:
    """Chinese has no phrase of many spaced words, so that is a list, whatever else is in it."""
    words = _BETWEEN_WORDS.split(cell)
    chinese = [word for word in words if regex.search(r"\p{Han}{2}", word)]
    return words if len(chinese) > 1 else [" ".join(cell.split())]


def _label_columns(rows: list[list[str]]) -> set[int]:
    """In a table with no headings, the columns of numbers, and those that repeat a few names."""
    width = len(rows[-1]) if rows else 0
    if width < 2 or not nearly_all(rows, lambda cells: len(cells) == width):
        return set()
    columns = zip(*(cells for cells in rows if len(cells) == width), strict=True)
    labels = {
        index
        for index, cells in enumerate(columns)
        if nearly_all(cells, _NUMBER.fullmatch) or len(set(cells)) <= len(cells) // 4 * 2
    }
    is_table = len(labels) < width and (len(rows) > 1 or (labels == {1} and width == 2))
    return labels if is_table else set()
