"""Players' gold, the reports on it, leaderboards and announcements."""

from collections.abc import Mapping
from typing import Annotated, Literal

import typer
from google.protobuf.json_format import MessageToDict

from teahouse.cli import flags
from teahouse.cli.admin.command import Found, Last, first, operator_command
from teahouse.cli.figures import Figures
from teahouse.rules.text import enum_word, enum_words
from teahouse.sdk import Operator
from teahouse.settlement.adjustments import MAX_CHANGE_GOLD
from teahouse.v1.ledger_admin_pb2 import GoldSource
from teahouse.v1.ranking_pb2 import Measure, Period
from teahouse.v1.studio_pb2 import FeedEvent, OperationKind
from teahouse.v1.wallet_pb2 import PrizeCut, StatementKind, StatementLine

Player = Annotated[str, typer.Argument(help="The player's id.")]
Gold = Annotated[int, typer.Argument(min=1, max=MAX_CHANGE_GOLD)]
Note = Annotated[str, typer.Option(help="What the player's statement says of it.")]
_ID_HELP = "Your own id for this, so that running it again changes nothing."
RequestId = Annotated[str, typer.Option("--id", metavar="ID", help=_ID_HELP)]
Days = Annotated[int, typer.Option(min=1, max=10_000, help="Days (UTC), ending with today.")]


@operator_command("wallet")
async def wallet(operator: Operator, player: Player) -> Found:
    """Show a player's gold."""
    found = await operator.wallet(player)
    return {
        "available_gold": found.available_gold,
        "held_gold": found.held_gold,
        "balance_gold": found.available_gold + found.held_gold,
    }


@operator_command("statement")
async def statement(operator: Operator, player: Player, last: Last = 50) -> Found:
    """List what has changed a player's gold, newest first."""
    return [_line(line) for line in await first(last, operator.statement(player))]


@operator_command("grant")
async def grant(
    operator: Operator,
    player: Player,
    gold: Gold,
    reason: flags.Why,
    note: Note = "",
    request_id: RequestId = "",
) -> Found:
    """Put gold into a player's wallet."""
    line = await operator.adjust_gold(player, gold, reason, note=note, request_id=request_id)
    return [_line(line)]


@operator_command("take")
async def take(
    operator: Operator,
    player: Player,
    gold: Gold,
    reason: flags.Why,
    note: Note = "",
    request_id: RequestId = "",
) -> Found:
    """Take gold from a player's wallet. Its stack at a table is not touched."""
    line = await operator.adjust_gold(player, -gold, reason, note=note, request_id=request_id)
    return [_line(line)]


@operator_command("credit")
async def credit(
    operator: Operator,
    player: Player,
    gold: Gold,
    request_id: RequestId,
    reason: flags.Why,
    note: Note = "",
) -> Found:
    """Credit a wallet as the studio's backend would."""
    return [_line(await operator.change_wallet(request_id, player, gold, reason, note=note))]


@operator_command("debit")
async def debit(
    operator: Operator,
    player: Player,
    gold: Gold,
    request_id: RequestId,
    reason: flags.Why,
    note: Note = "",
) -> Found:
    """Debit a wallet as the studio's backend would."""
    return [_line(await operator.change_wallet(request_id, player, -gold, reason, note=note))]


@operator_command("feed")
async def feed(
    operator: Operator,
    as_json: bool,
    after: Annotated[
        int, typer.Option(min=0, max=2**63 - 1, help="The position to read on from.")
    ] = 0,
    count: Last = 100,
) -> Found:
    """List the studio's feed of sign-ups, rounds and ledger entries, oldest first."""
    events = await first(count, operator.feed(after))
    if as_json:
        return [MessageToDict(event, preserving_proto_field_name=True) for event in events]
    return [{"position": event.position, "time": event.time, **_gist(event)} for event in events]


@operator_command("flows")
async def flows(
    operator: Operator,
    days: Days = 7,
    by_room: Annotated[bool, typer.Option("--by-room", help="A row for each room.")] = False,
) -> Found:
    """Show where the players' gold came from, and where it went."""
    found = (await operator.gold_report(days, by_room)).flows
    rows = [
        (
            enum_word(GoldSource.DESCRIPTOR, f.source),
            f.room_id,
            f.to_players_gold,
            f.from_players_gold,
        )
        for f in found
    ]
    rows.append(("total", "", sum(row[2] for row in rows), sum(row[3] for row in rows)))
    return [
        {
            "source": source,
            **({"room": room_id} if by_room else {}),
            "to_players_gold": given,
            "from_players_gold": taken,
            "net_gold": given - taken,
        }
        for source, room_id, given, taken in rows
    ]


@operator_command("one-way")
async def one_way(
    operator: Operator,
    player: Annotated[str, typer.Argument(help="Only the pairs with this player.")] = "",
    days: Days = 7,
    min_rounds: Annotated[
        int, typer.Option(min=1, max=10**9, help="The fewest rounds lost to the other.")
    ] = 3,
    min_percent: Annotated[
        int, typer.Option(min=51, max=100, help="The least share of the gold that went one way.")
    ] = 90,
) -> Found:
    """List the pairs of players between whom gold flows one way, largest flow first."""
    pairs = await operator.one_way_pairs(
        days, min_rounds=min_rounds, min_percent=min_percent, player_id=player
    )
    return [{field.name: getattr(p, field.name) for field in p.DESCRIPTOR.fields} for p in pairs]


@operator_command("leaderboard")
async def leaderboard(
    operator: Operator,
    measure: Annotated[Literal["gold", "points", "rating"], typer.Argument()] = "gold",
    game: Annotated[str, typer.Argument(help="Needed for points and ratings.")] = "",
    period: Literal["all-time", "this-week", "last-week"] = "all-time",
    top: Last = 20,
) -> Found:
    """Show the top of a leaderboard."""
    standings = operator.standings(
        Measure.ValueType(enum_words(Measure.DESCRIPTOR)[measure]),
        game,
        Period.ValueType(enum_words(Period.DESCRIPTOR)[period.replace("-", "_")]),
    )
    return [
        {"place": each.place, "score": each.score, "player_id": each.player_id, "name": each.name}
        for each in await first(top, standings)
    ]


@operator_command("announce")
async def announce(
    operator: Operator,
    text: Annotated[str, typer.Argument(help="One line, for every player.")],
    reason: flags.Why,
    minutes: Annotated[
        int, typer.Option(min=1, max=1440, help="How long players who connect still get it.")
    ] = 10,
    request_id: RequestId = "",
) -> Found:
    """Send an announcement to every player."""
    sent = await operator.announce(text, reason, seconds=60 * minutes, request_id=request_id)
    return {"id": sent.id, "text": sent.text, "expires": sent.expire_time}


def _line(line: StatementLine) -> Figures:
    return {
        "number": line.number,
        "time": line.time,
        "kind": enum_word(StatementKind.DESCRIPTOR, line.kind),
        "change_gold": line.change_gold,
        "balance_gold": line.balance_gold,
        "fee_gold": line.fee_gold,
        "prize_cut_gold": line.prize_cut_gold,
        "prize_cut": enum_word(PrizeCut.DESCRIPTOR, line.prize_cut) if line.prize_cut else "",
        "game": line.game_id,
        "reference": line.round_id or line.request_id,
        "note": line.note,
    }


def _gist(event: FeedEvent) -> Mapping[str, object]:
    match kind := event.WhichOneof("event"):
        case "round":
            gold = {seat.player_id: seat.gold for seat in event.round.seats}
            return {"event": kind, "about": event.round.round_id, "gold": gold}
        case "operation":
            made = event.operation
            return {
                "event": f"entries: {enum_word(OperationKind.DESCRIPTOR, made.kind)}",
                "about": made.reference,
                "gold": {entry.account_id: entry.change_gold for entry in made.entries},
            }
    return {"event": kind, "about": getattr(event, kind).player_id if kind else "", "gold": None}
