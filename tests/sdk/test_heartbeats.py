"""Any request is a sign of life."""

import asyncio

from teahouse.sdk._table.reconnecting_stream import ReconnectingStream
from tests.support.players import seat_all
from tests.support.waiting import eventually


async def test_a_heartbeat_is_sent_only_after_an_interval_with_no_other_request(
    new_hall, monkeypatch
):
    hall = new_hall(heartbeat_seconds=0.5)
    await hall.run_all()
    tables = await seat_all(hall, [await hall.guest() for _ in range(3)], "doudizhu-beginner")
    stream, sent = tables[0]._stream, []

    def record(request):
        sent.append(request.table.WhichOneof("action"))
        ReconnectingStream._send(stream, request)

    monkeypatch.setattr(stream, "_send", record)
    # On the heartbeat's own loop, so that however late a timer is, these come before its.
    for _ in range(8):
        stream.ask(table={"set_muted": {}})
        await asyncio.sleep(0.1)
    assert sent == ["set_muted"] * 8
    await eventually(lambda: "heartbeat" in sent)
