"""Rounds that follow the clock, with players who come and go at awkward moments."""

import grpc

from teahouse.v1.dice_pb2 import DiceServicePlayRequest
from teahouse.v1.dice_pb2_grpc import DiceServiceStub
from tests.support.players import seat_all
from tests.support.waiting import eventually
from tests.table.toy import room_file


async def racing(new_hall, players, **seconds):
    rooms = {"dice": room_file("dog_race", **seconds)}
    hall = new_hall(rooms=rooms, hurry=False, moves_per_second=10_000)
    await hall.run_all("dice")
    return hall, await seat_all(hall, [await hall.guest() for _ in range(players)], "test")


async def test_a_flood_of_requests_holds_up_neither_a_roll_call_nor_the_next_race(new_hall):
    _, (fidget, absent) = await racing(new_hall, 2, betting=0.5, race=0.1, gather=0.1)
    await absent.__aexit__()
    seen = set()

    async def third_race():
        await fidget.set_auto_play(False)
        seen.add(fidget.latest.table.round_id)
        return len(seen - {""}) == 3

    await eventually(third_race)


async def test_a_stream_opened_between_races_has_a_heartbeat_with_its_proof(new_hall):
    """A client takes its own heartbeats' interval from the first message, whatever else it has."""
    hall, [table] = await racing(new_hall, 1, betting=0.1, race=0.1, gather=0.3)
    await table.__aexit__()
    metadata = await table.client._session.metadata()
    join = DiceServicePlayRequest(table={"join": {"table_id": table.seat.table_id}})
    channel = await hall.enter_async_context(grpc.aio.insecure_channel(hall.addresses["dice"]))

    async def opened_with_a_proof():
        call = DiceServiceStub(channel).Play(metadata=metadata)
        await call.write(join)
        first = await call.read()
        call.cancel()
        return first.HasField("proof") and first

    assert (await eventually(opened_with_a_proof)).heartbeat.interval.ToMilliseconds()
