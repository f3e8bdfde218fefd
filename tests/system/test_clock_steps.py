"""Clocks that are stepped, and replicas whose clocks differ."""

import asyncio
import time
from functools import partial

import pytest

from teahouse.internal.v1.log_pb2 import MOVER_TIMEOUT
from teahouse.platform.base.clock import now_ms
from teahouse.table.replica.registry import TableRegistry
from teahouse.v1.table_pb2 import StandUpReason, StreamEndReason
from tests.support.players import (
    deal,
    is_waited_for,
    move,
    open_table,
    play_to_the_end,
    released_wallet,
)
from tests.support.raw_stream import RawStream
from tests.support.waiting import PATIENCE_SECONDS, eventually
from tests.system.test_live_tables import all_asked, entries_of, seated, toy_service
from tests.table.toy import bid, room_file

TEN_MINUTES = 600
TURN_SECONDS = 20
real_time_ns = time.time_ns


@pytest.fixture
def set_clock(monkeypatch):
    """Puts the services' wall clock so many seconds ahead. gRPC's must stay as its core's is."""

    def set_clock(seconds):
        monkeypatch.setattr(time, "time_ns", lambda: real_time_ns() + seconds * 10**9)

    return set_clock


async def run_skewed(hall, monkeypatch, name, seconds):
    skewed = partial(TableRegistry, wall_ns=lambda: real_time_ns() + seconds * 10**9)
    monkeypatch.setattr("teahouse.table.service.TableRegistry", skewed)
    await hall.run(name, toy_service())


def is_about_now(timestamp):
    return abs(timestamp.ToMilliseconds() - now_ms()) < 60_000


def seconds_left(table):
    return table.seconds_left(table.latest.prompt.deadline)


async def play_a_round(hall, tables):
    await deal(tables)
    await all_asked(tables)
    for table in tables:
        assert 0 < seconds_left(table) <= TURN_SECONDS + 1
        await move(table, bid(1))
    await play_to_the_end(tables)
    entries = await entries_of(hall, tables[0])
    assert not any(entry.moved.mover == MOVER_TIMEOUT for entry in entries)
    assert [entry.time_ms for entry in entries] == sorted(entry.time_ms for entry in entries)


@pytest.mark.parametrize(
    "steps", [[-TEN_MINUTES], [TEN_MINUTES, 0]], ids=["back", "there and back"]
)
async def test_play_goes_on_when_the_clock_is_stepped(new_hall, set_clock, steps):
    hall, tables = await seated(new_hall, room_file(), toy_service(), count=2)
    for seconds in steps:
        await deal(tables)
        await all_asked(tables)
        set_clock(seconds)
        await move(tables[0], bid(1))
        # The other is sent its deadline by the new time, and that time with it.
        await eventually(lambda: is_about_now(tables[1].latest.prompt.deadline))
        assert 0 < seconds_left(tables[1]) <= TURN_SECONDS + 1
        await play_to_the_end_by_bidding(tables)
        await play_a_round(hall, tables)

    async def history():
        rounds = [each async for each in tables[0].client.rounds()]
        return len(rounds) == 2 * len(steps) and rounds

    assert is_about_now((await eventually(history))[0].end_time)
    await hall.operator().void_table(tables[0].seat.table_id, "a test")
    await eventually(lambda: all(table.end for table in tables))
    assert tables[0].end.stand_up_reason == StandUpReason.STAND_UP_REASON_VOIDED


async def play_to_the_end_by_bidding(tables):
    for table in filter(is_waited_for, tables):
        await move(table, bid(1))
    await play_to_the_end(tables)


@pytest.mark.parametrize("seconds", [-TEN_MINUTES, -7, 7, TEN_MINUTES])
async def test_replicas_whose_clocks_differ_keep_one_time_at_a_table(
    new_hall, monkeypatch, seconds
):
    hall, tables = await seated(new_hall, room_file(), toy_service(), count=2)
    await run_skewed(hall, monkeypatch, "climbing 2", seconds)
    await deal(tables)
    await all_asked(tables)

    replaced = tables[0]
    elsewhere = await hall.guest("climbing 2", secret=replaced.client.secret)
    tables[0] = await open_table(hall, elsewhere, replaced.seat)
    assert seconds_left(tables[0]) == pytest.approx(seconds_left(tables[1]), abs=2)
    await eventually(lambda: replaced.end)
    await play_to_the_end_by_bidding(tables)
    for _ in range(2):
        await play_a_round(hall, tables)
        tables.reverse()

    back = await RawStream().open(hall, elsewhere.player.id, replaced.seat.table_id)
    await eventually(lambda: tables[0].end)
    assert tables[0].end.reason == StreamEndReason.STREAM_END_REASON_REPLACED
    assert is_about_now(back.first.heartbeat.server_time)


@pytest.mark.parametrize("seconds", [-TEN_MINUTES, TEN_MINUTES])
async def test_a_turn_outlasts_a_restart_with_the_clock_wrong(new_hall, monkeypatch, seconds):
    hall, tables = await seated(new_hall, room_file(), toy_service(), count=2)
    await deal(tables)
    await all_asked(tables)
    await hall.stop("climbing")
    await eventually(lambda: not any(table.connected for table in tables))
    await run_skewed(hall, monkeypatch, "climbing", seconds)
    await eventually(lambda: all(t.connected and 0 < seconds_left(t) <= 21 for t in tables))
    await play_to_the_end_by_bidding(tables)
    assert not any(e.moved.mover == MOVER_TIMEOUT for e in await entries_of(hall, tables[0]))
    await play_a_round(hall, tables)


async def test_patrol_finishes_an_abandoned_table_with_its_clock_behind_the_log(
    new_hall, monkeypatch
):
    monkeypatch.setattr("teahouse.table.replica.scheduler.STEP_IN_MS", 100)
    rooms = room_file(bid=1, ready=1, too_few=0.1)
    hall, tables = await seated(new_hall, rooms, toy_service(), count=2, patrol_seconds=0.3)
    await deal(tables)
    for table in tables:
        await table.__aexit__()
    await hall.stop("climbing")
    await run_skewed(hall, monkeypatch, "climbing", -TEN_MINUTES)
    for table in tables:
        await released_wallet(table.client)


async def test_a_private_table_lasts_as_long_as_it_is_followed_whatever_the_clock_does(
    new_hall, set_clock
):
    hall = new_hall(private_table_seconds=1)
    await hall.run_all()
    registry, absentee = await hall.guest(), await hall.guest()
    await registry.create_private_table("doudizhu")
    waiting = asyncio.create_task(registry.wait_for_seat())
    hall.callback(waiting.cancel)
    for seconds in TEN_MINUTES, -TEN_MINUTES:
        await absentee.create_private_table("doudizhu")
        set_clock(seconds)

        async def has_expired():
            return (await absentee.place()).ticket_end

        await eventually(has_expired)
        assert (await registry.place()).HasField("private_table")


async def test_bots_come_to_a_lone_player_after_the_clock_is_stepped_back(new_hall, set_clock):
    rooms = room_file("doudizhu", bot_wait=0.5) + "bots_fill_to = 3\n"
    hall = new_hall(rooms={"climbing": rooms}, ticket_seconds=4)
    await hall.run_all()
    client = await hall.guest()
    await client.join_queue("test")
    set_clock(-TEN_MINUTES)
    async with asyncio.timeout(PATIENCE_SECONDS):
        assert (await client.wait_for_seat()).table_id
