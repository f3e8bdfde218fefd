"""Tickets, private tables and tokens that run out."""

import asyncio

from teahouse.v1.lobby_pb2 import GetPlaceRequest, TicketEnd
from teahouse.v1.lobby_pb2_grpc import LobbyServiceStub
from tests.support.refusals import reason
from tests.support.virtual_time import in_time, in_virtual_time
from tests.table.toy import room_file

ROOMS = room_file("doudizhu")


@in_virtual_time
async def test_a_ticket_lasts_only_while_it_is_waited_on(start_hall):
    hall = await start_hall(ROOMS)
    patient, gone = await hall.guest(), await hall.guest()
    await patient.join_queue("test")
    waiting = asyncio.create_task(patient.wait_for_seat())
    await gone.join_queue("test")

    async def expired():
        return (await gone.place()).ticket_end == TicketEnd.TICKET_END_EXPIRED

    await in_time(expired)
    assert (await patient.place()).HasField("ticket")
    waiting.cancel()


@in_virtual_time
async def test_a_table_lasts_only_while_one_of_its_players_follows_it(start_hall):
    hall = await start_hall(ROOMS, private_table_seconds=30)
    host, friend, gone = [await hall.guest() for _ in range(3)]
    await friend.join_private_table((await host.create_private_table("doudizhu")).code)
    following = asyncio.create_task(friend.wait_for_seat())
    code = (await gone.create_private_table("doudizhu")).code

    async def expired():
        return (await gone.place()).ticket_end == TicketEnd.TICKET_END_EXPIRED

    await in_time(expired)
    assert await reason(gone.join_private_table(code)) == "WRONG_CODE"
    assert (await host.place()).HasField("private_table")
    following.cancel()


@in_virtual_time
async def test_the_sdk_outlives_its_first_token(start_hall):
    hall = await start_hall(ROOMS, access_token_seconds=20)
    client = await hall.guest()
    first_token = await client._session.metadata()
    lobby = LobbyServiceStub(await hall.channel_to("matchmaking"))
    refused = await in_time(lambda: reason(lobby.GetPlace(GetPlaceRequest(), metadata=first_token)))
    assert refused == "TOKEN_EXPIRED"
    assert (await client.wallet()).available_gold == 10_000
