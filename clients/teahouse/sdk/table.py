"""A player's or a spectator's place at a table, and the requests made there."""

import asyncio
import copy
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Literal

from teahouse.sdk._rpc.ids import listed_ids
from teahouse.sdk._table.followed_table import FollowedTable
from teahouse.sdk.errors import Refused
from teahouse.sdk.family import MoveT, UpdateT
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.table_pb2 import (
    Leave,
    Muted,
    Phrase,
    Ready,
    Reply,
    Say,
    SetAutoPlay,
    TableAction,
    VoteToEnd,
)

_LAST_MESSAGE_SECONDS = 2


class Table(FollowedTable[UpdateT, MoveT]):
    """Enter it with `async with`, then iterate over its updates until the player stands up.

    Leaving the `async with` block only disconnects: the seat stays the player's.
    """

    _prompt_id_ahead = 0

    @cached_property
    def _one_request(self) -> asyncio.Lock:
        return asyncio.Lock()

    def is_current(self, update: UpdateT) -> bool:
        """Whether the update's prompt can still be answered, as far as this client knows."""
        prompt_id = max(self.latest.prompt.id, self._prompt_id_ahead)
        return update.prompt.id == prompt_id and not self._running.done()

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

    async def set_muted(self, player_ids: Iterable[str] = (), *, everybody: bool = False) -> None:
        """Replaces the list of those who are muted; with no arguments, nobody is."""
        muted = Muted(player_ids=listed_ids(player_ids), everybody=everybody)
        await self._request(table=TableAction(set_muted=muted))

    async def vote_to_end(self, agree: bool = True) -> None:
        """At a private table: calls a vote to end it early, or answers the open one."""
        await self._request(table=TableAction(vote_to_end=VoteToEnd(agree=agree)))

    @contextmanager
    def _promising(self, field: Literal["next_commitment", "open_commitment"]) -> Iterator[bytes]:
        """Gives the bytes to send for the shuffle, if the table shows that commitment.

        If the request is refused, they no longer count as given.
        """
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
        """Sends a request, waiting out a limit on moves a second. Any other refusal is raised."""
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
