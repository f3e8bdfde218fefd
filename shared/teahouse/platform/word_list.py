"""The operator's list of words that players may not show to each other."""

import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from teahouse.platform.errors import StartupError
from teahouse.platform.user_text import folded
from teahouse.rules.errors import Refusal
from teahouse.v1.errors_pb2 import Reason


class WordList:
    """In a script that has spaces, an entry matches whole words, unless that end of it has a *."""

    def __init__(self, lines: Iterable[str] = ()) -> None:
        # For each word: whether letters may come before it, and after it.
        self._open_ends: dict[str, set[tuple[bool, bool]]] = {}
        for line in lines:
            entry = " ".join(folded(line).split())
            if (word := entry.strip("* ")) and not entry.startswith("#"):
                before = entry.startswith("*") or not _is_spaced_letter(word[0])
                after = entry.endswith("*") or not _is_spaced_letter(word[-1])
                self._open_ends.setdefault(word, set()).add((before, after))
        self._lengths = {len(word) for word in self._open_ends}

    @classmethod
    def read(cls, file: Path | None) -> "WordList":
        try:
            return cls(file.read_text("utf-8-sig").splitlines() if file else ())
        except UnicodeDecodeError:
            raise StartupError(f"TEAHOUSE_WORD_LIST_FILE: save {file} as UTF-8") from None
        except OSError as error:
            raise StartupError(f"TEAHOUSE_WORD_LIST_FILE: {file}: {error.strerror}") from None

    def masked(self, text: str) -> str:
        """With a * for each character of a listed word."""
        hidden = {index for found in self._find(text) for index in found}
        return "".join("*" if index in hidden else each for index, each in enumerate(text))

    def check(self, field: str, text: str) -> None:
        if any(self._find(text)):
            message = f"{field} has a word that this hall does not allow"
            raise Refusal(Reason.REASON_WORD_NOT_ALLOWED, message, field=field)

    def _find(self, text: str) -> Iterator[range]:
        if not self._lengths:
            return
        plain, origins = _plain_with_origins(text)
        for start in range(len(plain)):
            for stop in (start + length for length in self._lengths):
                if stop > len(plain):
                    continue
                for before, after in self._open_ends.get(plain[start:stop], ()):
                    begins = before or start == 0 or not _is_spaced_letter(plain[start - 1])
                    ends = after or stop == len(plain) or not _is_spaced_letter(plain[stop])
                    if begins and ends:
                        yield range(origins[start], origins[stop - 1] + 1)


def _plain_with_origins(text: str) -> tuple[str, list[int]]:
    """The text folded, with single spaces, and the index that each character of that came from."""
    plain, origins = "", []
    for index, character in enumerate(text):
        for each in folded(character):
            if not (each.isspace() and plain.endswith(" ")):
                plain += " " if each.isspace() else each
                origins.append(index)
    return plain, origins


def _is_spaced_letter(character: str) -> bool:
    """Chinese, Japanese, Thai and their neighbours put nothing between words."""
    southeast_asian = "\u0e00" <= character <= "\u109f" or "\u1780" <= character <= "\u17ff"
    wide = unicodedata.east_asian_width(character) == "W"
    return character.isalpha() and not (wide or southeast_asian)
