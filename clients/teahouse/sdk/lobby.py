"""Finding a table."""

import asyncio
import time
import uuid
from contextlib import aclosing, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from teahouse.sdk.base import ClientBase
from teahouse.sdk.errors import NoSeat, TeahouseError
from teahouse.v1 import lobby_pb2
from teahouse.v1.lobby_pb2 import Place, Room, Seat
from teahouse.v1.lobby_pb2_grpc import LobbyServiceStub

if TYPE_CHECKING:
    from teahouse.v1.lobby_pb2_grpc import LobbyServiceAsyncStub

_GIVE_BACK_SECONDS = 5


class LobbyCalls(ClientBase):
    @cached_property
    def _lobby(self) -> "LobbyServiceAsyncStub":
        return LobbyServiceStub(self._matchmaking.grpc)

    async def rooms(self, game_id: str = "") -> list[Room]:
        request = lobby_pb2.ListRoomsRequest(game_id=game_id)
        rooms: list[Room] = []
        while True:
            page = await self._ask_matchmaking(self._lobby.ListRooms, request)
            rooms += page.rooms
            if not page.next_page_token:
                return rooms
            request.page_token = page.next_page_token

    async def place(self) -> Place:
        """Where am I, and how did my last seat end?"""
        give_up = time.monotonic() + self._matchmaking.retry_seconds
        while True:
            place = (
                await self._ask_matchmaking(self._lobby.GetPlace, lobby_pb2.GetPlaceRequest())
            ).place
            # The lobby hears a moment after the player does that it has stood up.
            behind = place.HasField("seat") and place.seat.table_id == self._stood_up_from
            if not behind or time.monotonic() > give_up:
                self._stood_up_from = ""
                return place
            await asyncio.sleep(0.05)

    async def join_queue(self, room_id: str, buy_in_gold: int = 0) -> Place:
        return await self._join_queue(uuid.uuid4().hex, room_id, buy_in_gold)

    async def _join_queue(self, request_id: str, room_id: str, buy_in_gold: int) -> Place:
        if self._stood_up_from:
            await self.place()
        request = lobby_pb2.JoinQueueRequest(
            request_id=request_id, room_id=room_id, buy_in_gold=buy_in_gold
        )
        return (await self._ask_matchmaking(self._lobby.JoinQueue, request)).place

    async def leave_queue(self, ticket_id: str = "") -> Place:
        """Refused with ALREADY_SEATED once the ticket has been matched."""
        request = lobby_pb2.LeaveQueueRequest(ticket_id=ticket_id)
        return (await self._ask_matchmaking(self._lobby.LeaveQueue, request)).place

    async def wait_for_seat(self) -> Seat:
        request = lobby_pb2.WaitForSeatRequest()
        stream = self._matchmaking.watch(self._lobby.WaitForSeat, request, self._session)
        async with aclosing(stream):
            place: Place = (await anext(stream)).place
            while place.HasField("ticket"):
                place = (await anext(stream)).place
        if not place.HasField("seat"):
            raise NoSeat(place)
        return place.seat

    async def find_seat(self, room_id: str, buy_in_gold: int = 0) -> Seat:
        """Joins the queue and waits. Cancelling it gives the ticket back, if it still can."""
        ticket_id = uuid.uuid4().hex
        joining = asyncio.create_task(self._join_queue(ticket_id, room_id, buy_in_gold))
        try:
            await asyncio.shield(joining)
            return await self.wait_for_seat()
        except asyncio.CancelledError:
            with suppress(TeahouseError, TimeoutError):
                async with asyncio.timeout(_GIVE_BACK_SECONDS):
                    await joining  # or it could land after the ticket has been given back
                    await self.leave_queue(ticket_id)
            raise
