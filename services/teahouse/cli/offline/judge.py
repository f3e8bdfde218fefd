"""`teahouse judge`."""

import io
import json
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from teahouse.cli.base.catalog import find_game
from teahouse.platform.base.files import MEGABYTE, read_lines
from teahouse.rules.options import read_option_text, read_options
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.records.judge import judge_line

LONGEST_LINE = 1_000_000
_VERSUS = {"win": "wins", "lose": "loses", "tie": "ties"}


def run_judge(game_name: str, hand: str, option_texts: Sequence[str], as_json: bool) -> int:
    game = find_game(game_name)
    options = read_options(game, dict(map(read_option_text, option_texts)))

    def answer(line: str) -> bool:
        verdict = judge_line(game, options, line)
        if as_json and "message" in verdict:
            print(f"teahouse: {verdict.pop('message')}", file=sys.stderr)
        print(json.dumps(verdict) if as_json else _sentence(verdict))
        return "error" not in verdict

    if hand != "-":
        return 0 if answer(hand) else 2
    if sys.stdin is None:
        raise Unreadable("standard input is closed, so there are no hands to read")
    # The more that is buffered, the more there is to tell the encoding by.
    with io.BufferedReader(
        io.FileIO(sys.stdin.fileno(), closefd=False), MEGABYTE
    ) as standard_input:
        line = None
        for line in read_lines(standard_input, LONGEST_LINE):
            answer(line)
    if line is None:
        raise Unreadable("standard input is empty, so nothing was judged")
    return 0


def _sentence(verdict: Mapping[str, Any]) -> str:
    if "error" in verdict:
        return f"error: {verdict['error']}"
    parts = [verdict["kind"]]
    if "waits" in verdict:
        parts.append(f"waiting for {' '.join(verdict['waits'])}")
    if "multiplier" in verdict:
        parts.append(f"multiplier {verdict['multiplier']}")
    if "versus" in verdict:
        parts.append(_VERSUS[verdict["versus"]])
    return ", ".join(parts) + (f": {verdict['message']}" if "message" in verdict else "")
