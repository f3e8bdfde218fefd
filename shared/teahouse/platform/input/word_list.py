"""The operator's list of words that players may not show to each other."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import structlog

from teahouse.platform.base.errors import StartupError
from teahouse.platform.input.word_files import read_word_file
from teahouse.platform.input.word_matcher import WordMatcher
from teahouse.rules.parsing.errors import Refusal, Unreadable
from teahouse.v1.errors_pb2 import Reason

log = structlog.get_logger()


class WordList:
    """Masks or refuses the operator's listed words in players' text.

    A word is allowed where it lies within an exception, or within one of the games' own terms.
    """

    def __init__(self, words: Sequence[str] = (), exceptions: Sequence[str] = ()) -> None:
        self._words = WordMatcher(words)
        allowed = [*exceptions, *game_words()] if words else []
        self._exceptions = WordMatcher(allowed, broken_up=False)

    @classmethod
    def read(cls, file: Path | None) -> "WordList":
        if file is None:
            return cls()
        try:
            listed = read_word_file(file)
        except Unreadable as error:
            raise StartupError(f"TEAHOUSE_WORD_LIST_FILE: {file}: {error}") from None
        if not listed.words:
            log.warning("the word list has no words", path=str(file))
        return cls(listed.words, listed.exceptions)

    def masked(self, text: str) -> str:
        """Returns the text with a * for each character of a listed word."""
        hidden = {index for found in self._find(text) for index in found}
        return "".join("*" if index in hidden else each for index, each in enumerate(text))

    def check(self, field: str, text: str) -> None:
        if self._find(text):
            message = f"{field} has a word that this hall does not allow"
            raise Refusal(Reason.REASON_WORD_NOT_ALLOWED, message, field=field)

    def _find(self, text: str) -> list[range]:
        found = self._words.find(text)
        allowed = self._exceptions.find(text) if found else []
        return [
            word
            for word in found
            if not any(span.start <= word.start and word.stop <= span.stop for span in allowed)
        ]


@cache
def game_words() -> list[str]:
    lines = Path(__file__).with_name("game_words.txt").read_text("utf-8").splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split(", ") if word]
