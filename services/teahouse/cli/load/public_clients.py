"""The clients that `teahouse load` sends to one game's tables."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from teahouse.cli.load.client_group import ClientGroup
from teahouse.cli.player.bot_client import BotClient, is_asked_if_ready, unless_late
from teahouse.sdk import Client, NoSeat, Refused, Table, TeahouseError
from teahouse.v1.lobby_pb2 import Room, Seat
from teahouse.v1.table_pb2 import StandUpReason, TableView

_BROKE = StandUpReason.STAND_UP_REASON_CANNOT_AFFORD
_START_TOGETHER_SECONDS = 20


@dataclass
class PublicClients(ClientGroup):
    """Guests who queue in a public room. Each checks its deals, and at the end its wallet."""

    _played: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _finished: dict[str, asyncio.Event] = field(default_factory=lambda: defaultdict(asyncio.Event))

    async def play(self, tables: int) -> None:
        async with self.hall.client() as client:
            scout = BotClient(client, self.game)
            await scout.sign_in()
            room = await scout.cheapest_room()
        async with asyncio.TaskGroup() as chairs:
            for _ in range(tables * self.people):
                chairs.create_task(self._fill_chair(room))

    async def _fill_chair(self, room: Room) -> None:
        """A guest who goes broke is followed by a new one, until its table has finished."""
        table_id = None
        try:
            while table_id is None or not self._finished[table_id].is_set():
                async with self.hall.client() as client:
                    player = BotClient(client, self.game)
                    async with self.gate.letting_in:
                        await player.sign_in()
                        await client.join_queue(room.id)
                    if (seat := await self._wait_for_seat(client, table_id)) is None:
                        return
                    if table_id is None:
                        self._note_seated()
                    if table_id is None or not self._finished[seat.table_id].is_set():
                        table_id = seat.table_id
                    await self._play_at_table(player, seat)
        except (TeahouseError, TimeoutError) as error:
            self.tally.failure(self.game.id, error)
            if table_id is None:
                self._note_seated()

    async def _wait_for_seat(self, client: Client, for_table_id: str | None) -> Seat | None:
        """A replacement gives its ticket back if the table finishes without it."""
        if for_table_id is None:
            return await client.wait_for_seat()

        async def give_up_when_needless() -> None:
            await self._finished[for_table_id].wait()
            with suppress(Refused):  # it has just been matched after all
                await client.leave_queue()

        giving_up = asyncio.create_task(give_up_when_needless())
        try:
            return await client.wait_for_seat()
        except NoSeat:
            return None
        finally:
            giving_up.cancel()
            await asyncio.gather(giving_up, return_exceptions=True)

    def _note_seated(self) -> None:
        self.tally.seated += 1
        self.gate.count_one()

    async def _play_at_table(self, player: BotClient, seat: Seat) -> None:
        finished = self._finished[seat.table_id]
        # Tables start together, unless that would take so long that the first count as idle.
        with suppress(TimeoutError):
            await asyncio.wait_for(self.gate.all_seated.wait(), _START_TOGETHER_SECONDS)
        async with player.table(seat) as table:
            async for update in table:
                if player.take_result(update):
                    self._count_round(table, update.table)
                if finished.is_set() and not player.is_in_round(update):
                    break
                await self._answer(player, table, update)
            if table.end is None:
                # Leaving any sooner would give this chair to a client that is still queuing.
                await self.gate.all_seated.wait()
                await table.leave()
            elif (reason := table.end.stand_up_reason) != _BROKE and not finished.is_set():
                finished.set()
                raise TeahouseError(f"a guest was stood up: {StandUpReason.Name(reason)}")
        if fault := await player.wallet_fault():
            self.tally.error(f"{self.game.id}: {fault}")

    async def _answer(self, player: BotClient, table: Table[Any, Any], update: Any) -> None:
        started = update.table.round_id or update.table.player_count >= self.people
        if is_asked_if_ready(table, update) and started:
            await unless_late(table.ready())
        else:
            await self.tally.time_move(player, table, update)

    def _count_round(self, table: Table[Any, Any], view: TableView) -> None:
        self.tally.check_deal(table, view)
        self.tally.table_ids.add(view.table_id)
        played = self._played[view.table_id]
        if len(played) < self.rounds:  # where rounds follow the clock, another may have begun
            played.add(view.round_id)
            self.tally.round_ids.add(view.round_id)
        if len(played) == self.rounds:
            self._finished[view.table_id].set()
