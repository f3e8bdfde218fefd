"""Reading what people type, and quoting it back safely."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from google.protobuf.descriptor import EnumDescriptor

from teahouse.rules.parsing.errors import Unreadable

LONGEST_QUOTE = 60
_SEPARATORS = re.compile(r"[\s,]+")
# Byte-order marks, zero-width spaces, and the selector that phones put after a suit symbol.
INVISIBLE = "\ufeff\u200b\u2060\ufe0e\ufe0f"
# What a Chinese keyboard gives for these keys, and Unicode does not count as the same.
_PUNCTUATION = str.maketrans("【】。、\u2212\u2013\u2014", "[].,---", INVISIBLE)


def plain(text: str) -> str:
    """The text with full-width letters, digits and punctuation in their ASCII forms."""
    return unicodedata.normalize("NFKC", text).translate(_PUNCTUATION).strip()


def words(text: str) -> list[str]:
    return [word for word in _SEPARATORS.split(plain(text)) if word]


def quoted(value: object) -> str:
    """Quotes a value briefly, with no control character left to act on a terminal or a log."""
    text = repr(value)
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 1] + "…"


def whole_number(word: str) -> int:
    """Reads a number of up to 18 digits, so that it fits a 64-bit field."""
    if not re.fullmatch(r"-?[0-9]{1,18}", word):
        raise Unreadable(f"{quoted(word)} is not a whole number of at most 18 digits")
    return int(word)


def check_no_arguments(verb: str, arguments: str) -> None:
    if arguments:
        raise Unreadable(f"nothing may follow {verb}, but {quoted(arguments)} does")


def nearest(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known name that was most likely meant, if any is near enough.

    One with the same letters in another order wins, since short names have little else to go by.
    """
    typed, choices = plain(name[:LONGEST_QUOTE]).lower(), sorted(known)
    jumbled = [choice for choice in choices if sorted(choice) == sorted(typed)]
    return next(iter(jumbled or difflib.get_close_matches(typed, choices, 1, likeness)), None)


def unknown(what: str, name: str, known: Iterable[str]) -> Unreadable:
    choices = sorted(known)
    if meant := nearest(name, choices):
        advice = f"did you mean {quoted(meant)}?"
    else:
        advice = f"expected one of {', '.join(choices)}" if choices else "there are none"
    return Unreadable(f"unknown {what} {quoted(name)}: {advice}")


@cache
def enum_word(enum: EnumDescriptor, number: int) -> str:
    """An enum value as records write it: COMBINATION_KIND_TRIO_PAIR is trio_pair."""
    prefix = enum.values_by_number[0].name.removesuffix("UNSPECIFIED")
    return str(enum.values_by_number[number].name).removeprefix(prefix).lower()


def enum_words(enum: EnumDescriptor) -> dict[str, int]:
    return {enum_word(enum, number): number for number in enum.values_by_number if number}
