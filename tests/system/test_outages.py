"""A replica that can't serve its players says so. tests/chaos has the rest."""

import pytest
from google.protobuf.message import DecodeError
from structlog.testing import capture_logs

from teahouse.cli.base.catalog import find_game, game_ids
from teahouse.platform.base.errors import Unavailable
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus
from teahouse.sdk import Unreachable
from teahouse.sdk._rpc import channel
from teahouse.table.play.rate_limits import RateLimits
from teahouse.table.replica.table_log import TableLog
from teahouse.v1.climbing_pb2 import ClimbingServicePlayRequest
from teahouse.v1.table_pb2 import StreamEndReason
from tests.support.players import deal, move, open_table, released_wallet
from tests.support.raw_stream import RawStream
from tests.support.waiting import eventually
from tests.system.test_live_tables import ToyTwo, all_asked, entries_of, seated, toy_service
from tests.table.toy import PASS, Toy, room_file


async def test_a_replica_without_nats_sends_away_even_players_who_ask_nothing(new_hall):
    hall, tables = await seated(new_hall, room_file(), toy_service(), count=2)
    await deal(tables)
    hall.kill_nats()
    await eventually(lambda: not any(table.connected for table in tables))
    hall.start_nats()
    await eventually(lambda: all(table.connected for table in tables))


async def test_an_older_release_leaves_a_table_alone_after_a_newer_round_and_in_time_closes_it(
    new_hall, monkeypatch
):
    newer = toy_service(Toy(), ToyTwo())
    hall, tables = await seated(new_hall, room_file(), newer, count=2, patrol_seconds=0.2)
    await deal(tables)
    await all_asked(tables)
    for table in tables:
        await move(table, PASS)
    await eventually(lambda: all(table.latest.prompt.HasField("ready") for table in tables))
    await hall.stop("climbing")
    await hall.run("climbing", toy_service(Toy()))

    # It could not follow the round, so it would send prompts that have been answered already.
    impatient = await hall.guest(secret=tables[0].client.secret, retry_seconds=0.3)
    with pytest.raises(Unreachable):
        await open_table(hall, impatient, tables[0].seat)

    monkeypatch.setattr("teahouse.table.replica.patrol.UNPLAYABLE_MS", 0)
    monkeypatch.setattr(
        "teahouse.table.replica.patrol.STEP_IN_MS", -60_000
    )  # as if it were overdue
    await eventually(lambda: all(table.end for table in tables))
    for table in tables:
        await released_wallet(table.client)


def test_the_sdk_drops_a_dead_connection_with_a_third_of_the_shortest_turn_to_spare():
    steps = [step for game_id in game_ids() for step in find_game(game_id).deadlines.values()]
    shortest_seconds = min(step.seconds for step in steps if step.hurried_seconds is None)
    options = channel._OPTIONS
    noticed_ms = options["grpc.keepalive_time_ms"] + options["grpc.http2.ping_timeout_ms"]
    assert noticed_ms / 1000 <= shortest_seconds * 2 / 3


async def test_a_hold_that_meets_a_fault_is_asked_for_again(new_hall, monkeypatch):
    call, faults = Bus.call, [DecodeError("an answer that makes no sense")]

    async def call_with_a_fault(bus, subject, *arguments):
        answer = await call(bus, subject, *arguments)
        if subject == subjects.HOLD and faults:
            raise faults.pop()
        return answer

    monkeypatch.setattr(Bus, "call", call_with_a_fault)
    monkeypatch.setattr("teahouse.table.replica.holds._RETRY_AFTER_FAULT_SECONDS", 0.01)
    with capture_logs() as lines:
        _, tables = await seated(new_hall, room_file(), toy_service(), count=2)
        await deal(tables)
    assert [line["event"] for line in lines if line["log_level"] == "error"] == [
        "a hold failed, and will be asked for again"
    ]


async def test_a_fault_in_a_streams_reader_is_logged_and_not_blamed_on_the_client(
    new_hall, monkeypatch
):
    async def fail(*_):
        raise RuntimeError("a bug")

    hall, (table, _) = await seated(new_hall, room_file(), toy_service(), count=2)
    stream = await RawStream().open(hall, table.client.player.id, table.seat.table_id)
    monkeypatch.setattr(RateLimits, "wait_to_read", fail)
    with capture_logs() as lines:
        await stream.call.write(ClimbingServicePlayRequest(request_id="r"))
        end = await stream.read_until("end")
    assert end.reason == StreamEndReason.STREAM_END_REASON_UNAVAILABLE
    assert "a stream's reader failed" in [line["event"] for line in lines]


@pytest.mark.parametrize("whose", ["its own", "another"])
async def test_a_failed_log_request_restarts_the_turn_of_that_table_alone(
    new_hall, monkeypatch, whose
):
    buses, connect = [], Bus.connect
    monkeypatch.setattr(Bus, "connect", lambda bus: buses.append(bus) or connect(bus))
    hall, tables = await seated(new_hall, room_file(bid=1), toy_service(), count=2)
    # Its own table's is heard of from any replica, and another's counts not even on this one.
    bus = await hall.bus() if whose == "its own" else buses[0]
    table_id = tables[0].seat.table_id if whose == "its own" else "another"
    await deal(tables)
    await all_asked(tables)

    async def time_out(_):
        raise TimeoutError

    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(bus.log, "read_last", time_out)
        await TableLog(bus, "climbing", table_id).last()
    await eventually(lambda: tables[0].latest.table.HasField("result"))
    restarted = any(e.HasField("clocks_restarted") for e in await entries_of(hall, tables[0]))
    assert restarted == (whose == "its own")
