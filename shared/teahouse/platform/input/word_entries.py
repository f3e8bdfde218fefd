"""The entries of a word list, and the signs that one was misread."""

import base64
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

import regex

from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.text import quoted

MAX_ENTRY_CHARACTERS = 200  # no line of chat is longer
MAX_WORDS_IN_A_PHRASE = 12

HEADING = regex.compile(
    r"(?i)((bad|banned|sensitive|key)[ _]?)?words?|text|terms?|phrases?|match|profanity"
    r"|(敏感|违禁|屏蔽|禁用|过滤|关键)(词汇?|字)|词语|词汇|词条"
)
_CONTROL = regex.compile(r"[^\P{Control}\s]")
# Something that is no character, or a jumble of accents and letters that is in no one alphabet.
_GARBLED = regex.compile(
    r"[\p{Private_Use}\p{Unassigned}\ufffd]"
    r"|^(?!(\p{scx=Grek}+|\p{sc=Cyrl}+|\p{sc=Armn}+|\p{sc=Hebr}+|\p{scx=Arab}+)$)[\x80-\u07ff]{2,}$"
)

T = TypeVar("T")


class Line(NamedTuple):
    number: int
    text: str


def is_exception(text: str) -> bool:
    return text.startswith(("!", "！"))


def refusal(line: Line, cause: str) -> Unreadable:
    return Unreadable(f"line {line.number}: {quoted(line.text)} {cause}")


def nearly_all(items: Sequence[T], test: Callable[[T], object]) -> bool:
    return bool(items) and sum(bool(test(item)) for item in items) >= 0.9 * len(items)


def check_entries(entries: list[Line]) -> None:
    for entry in entries:
        if _CONTROL.search(entry.text):
            raise refusal(entry, "has a control character: save the list as plain text")
        words = [word for word in entry.text.split() if len(word) > 1]
        if len(entry.text) > MAX_ENTRY_CHARACTERS or len(words) > MAX_WORDS_IN_A_PHRASE:
            raise refusal(entry, "is too long for one entry: put commas or lines between words")
    if len(entries) == 1 and len(regex.findall(r"\S{2,}", entries[0].text)) > 3:
        raise refusal(entries[0], "may be one phrase or many words: put commas between words")
    if nearly_all(entries, _is_base64):
        raise refusal(entries[0], "is in Base64: decode the list first")
    # Published lists have the odd garbled entry, which does no harm.
    if entries and not nearly_all(entries, lambda entry: not _GARBLED.search(entry.text)):
        garbled = next(entry for entry in entries if _GARBLED.search(entry.text))
        raise refusal(garbled, "is garbled: save the list as UTF-8")


def _is_base64(entry: Line) -> bool:
    with suppress(ValueError):
        text = base64.b64decode(entry.text, validate=True).decode().strip()
        return len(text) > 1 and text.isprintable()
    return False
