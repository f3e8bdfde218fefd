"""`teahouse demo`."""

import asyncio
from contextlib import AsyncExitStack
from typing import Any

from rich.console import Console
from rich.table import Table as TextTable

from teahouse.cli.base.catalog import find_game
from teahouse.cli.base.errors import CommandError
from teahouse.cli.base.running import interrupt_on_stop_signals, run
from teahouse.cli.local.halls import throwaway_hall
from teahouse.cli.player.bot_client import BotClient, is_asked_if_ready, unless_late
from teahouse.rules.game import AnyGame
from teahouse.sdk import Client, Table
from teahouse.v1.lobby_pb2 import Room
from teahouse.v1.table_pb2 import SeatResult

_USUAL_PLAYERS = 3


def run_demo(game_name: str) -> None:
    game = find_game(game_name)
    interrupt_on_stop_signals()
    with throwaway_hall() as hall:
        print(f"A throwaway hall is ready at {hall.address}.")
        run(_demo(hall.address, game))


async def _demo(address: str, game: AnyGame) -> None:
    count = min(max(_USUAL_PLAYERS, game.seats[0]), game.seats[-1])
    async with AsyncExitStack() as stack:
        players = [
            BotClient(await stack.enter_async_context(Client(address)), game) for _ in range(count)
        ]
        await asyncio.gather(*(player.sign_in() for player in players))
        room = await players[0].cheapest_room()
        print(f"{count} guests sign in, and queue for {room.name} at a rate of {room.rate_gold}.")
        results = await asyncio.gather(*(_play(player, game, room, count) for player in players))
        wallets = TextTable(
            "Seat", "Player", "Before", "Round", "Fee", "Wallet", "Points", box=None
        )
        for result, player in sorted(
            zip(results, players, strict=True), key=lambda row: row[0].seat
        ):
            wallet = await player.settled_wallet()
            points = (await player.client.points()).get(game.id, 0)
            won = f"{result.gold:+}"
            row = player.gold_at_start, won, result.fee_gold, wallet.available_gold, points
            wallets.add_row(str(result.seat), player.name, *map(str, row))
        print("\nThe gold in the wallets, as settlement has it:")
        Console(markup=False, highlight=False).print(wallets)


async def _play(player: BotClient, game: AnyGame, room: Room, count: int) -> SeatResult:
    """Plays until a round is not void. The guest in the first chair tells what it sees."""
    async with player.table(await player.client.find_seat(room.id)) as table:
        narrates = any(p.player.id == player.id and not p.chair for p in table.latest.table.players)
        told_round_id = ""
        async for update in table:
            view = update.table
            if narrates and view.HasField("seat"):
                _narrate(game, table, update, is_new=view.round_id != told_round_id)
                told_round_id = view.round_id
            if (own := player.take_result(update)) and not view.result.void:
                await table.leave()
                return own
            if is_asked_if_ready(table, update) and view.player_count == count:
                await unless_late(table.ready())
            elif (move := await player.next_move(table, update)) is not None:
                await player.make_move(table, update, move)
    raise CommandError(f"{player.name} was stood up before a round was played")


def _narrate(game: AnyGame, table: Table[Any, Any], update: Any, is_new: bool) -> None:
    view = update.table
    if is_new:
        print(f"\nRound {view.round_id}, as seat {view.seat} sees it:")
    for event in update.events:
        print(f"  {game.narrate(event)}")
    if update.events and view.HasField("result"):
        if view.result.void:
            print("  The round is void, and is dealt again.")
        elif table.is_verified(view.round_id):
            print("  The secret is shown, and the deal matches the table's commitment.")
        elif game.secret_waits:
            print("  The secret stays sealed while the table is open: it would show folded hands.")
