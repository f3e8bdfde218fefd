"""Finished rounds, and players' reports of them."""

import tomllib
from typing import Annotated

import typer

from teahouse.cli import flags
from teahouse.cli.admin.command import Found, Last, first, operator_command
from teahouse.cli.errors import CommandError
from teahouse.cli.figures import Figures, print_figures, print_rows
from teahouse.cli.round_export import Exported, print_records
from teahouse.cli.round_figures import all_hands_rows, round_row, seat_replay_rows, share_row
from teahouse.rules.records import COMMON_KEYS
from teahouse.rules.text import enum_word
from teahouse.sdk import Operator
from teahouse.v1.history_admin_pb2 import GetRecordResponse, RoundReport
from teahouse.v1.history_pb2 import ReportKind

RoundId = Annotated[str, typer.Argument(metavar="ROUND", help="The round's id.")]
_USUAL_EXPORT = 20


@operator_command("rounds")
async def rounds(
    operator: Operator,
    player: Annotated[str, typer.Argument(help="A player's id; else the whole hall.")] = "",
    last: Last = 50,
) -> Found:
    """List finished rounds, newest first."""
    return [round_row(round_) for round_ in await first(last, operator.rounds(player))]


@operator_command("round")
async def shares(operator: Operator, round_id: RoundId) -> Found:
    """Show what a round settled for each of its players."""
    found = (await operator.round(round_id)).shares
    return [{"player": share.player_id, "bot": share.bot, **share_row(share)} for share in found]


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
            "name": player.name,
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
    last: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=f"By default {_USUAL_EXPORT}.")
    ] = None,
    player: Annotated[str, typer.Option(help="Only this player's latest.")] = "",
) -> Found:
    """Print rounds as records, oldest first, for `teahouse referee` and `teahouse verify`."""
    if round_ids and (last or player):
        raise CommandError("name rounds, or give --last and --player, not both")

    async def record_of(round_id: str) -> Exported:
        found = await operator.record(round_id)
        return Exported(found.record, dict(enumerate(each.id for each in found.players)))

    latest = [] if round_ids else await first(last or _USUAL_EXPORT, operator.rounds(player))
    wanted = round_ids or [round_.id for round_ in reversed(latest)]
    await print_records(wanted, record_of, as_json, each_is_needed=bool(round_ids))
    return None


@operator_command("reports")
async def reports(
    operator: Operator,
    resolved_too: Annotated[bool, typer.Option("--all", help="Those dealt with too.")] = False,
    last: Last = 50,
) -> Found:
    """List players' reports that have still to be dealt with, newest first."""
    found = await first(last, operator.reports(resolved_too))
    return [_report_row(report, resolved_too) for report in found]


@operator_command("resolve")
async def resolve(
    operator: Operator,
    report: Annotated[str, typer.Argument(help="The report's id.")],
    reason: flags.Why,
) -> Found:
    """Mark a report as dealt with."""
    return _report_row(await operator.resolve_report(report, reason), with_resolution=True)


def _report_row(report: RoundReport, with_resolution: bool) -> Figures:
    resolution = {
        "resolved": report.resolve_time if report.HasField("resolve_time") else None,
        "resolved_by": report.resolved_by,
        "resolution": report.resolution,
    }
    return {
        "report": report.id,
        "time": report.time,
        "player": report.player_id,
        "round": report.round_id,
        "kind": enum_word(ReportKind.DESCRIPTOR, report.kind),
        "text": report.text,
        **(resolution if with_resolution else {}),
    }
