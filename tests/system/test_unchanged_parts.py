"""Only a stream that asks is sent updates without their unchanged parts."""

from teahouse.sdk._table.last_parts import LastParts
from teahouse.sdk.climbing import CLIMBING
from tests.support.players import deal, play_to_the_end, seat_all
from tests.support.raw_stream import RawStream


async def test_the_sdk_asks_and_gives_the_updates_of_a_stream_that_does_not(new_hall, monkeypatch):
    def make_whole(last_parts, update, make_whole=LastParts.make_whole):
        left_out.extend(part.name for part, _ in update.unchanged.ListFields())
        make_whole(last_parts, update)

    left_out = []
    monkeypatch.setattr(LastParts, "make_whole", make_whole)
    hall = new_hall(heartbeat_seconds=20, transport="web")
    await hall.run_all()
    tables = await seat_all(hall, [await hall.guest() for _ in range(3)], "doudizhu-beginner")
    await deal(tables)
    table_id, watcher = tables[0].seat.table_id, await hall.guest()
    raw = await RawStream().open(hall, "another", table_id, spectate=True)
    async with watcher.spectate(CLIMBING, table_id) as watched:
        await play_to_the_end(tables)
        while not raw.updates[-1].table.HasField("result"):
            await raw.read_until("update")
        by_the_sdk = [await anext(watched) for _ in raw.updates]

    assert by_the_sdk == raw.updates and len(by_the_sdk) > 5
    assert not any(update.HasField("unchanged") for update in raw.updates)
    assert {"table", "prompt"} <= set(left_out)
