"""Finished rounds: listing, replaying and exporting them."""

import tomllib
from typing import Annotated

import typer

from teahouse.cli.admin.command import Found, operator_command
from teahouse.cli.base.errors import CommandError
from teahouse.cli.base.figures import print_figures, print_rows
from teahouse.cli.base.listing import Last, listed
from teahouse.cli.base.round_export import Exported, print_records
from teahouse.cli.base.round_figures import (
    all_hands_rows,
    round_notes,
    round_row,
    seat_replay_rows,
    share_row,
)
from teahouse.rules.records.reading import COMMON_KEYS
from teahouse.sdk import Operator
from teahouse.v1.history_admin_pb2 import GetRecordResponse

RoundId = Annotated[str, typer.Argument(metavar="ROUND", help="The round's id.")]


@operator_command("rounds")
async def rounds(
    operator: Operator,
    player: Annotated[str, typer.Argument(help="A player's id; else the whole hall.")] = "",
    last: Last = None,
) -> Found:
    """List finished rounds, newest first."""
    return [round_row(each) for each in await listed(operator.rounds(player), "--last", last)]


@operator_command("round")
async def shares(operator: Operator, round_id: RoundId) -> Found:
    """Show what a round settled for each of its players."""
    found = await operator.round(round_id)
    notes = round_notes(found.round)  # a private round's gold is only score
    return [
        {"player": share.player_id, "bot": share.bot, **share_row(share), "notes": notes}
        for share in found.shares
    ]


@operator_command("replay")
async def replay(
    operator: Operator,
    round_id: RoundId,
    as_json: bool,
    player: Annotated[
        str, typer.Option("--as", metavar="PLAYER", help="Only what this player saw.")
    ] = "",
) -> Found:
    """Replay a finished round with all hands, and who chose each move."""
    if player:
        return seat_replay_rows([step async for step in operator.replay_seat(round_id, player)])
    _print_deal(await operator.record(round_id), as_json)
    return all_hands_rows([step async for step in operator.replay_all_hands(round_id)])


def _print_deal(found: GetRecordResponse, as_json: bool) -> None:
    [record] = tomllib.loads(found.record)["round"]
    hands = record.pop("hands", None)
    seats = [
        {
            "seat": seat,
            "player": player.id,
            "nickname": player.name,
            "bot": player.bot,
            "stack_gold": record["stacks"][seat],
            "gold": record["expect"]["gold"][seat],
            **({"hand": hands[seat]} if hands else {}),
        }
        for seat, player in enumerate(found.players)
    ]
    deal = {"round": record["name"], **{key: record[key] for key in ("game", "rate", "first")}}
    deal |= {key: value for key, value in record.items() if key not in COMMON_KEYS}
    if as_json:
        print_figures({**deal, "seats": seats}, as_json)
        return
    print_figures(deal, as_json)
    print()
    print_rows(seats, as_json)
    print()


@operator_command("export")
async def export(
    operator: Operator,
    as_json: bool,
    round_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ROUND]...", help="Else the latest.")
    ] = None,
    last: Last = None,
    player: Annotated[str, typer.Option(metavar="PLAYER", help="Only this player's latest.")] = "",
) -> Found:
    """Print rounds as records, oldest first, for `teahouse referee` and `teahouse verify`."""
    if round_ids and (last or player):
        raise CommandError("name rounds, or give --last and --player, not both")

    async def record_of(round_id: str) -> Exported:
        found = await operator.record(round_id)
        return Exported(found.record, dict(enumerate(each.id for each in found.players)))

    latest = [] if round_ids else await listed(operator.rounds(player), "--last", last)
    wanted = round_ids or [round_.id for round_ in reversed(latest)]
    await print_records(wanted, record_of, as_json, each_is_needed=bool(round_ids))
    return None
