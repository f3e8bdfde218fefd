"""Names and compares hands, one line at a time."""

import re

from google.protobuf.message import Message

from teahouse.rules.game import AnyGame
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.text import plain, words

_VERSUS = re.compile(r"\bvs\b\.?", re.IGNORECASE | re.ASCII)
_UNDECODED = re.compile(r"[\ud800-\udfff\ufffd]")


def judge_line(game: AnyGame, options: Message, line: str) -> dict[str, object]:
    """Judges a line of the form HAND or HAND vs HAND, as `teahouse judge --json` prints it."""
    hands = [hand.strip() for hand in _VERSUS.split(plain(line))]
    try:
        if _UNDECODED.search(line):
            raise Unreadable("the line can't be read as text: send it as UTF-8")
        if len(hands) > 2:
            raise Unreadable("a line compares two hands at most")
        if not all(map(words, hands)):
            raise Unreadable("a hand is missing: write HAND, or HAND vs HAND")
        verdict = game.judge(hands[0], hands[1] if len(hands) == 2 else None, options)
    except Unreadable as error:
        return {"error": str(error)}
    return {key: value for key, value in verdict._asdict().items() if value is not None}
