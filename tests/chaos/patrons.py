"""The clients of a chaos run: each queues, plays a few rounds, stands up and queues again."""

import asyncio
import random
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field

from teahouse.cli.catalog import find_game, sdk_family
from teahouse.cli.guest import Guest, is_asked_if_ready, unless_late
from teahouse.sdk import NoSeat, Refused, TeahouseError, new_device_secret
from teahouse.v1.errors_pb2 import Reason
from tests.chaos.waits import PATIENCE_SECONDS, cancel, together, until
from tests.chaos.witness import witnessed

_USUAL_PLAYERS = 4
_WALK_OUT_CHANCE = 0.002


@dataclass
class Seen:
    """All that the clients have seen."""

    streams: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    wallets: dict = field(default_factory=dict)  # by player, at the end


class Patrons(AsyncExitStack):
    def __init__(self, stack, seed, think_seconds=0.3):
        super().__init__()
        self.stack = stack
        self.think_seconds = think_seconds
        self.seen = Seen()
        self.dealt = set()  # the rounds that anybody has seen
        self.ended = {}  # their games, once over
        self.closing = asyncio.Event()
        self.all = []
        self._random = random.Random(seed)
        self._tasks = []

    async def come(self):
        for game in map(find_game, self.stack.game_ids):
            for _ in range(min(max(_USUAL_PLAYERS, game.seats[0]), game.seats[-1])):
                client = await self.enter_async_context(self.stack.client())
                self.all.append(Patron(self, client, game, random.Random(self._random.random())))
        await together(*(patron.sign_in() for patron in self.all))
        self.push_async_callback(lambda: cancel(*self._tasks))
        self.start_playing()

    def start_playing(self):
        self.closing.clear()
        self._tasks = [asyncio.create_task(patron.play()) for patron in self.all]

    async def go_home(self):
        """Each finishes its round first. One that can't is left for the checker to find."""
        self.closing.set()
        done, _ = await asyncio.wait(self._tasks, timeout=PATIENCE_SECONDS)
        await cancel(*self._tasks)
        for task in done:
            task.result()

    async def read_wallets(self):
        for patron in self.all:
            self.seen.wallets[patron.player_id] = await patron.client.wallet()

    async def play_on(self):
        """Until a round of every game has been dealt, and played to its end."""
        earlier, games = set(self.dealt), set(self.stack.game_ids)
        await until(lambda: games == {self.ended[id_] for id_ in self.ended.keys() - earlier})

    def are_connected(self, family):
        return all(p.table.connected for p in self.all if p.table and p.family == family)


class Patron:
    def __init__(self, patrons, client, game, random_):
        self.client = client
        self.table = None
        self.family = None
        self._patrons = patrons
        self._game = game
        self._guest = Guest(client, game)
        self._random = random_

    async def sign_in(self):
        self.player_id = (await self.client.sign_in_guest(new_device_secret())).id
        while not await self.client.rooms(self._game.id):
            await asyncio.sleep(0.2)

    async def play(self):
        while True:
            try:
                if seat := await self._find_seat():
                    await self._visit(seat)
                elif self._patrons.closing.is_set():
                    return
            except TeahouseError as error:
                self._patrons.seen.errors.append(f"{self._game.id}, {self.player_id}: {error!r}")
                if self._patrons.closing.is_set():
                    return
            await asyncio.sleep(self._random.uniform(0.1, 0.5))

    async def _find_seat(self):
        place = await self.client.place()
        if place.HasField("seat"):
            return place.seat
        if not place.HasField("ticket"):
            if self._patrons.closing.is_set():
                return None
            try:
                await self.client.join_queue(self._game.id)
            except Refused as refused:
                # The other replica, just started, may have yet to hear of the room.
                if refused.reason != Reason.REASON_ROOM_NOT_FOUND or self.family:
                    raise
                return None
        giving_up = asyncio.create_task(self._leave_queue_at_closing())
        try:
            return await self.client.wait_for_seat()
        except NoSeat:
            return None
        finally:
            await cancel(giving_up)

    async def _leave_queue_at_closing(self):
        await self._patrons.closing.wait()
        with suppress(Refused):  # it has just been matched after all
            await self.client.leave_queue()

    async def _visit(self, seat):
        self.family = seat.family
        family = witnessed(sdk_family(seat.family), self.player_id, self._patrons.seen.streams)
        try:
            async with self.client.table(family, seat) as self.table:
                await self._play_at(self.table)
        except Refused as refused:
            if refused.reason != Reason.REASON_NOT_SEATED:  # the table closed while it was away
                raise
        finally:
            self.table = None

    async def _play_at(self, table):
        leaving = False
        async for update in table:
            self._patrons.dealt.add(update.table.round_id)
            if self._guest.take_result(update):
                self._patrons.ended[update.table.round_id] = self._game.id
            if leaving or update is not table.latest:
                continue
            if leaving := self._has_had_enough(update):
                await table.leave()
            elif is_asked_if_ready(table, update):
                top_up_gold = self._random.choice([0, update.prompt.ready.max_top_up_gold])
                await unless_late(table.ready(top_up_gold))
            elif (move := await self._guest.next_move(table, update)) is not None:
                await asyncio.sleep(self._random.uniform(0, self._patrons.think_seconds))
                if table.is_current(update):
                    await self._guest.make_move(table, update, move)

    def _has_had_enough(self, update):
        if self._guest.is_in_round(update):
            return self._random.random() < _WALK_OUT_CHANCE
        view = update.table
        # By the table's id, so that its players leave together and it closes.
        rounds = 1 + int(view.table_id, 16) % 3
        played = int(view.round_id.rpartition("-")[2] or 0) - view.playing
        return played >= rounds or self._patrons.closing.is_set()
