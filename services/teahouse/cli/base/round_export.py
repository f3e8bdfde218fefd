"""Prints records as one file."""

import json
import sys
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from teahouse.cli.base.figures import inert
from teahouse.platform.base.files import MEGABYTE
from teahouse.rules.records.reading import MAX_MEGABYTES
from teahouse.sdk import Refused
from teahouse.v1.errors_pb2 import Reason

_LEFT_OUT = (
    Reason.REASON_ROUND_SEALED,
    Reason.REASON_ROUND_NOT_REPLAYABLE,
    Reason.REASON_ROUND_NOT_FOUND,
)


class Exported(NamedTuple):
    """One round's record, and who played it."""

    record: str
    # The ids are by seat. Names are left out, since they are users' text.
    player_ids: dict[int, str]


async def print_records(
    round_ids: Sequence[str],
    export: Callable[[str], Awaitable[Exported]],
    as_json: bool,
    *,
    each_is_needed: bool,
) -> None:
    size = 0
    for round_id in round_ids:
        try:
            record, player_ids = await export(round_id)
        except Refused as refused:
            if each_is_needed or refused.reason not in _LEFT_OUT:
                raise
            print(f"teahouse: left out: {inert(str(refused))}", file=sys.stderr)
            continue
        if as_json:
            print(json.dumps({"round": round_id, "players": player_ids, "record": record}))
            continue
        seats = "".join(f"# seat {seat}: player {inert(id_)}\n" for seat, id_ in player_ids.items())
        print(seats + record)
        size += len(f"{seats}{record}\n".encode())
    if size > MAX_MEGABYTES * MEGABYTE:
        advice = f"referee and verify read at most {MAX_MEGABYTES} MB a file: give a smaller --last"
        print(f"teahouse: {advice}", file=sys.stderr)
