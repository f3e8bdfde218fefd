"""The clients: each has a connection of its own, and does the least that the contract asks."""

import asyncio
import itertools
import random
import time
from collections import deque
from dataclasses import dataclass, field

import grpc
from google.protobuf.message_factory import GetMessageClass

from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.table_pb2 import ClientHeartbeat, Join, Ready, TableAction
from tests.bench.serving import floor

_request_ids = itertools.count()
_rng = random.Random(0)
_FLOOR_MOVE_BYTES = 100


@dataclass
class Table:
    id: str
    # Its first moves go at once, so that the tables' rounds don't all end together.
    unpaced_moves: int = 0
    seats: list = field(default_factory=list)
    moved_at: float = 0


class Stream:
    def __init__(self, address, path, **options):
        self.channel = grpc.aio.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)])
        self.call = self.channel.stream_stream(path)(**options)
        self.sent_at = time.monotonic()
        self._unsent = deque()
        self._writer = None

    def send(self, data):
        self.sent_at = time.monotonic()
        self._unsent.append(data)
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write())

    async def _write(self):
        while self._unsent:
            await self.call.write(self._unsent.popleft())


class FloorSeat:
    def __init__(self, address, table, pace):
        self.stream = Stream(address, f"/{floor.SERVICE}/{floor.METHOD}")
        self._number = len(table.seats)
        self._table = table
        self._pace = pace
        table.seats.append(self)

    async def join(self):
        self.stream.send(self._table.id.encode())
        await self.stream.call.read()

    def move(self):
        self.stream.send(bytes([self._number]) * _FLOOR_MOVE_BYTES)

    async def play(self):
        while True:
            mover = (await self.stream.call.read())[0]
            self._pace.moves += mover == self._number
            if (mover + 1) % len(self._table.seats) == self._number:
                self._pace.in_turn(self.move)


class Seat:
    def __init__(self, address, metadata, family, choose, table, pace):
        [service] = family.request_type.DESCRIPTOR.file.services_by_name.values()
        self.stream = Stream(address, f"/{service.full_name}/Play", metadata=metadata)
        self._request_type = family.request_type
        self._response_type = GetMessageClass(service.methods_by_name["Play"].output_type)
        self._choose = choose
        self._table = table
        self._pace = pace
        self._update = None
        self._answered_prompt_id = 0
        self._move_request_id = None
        self._interval_seconds = 0
        self._timer = None
        table.seats.append(self)

    async def play(self):
        self._send(table=TableAction(join=Join(table_id=self._table.id)))
        try:
            while (data := await self.stream.call.read()) is not grpc.aio.EOF:
                self._take(self._response_type.FromString(data))
            raise AssertionError("a stream has ended")
        finally:
            if self._timer:
                self._timer.cancel()

    def _take(self, response):
        assert not response.HasField("end"), response.end
        if not self._interval_seconds:
            self._interval_seconds = response.heartbeat.interval.ToMilliseconds() / 1000
            self._beat()
        if response.HasField("reply"):
            reason = response.reply.refusal.reason
            # In mahjong, another seat's claim can overtake this one's answer.
            assert reason in (0, Reason.REASON_LATE), response.reply
            self._pace.moves += not reason and response.reply.request_id == self._move_request_id
        if response.HasField("update"):
            self._see(response.update, own=response.HasField("reply"))

    def _see(self, update, own):
        if self._update and self._update.table.playing:
            if not own and update.events:
                self._pace.latencies_seconds.append(time.monotonic() - self._table.moved_at)
            self._pace.rounds += not update.table.playing and self is self._table.seats[0]
        self._update = update
        if update.prompt.id == self._answered_prompt_id or not update.prompt.HasField("deadline"):
            return
        self._answered_prompt_id = update.prompt.id
        if update.prompt.HasField("ready"):
            self._ask(table=TableAction(ready=Ready(seat_bytes=_rng.randbytes(32))))
        elif self._table.unpaced_moves:
            self._table.unpaced_moves -= 1
            self._move()
        else:
            self._pace.in_turn(lambda: self._move_if_still(update.prompt.id))

    def _move_if_still(self, prompt_id):
        if self._update.prompt.id == prompt_id:
            self._move()

    def _move(self):
        move = self._choose(self._update.view, self._update.choices, _rng)
        self._table.moved_at = time.monotonic()
        self._move_request_id = self._ask(move=move)

    def _ask(self, **action):
        request_id = f"{next(_request_ids):032}"
        self._send(request_id=request_id, prompt_id=self._answered_prompt_id, **action)
        return request_id

    def _beat(self):
        if time.monotonic() >= self.stream.sent_at + self._interval_seconds:
            self._send(table=TableAction(heartbeat=ClientHeartbeat()))
        wait_seconds = self.stream.sent_at + self._interval_seconds - time.monotonic()
        self._timer = asyncio.get_running_loop().call_later(wait_seconds + 0.001, self._beat)

    def _send(self, **fields):
        self.stream.send(self._request_type(**fields).SerializeToString())
