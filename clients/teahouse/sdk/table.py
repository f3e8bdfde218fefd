"""A player's or a spectator's place at a table."""

import asyncio
import copy
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, Literal, Self

from google.protobuf.timestamp_pb2 import Timestamp

from teahouse.sdk.channel import Channel, Credentials
from teahouse.sdk.errors import Refused, ShuffleMismatch, TeahouseError
from teahouse.sdk.family import Family, MoveT, UpdateT
from teahouse.sdk.ids import listed_ids
from teahouse.sdk.play_stream import PlayStream
from teahouse.sdk.shuffle_check import ShuffleCheck
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.table_pb2 import (
    ChatMessage,
    Leave,
    Muted,
    Phrase,
    Ready,
    Reply,
    Say,
    SetAutoPlay,
    ShuffleProof,
    StreamEnd,
    StreamEndReason,
    TableAction,
    VoteToEnd,
)

_LAST_MESSAGE_SECONDS = 2
_CHAT_KEPT = 100
_STOOD_UP = StreamEndReason.STREAM_END_REASON_STOOD_UP


class Table(Generic[UpdateT, MoveT]):
    """Enter it with `async with`, then iterate over its updates until the player stands up.

    Leaving the `async with` block only disconnects: the seat stays the player's.
    """

    latest: UpdateT
    """The newest update, which may be ahead of the iteration."""

    def __init__(
        self,
        channel: Channel,
        credentials: Credentials,
        family: Family[UpdateT, MoveT],
        table_id: str,
        on_stood_up: Callable[[], None] = lambda: None,
        *,
        spectate: bool = False,
    ) -> None:
        self.end: StreamEnd | None = None
        """Why the updates ended, once they have."""
        self._family = family
        self._stream = PlayStream(
            channel, credentials, family, table_id, self._take, self._hear, spectate
        )
        self._chat: asyncio.Queue[ChatMessage | None] = asyncio.Queue()
        self._on_stood_up = on_stood_up
        self._check = ShuffleCheck()
        self._updates: asyncio.Queue[UpdateT | Exception | None] = asyncio.Queue()
        self._seen_prompt_id: int | None = None
        self._prompt_id_ahead = 0
        self._opened: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._one_request = asyncio.Lock()

    async def __aenter__(self) -> Self:
        self._running = asyncio.create_task(self._run())
        try:
            await self._unless_ended(self._opened)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._running.cancel()
        await asyncio.gather(self._running, return_exceptions=True)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> UpdateT:
        """Raises ShuffleMismatch after a result whose deal fails its check; it can go on after."""
        item = await self._updates.get()
        if item is None:
            self._updates.put_nowait(None)
            raise StopAsyncIteration
        if isinstance(item, Exception):
            raise item
        self._seen_prompt_id = item.prompt.id
        return item

    @property
    def connected(self) -> bool:
        """False while it is reconnecting."""
        return self._stream.connected

    def seconds_left(self, deadline: Timestamp) -> float:
        """By the server's clock, since this machine's may be wrong. Never below 0."""
        now_seconds = time.time() + self._stream.clock_ahead_seconds
        return max(0, deadline.ToMilliseconds() / 1000 - now_seconds)

    def is_current(self, update: UpdateT) -> bool:
        """Whether the update's prompt can still be answered, as far as this client knows."""
        prompt_id = max(self.latest.prompt.id, self._prompt_id_ahead)
        return update.prompt.id == prompt_id and not self._running.done()

    def is_verified(self, round_id: str) -> bool:
        """Whether the round has ended, and its deal has passed the check of the shuffle."""
        return round_id in self._check.verified_round_ids

    def check_sealed(self, round_id: str, proof: ShuffleProof) -> None:
        """Checks a round whose secret waited for the table to close: export it for the proof."""
        self._check.check_sealed(round_id, proof)

    async def move(self, move: MoveT, prompt_id: int | None = None) -> None:
        """Returns once the move is stored. By default it answers the update last iterated over."""
        if prompt_id is None:
            prompt_id = max(self._seen_prompt_id or self.latest.prompt.id, self._prompt_id_ahead)
        if self._family.seat_bytes_carrier(self.latest, move) is None:
            await self._request(move=move, prompt_id=prompt_id)
            return
        with self._promising("open_commitment") as own_bytes:
            move = copy.deepcopy(move)
            self._family.seat_bytes_carrier(self.latest, move).seat_bytes = own_bytes
            await self._request(move=move, prompt_id=prompt_id)

    async def ready(self, top_up_gold: int = 0) -> None:
        """Asks to be dealt in, giving fresh bytes for the shuffle."""
        with self._promising("next_commitment") as own_bytes:
            ready = Ready(seat_bytes=own_bytes, top_up_gold=top_up_gold)
            await self._request(table=TableAction(ready=ready), prompt_id=self.latest.prompt.id)

    async def leave(self) -> None:
        """Stands up: now, or when the round ends. The updates go on until then."""
        try:
            await self._request(table=TableAction(leave=Leave()))
        except Refused as refused:
            if refused.reason != Reason.REASON_NOT_SEATED:
                raise
        if not (self.latest.table.playing and self.latest.table.HasField("seat")):
            await asyncio.wait([self._running], timeout=_LAST_MESSAGE_SECONDS)

    async def set_auto_play(self, enabled: bool) -> None:
        await self._request(table=TableAction(set_auto_play=SetAutoPlay(enabled=enabled)))

    async def say(self, words: str | Phrase.ValueType) -> None:
        """A line of text, or a stock phrase such as `Phrase.PHRASE_HELLO`."""
        say = Say(text=words) if isinstance(words, str) else Say(phrase=words)
        await self._request(table=TableAction(say=say))

    async def chat(self) -> AsyncIterator[ChatMessage]:
        """What is said, until the updates end. Of messages left unread, the last 100 are kept."""
        while (message := await self._chat.get()) is not None:
            yield message
        self._chat.put_nowait(None)

    async def set_muted(self, player_ids: Iterable[str] = (), *, everybody: bool = False) -> None:
        """Replaces the list of those who are muted; with no arguments, nobody is."""
        muted = Muted(player_ids=listed_ids(player_ids), everybody=everybody)
        await self._request(table=TableAction(set_muted=muted))

    async def vote_to_end(self, agree: bool = True) -> None:
        """At a private table: calls a vote to end it early, or answers the open one."""
        await self._request(table=TableAction(vote_to_end=VoteToEnd(agree=agree)))

    @contextmanager
    def _promising(self, field: Literal["next_commitment", "open_commitment"]) -> Iterator[bytes]:
        """The bytes to send, if the table shows that commitment. A refusal takes them back."""
        if not self.latest.table.HasField(field):
            yield b""
            return
        earlier = self._check.promise
        promise = self._check.promise = self._check.promise_for(self.latest.table)
        try:
            yield promise.own_bytes
        except Refused:
            self._check.promise = earlier
            raise
        promise.acknowledged = True

    async def _request(self, **fields: Any) -> None:
        """Too many moves a second only slow it down; any other refusal is raised."""
        async with self._one_request:
            while (reply := await self._ask(fields)).refusal.parameters.get("limit") == "moves":
                await asyncio.sleep(int(reply.refusal.parameters["retry_after_ms"]) / 1000)
        if reply.HasField("refusal"):
            raise Refused(reply.refusal.reason, reply.refusal.message, reply.refusal.parameters)
        # A crowded table's reply may be ahead of its update.
        self._prompt_id_ahead = max(self._prompt_id_ahead, reply.prompt_id)

    async def _ask(self, fields: dict[str, Any]) -> Reply:
        reply = self._stream.ask(**fields)
        try:
            await self._unless_ended(reply)
        finally:
            reply.cancel()
        return reply.result()

    async def _unless_ended(self, awaited: asyncio.Future[Any]) -> None:
        await asyncio.wait([awaited, self._running], return_when=asyncio.FIRST_COMPLETED)
        if awaited.done():
            return
        if self._running.cancelled():
            raise TeahouseError("the table has been closed")
        if failure := self._running.result():
            raise failure
        if self.end and self.end.reason != StreamEndReason.STREAM_END_REASON_REPLACED:
            raise Refused(Reason.REASON_NOT_SEATED, "you are not at this table")
        raise TeahouseError("a newer connection has taken over this seat")

    async def _run(self) -> Exception | None:
        try:
            self.end = await self._stream.run()
        except Exception as error:
            reason = error.reason if isinstance(error, Refused) else None
            if reason == Reason.REASON_NOT_SEATED:  # while it was away
                self.end = StreamEnd(reason=_STOOD_UP)
            elif reason == Reason.REASON_TABLE_NOT_FOUND and self._opened.done():
                self.end = StreamEnd(reason=StreamEndReason.STREAM_END_REASON_TABLE_CLOSED)
            else:
                self._updates.put_nowait(error)
                return error
        finally:
            self._updates.put_nowait(None)
            self._chat.put_nowait(None)
        if self.end.reason == _STOOD_UP:
            self._on_stood_up()
        return None

    def _hear(self, message: ChatMessage) -> None:
        if self._chat.qsize() >= _CHAT_KEPT:
            self._chat.get_nowait()
        self._chat.put_nowait(message)

    def _take(self, update: UpdateT) -> None:
        self.latest = update
        self._updates.put_nowait(update)
        if not self._opened.done():
            self._opened.set_result(None)
        try:
            self._check.watch(update.table, self._family.sightings(update))
        except ShuffleMismatch as mismatch:
            self._updates.put_nowait(mismatch)
