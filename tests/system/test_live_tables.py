"""Deadlines, outages, patrol and faults, on real replicas with short clocks."""

import asyncio

import pytest

from teahouse.climbing.service import CONTRACT, ROOMS
from teahouse.internal.v1.log_pb2 import Mover
from teahouse.platform.nats import subjects
from teahouse.platform.nats.stream_reads import stream_info, taken_up_to
from teahouse.platform.recovery.table_reports import tables_on_patrol
from teahouse.sdk import Refused, Unreachable
from teahouse.table.replica.table_log import TableLog
from teahouse.table.service import game_service
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.table_pb2 import StandUpReason
from tests.support.players import (
    BID_3,
    deal,
    get_ready,
    in_turn,
    is_waited_for,
    leave_all,
    move,
    open_table,
    play_to_the_end,
    released_wallet,
    seat_all,
)
from tests.support.waiting import eventually
from tests.table.toy import PASS, Toy, ToyRound, bid, room_file, toy_family

pytestmark = pytest.mark.nats


def toy_service(*games):
    return game_service(toy_family(*games), CONTRACT, ROOMS)


async def seated(new_hall, rooms, service=None, count=3, **settings):
    hall = new_hall(rooms={"climbing": rooms}, **settings)
    await hall.run_all(service=service)
    return hall, await seat_all(hall, [await hall.guest() for _ in range(count)], "test")


async def entries_of(hall, table):
    """Those of its current round."""
    log = TableLog(await hall.bus(), "climbing", table.seat.table_id)
    return [entry for _, entry in await log.since(0)]


def own_player(table, watcher=None):
    players = (watcher or table).latest.table.players
    return next(player for player in players if player.player == table.client.player)


async def all_asked(tables):
    await eventually(lambda: all(map(is_waited_for, tables)))


async def test_a_seat_that_is_away_at_its_deadline_goes_on_auto_play_and_can_come_back(new_hall):
    hall, tables = await seated(new_hall, room_file("doudizhu", play=2, auto_play=2), hurry=False)
    await deal(tables)
    landlord = await in_turn(tables)
    await move(landlord, BID_3)
    await landlord.__aexit__()
    watcher = next(table for table in tables if table is not landlord)
    await eventually(lambda: own_player(landlord, watcher).auto_play)
    timeouts = [
        e.moved for e in await entries_of(hall, watcher) if e.moved.mover == Mover.MOVER_TIMEOUT
    ]
    assert timeouts[0].absent

    back = await open_table(hall, landlord.client, landlord.seat)
    assert own_player(back).auto_play
    await back.set_auto_play(False)
    assert not own_player(back).auto_play


async def test_a_seat_connected_to_another_replica_has_not_dropped(new_hall):
    hall, tables = await seated(new_hall, room_file(bid=2), toy_service(), count=2)
    await hall.run("climbing 2", toy_service())
    elsewhere = await hall.guest("climbing 2", secret=tables[0].client.secret)
    tables[0] = await open_table(hall, elsewhere, tables[0].seat)
    await deal(tables)
    await eventually(lambda: tables[1].latest.table.HasField("result"))
    timeouts = [
        entry.moved for entry in await entries_of(hall, tables[1]) if entry.HasField("moved")
    ]
    assert [(moved.mover, moved.absent) for moved in timeouts] == [(Mover.MOVER_TIMEOUT, False)] * 2


async def test_a_bot_finishes_a_leavers_round_and_its_gold_is_settled_as_usual(new_hall):
    _hall, tables = await seated(new_hall, room_file("doudizhu"))
    await deal(tables)
    leaver = await in_turn(tables)
    await move(leaver, BID_3)
    await leaver.leave()
    result = await play_to_the_end([table for table in tables if table is not leaver])

    await eventually(lambda: leaver.end)
    assert leaver.end.stand_up_reason == StandUpReason.STAND_UP_REASON_LEFT
    assert leaver.latest.table.result == result
    gold = result.seats[leaver.latest.table.seat].gold
    assert (await released_wallet(leaver.client)).available_gold == 10_000 + gold != 10_000


async def test_an_idle_seat_is_stood_up_and_then_a_table_with_too_few_closes(new_hall):
    _hall, (idle, *others) = await seated(new_hall, room_file("doudizhu", ready=3, too_few=0.2))
    await get_ready(others)
    await eventually(lambda: all(table.end for table in (idle, *others)))
    assert idle.end.stand_up_reason == StandUpReason.STAND_UP_REASON_IDLE
    for table in others:
        last_seat = (await table.client.place()).last_seat
        assert last_seat.reason == StandUpReason.STAND_UP_REASON_TOO_FEW_PLAYERS
        assert (await released_wallet(table.client)).available_gold == 10_000


@pytest.mark.parametrize(("starting_gold", "stays"), [(120, True), (119, False)])
async def test_a_short_stack_is_topped_up_by_saying_ready_or_else_stood_up(
    new_hall, starting_gold, stays
):
    hall = new_hall(rooms={"climbing": room_file()}, starting_gold=starting_gold)
    await hall.run_all(service=toy_service())
    tables = await seat_all(hall, [await hall.guest() for _ in range(2)], "test", buy_in_gold=100)
    await deal(tables)
    await all_asked(tables)
    for table in tables:
        await move(table, bid(2))
    loser = min(tables, key=lambda table: table.latest.view.hand[0])
    await eventually(lambda: loser.latest.prompt.ready.min_top_up_gold == 20)
    await loser.ready()
    if stays:
        await eventually(lambda: own_player(loser).stack_gold == 100)
        assert (await loser.client.wallet()).available_gold == 0
    else:
        await eventually(lambda: loser.end)
        assert loser.end.stand_up_reason == StandUpReason.STAND_UP_REASON_CANNOT_AFFORD
    wallets = await leave_all(tables)
    # The house took 40 and paid 50.
    assert sum(wallet.available_gold for wallet in wallets) == 2 * starting_gold + 10
    assert (await hall.audit()).balanced


async def test_moves_that_race_on_two_replicas_are_each_played_once(new_hall):
    hall, tables = await seated(new_hall, room_file(), toy_service(), count=4)
    await hall.run("climbing 2", toy_service())
    for index in 0, 1:
        elsewhere = await hall.guest("climbing 2", secret=tables[index].client.secret)
        tables[index] = await open_table(hall, elsewhere, tables[index].seat)
    for _ in range(5):
        await deal(tables)
        await all_asked(tables)
        await asyncio.gather(*(move(table, bid(1)) for table in tables))
        result = await play_to_the_end(tables)
        assert sorted(seat.gold for seat in result.seats) == [-10, -10, -10, 40]
        assert sum(entry.HasField("moved") for entry in await entries_of(hall, tables[0])) == 4


@pytest.mark.parametrize("outage", ["replica", "nats"])
async def test_an_outage_costs_no_turn(new_hall, outage):
    hall, tables = await seated(new_hall, room_file(bid=4), toy_service(), count=2)
    await deal(tables)
    await all_asked(tables)
    prompt = tables[0].latest.prompt
    if outage == "replica":
        await hall.stop("climbing")
        await hall.run("climbing", toy_service())
        # An entry makes the new replica the last writer, but it still knows nothing of the outage.
        await tables[1].set_auto_play(False)
    else:
        hall.kill_nats()
        hall.start_nats()
    await eventually(lambda: tables[0].latest.prompt != prompt)
    assert tables[0].latest.prompt.id == prompt.id
    assert (
        tables[0].latest.prompt.deadline.ToMilliseconds() >= prompt.deadline.ToMilliseconds() + 4000
    )


async def test_patrol_finishes_and_pays_out_a_table_that_everybody_has_abandoned(new_hall):
    rooms = room_file(bid=2, ready=2, too_few=0.1)
    hall, tables = await seated(new_hall, rooms, toy_service(), count=2, patrol_seconds=0.3)
    await deal(tables)
    await all_asked(tables)
    await move(tables[0], bid(1))
    for table in tables:
        await table.__aexit__()
    await hall.stop("climbing")
    await hall.run("climbing", toy_service())

    assert [(await released_wallet(t.client)).available_gold for t in tables] == [10_040, 10_000]
    bus = await hall.bus()

    async def nothing_is_left():
        last = (await stream_info(bus, subjects.NOTICE_STREAM)).state.last_seq
        taken = [await taken_up_to(bus, reader, last) for reader in subjects.NOTICE_READERS]
        return taken == [last, last] and not await tables_on_patrol(bus)

    await eventually(nothing_is_left)


class FaultyRound(ToyRound):
    def play(self, seat, move, at_ms):
        if move == bid(3):
            self.stacks.pay_house(seat, 77)
            raise RuntimeError("a bug, halfway through a move")
        super().play(seat, move, at_ms)


class Faulty(Toy):
    round_type = FaultyRound

    def bot_move(self, view, choices, stream):
        raise RuntimeError("a bug in the bot")


async def test_a_fault_in_the_rules_refuses_the_move_and_one_in_the_bot_plays_the_default(new_hall):
    _, tables = await seated(new_hall, room_file(), toy_service(Faulty()), count=2)
    await deal(tables)
    await all_asked(tables)
    with pytest.raises(Refused) as refused:
        await move(tables[0], bid(3))
    assert refused.value.reason == Reason.REASON_RULES_FAULT
    await move(tables[0], bid(1))
    await tables[1].set_auto_play(True)
    result = await play_to_the_end(tables[:1])
    assert [result.seats[table.latest.table.seat].gold for table in tables] == [40, 0]


async def test_a_failing_default_move_voids_the_round_and_the_table_plays_on(new_hall):
    class NoDefaultRound(ToyRound):
        def default_move(self, seat, stream):
            raise RuntimeError("a bug")

    class NoDefault(Toy):
        round_type = NoDefaultRound
        bot_takes_over = False

    _, tables = await seated(new_hall, room_file(), toy_service(NoDefault()), count=2)
    await deal(tables)
    await all_asked(tables)
    await move(tables[0], bid(1))
    await tables[1].set_auto_play(True)
    assert (await play_to_the_end(tables[:1])).void
    await deal(tables)


class ToyTwo(Toy):
    rules_version = 2


async def test_a_round_ends_under_the_rules_version_that_dealt_it(new_hall):
    hall, tables = await seated(new_hall, room_file(), toy_service(), count=2)
    await deal(tables)
    await hall.stop("climbing")
    await hall.run("climbing", toy_service(Toy(), ToyTwo()))
    await all_asked(tables)
    for table in tables:
        await move(table, PASS)
    assert (await entries_of(hall, tables[0]))[0].dealt.rules_version == 1
    await deal(tables)
    assert (await entries_of(hall, tables[0]))[0].dealt.rules_version == 2


async def test_without_its_rules_version_a_round_is_unavailable_and_in_time_void(
    new_hall, monkeypatch
):
    hall, tables = await seated(new_hall, room_file(), toy_service(), count=2, patrol_seconds=0.2)
    await deal(tables)
    await hall.stop("climbing")
    await hall.run("climbing", toy_service(ToyTwo()))
    impatient = await hall.guest(secret=tables[0].client.secret, retry_seconds=0.3)
    with pytest.raises(Unreachable):
        await open_table(hall, impatient, tables[0].seat)

    monkeypatch.setattr("teahouse.table.replica.patrol.UNPLAYABLE_MS", 0)
    await eventually(lambda: tables[0].latest.table.result.void)
    assert [wallet.available_gold for wallet in await leave_all(tables)] == [10_000, 10_000]
