import asyncio
import time

from teahouse.dice.dog_race.track import FRAMES
from teahouse.sdk import Refused
from teahouse.table.model.dealt_round import DealtRound
from teahouse.v1.dice_pb2 import DiceMove, LiarsBid
from teahouse.v1.errors_pb2 import Reason
from tests.support.players import (
    deal,
    in_turn,
    leave_all,
    move,
    open_table,
    released_wallet,
    seat_all,
)
from tests.support.waiting import eventually
from tests.table.test_by_the_clock import bet
from tests.table.toy import room_file


async def test_of_two_double_opens_that_race_on_two_replicas_the_log_takes_one(new_hall):
    hall = new_hall(rooms={"dice": room_file("liars_dice")})
    await hall.run_all("dice")
    await hall.run("dice 2")
    await hall.run("dice 3")
    clients = [await hall.guest(via) for via in (None, "dice 2", "dice 3")]
    tables = await seat_all(hall, clients, "test")
    await deal(tables)
    bidder = await in_turn(tables)
    bid = LiarsBid(count=18, face=6)
    await move(bidder, DiceMove(bid=bid))
    others = [table for table in tables if table is not bidder]
    await eventually(
        lambda: all(t.latest.choices.liars_dice.HasField("double_open") for t in others)
    )

    challenges = (t.move(DiceMove(double_open=bid), t.latest.prompt.id) for t in others)
    outcomes = await asyncio.gather(*challenges, return_exceptions=True)
    [refused] = [outcome for outcome in outcomes if isinstance(outcome, Refused)]
    assert refused.reason == Reason.REASON_LATE
    winner = others[outcomes.index(None)]
    assert winner.is_verified(winner.latest.table.round_id)
    gold = [wallet.available_gold - 10_000 for wallet in await leave_all(tables)]
    assert (gold[tables.index(winner)], sorted(gold)) == (30, [-40, 10, 30])


async def end_betting(table, monkeypatch):
    """Brings its deadline forward, so that the bets before it may take as long as they need."""
    usual = DealtRound.deadline_ms.fget

    def deadline_ms(round_):
        return round_.step_started_ms if round_.rules.step.name == "betting" else usual(round_)

    monkeypatch.setattr(DealtRound, "deadline_ms", property(deadline_ms))
    await table.set_auto_play(False)  # any entry makes the table read its deadline again
    await eventually(lambda: table.latest.view.dog_race.HasField("progress"))


async def test_a_race_with_a_rush_of_bets_on_two_replicas(new_hall, monkeypatch):
    rooms = {"dice": room_file("dog_race", betting=600, race=4, gather=2)}
    hall = new_hall(rooms=rooms, hurry=False)
    await hall.run_all("dice")
    await hall.run("dice 2")
    clients = [await hall.guest(via) for via in ("dice 2", None, None, None, None, None)]
    opened = time.monotonic()
    tables = await seat_all(hall, clients, "test")
    await eventually(lambda: all(table.latest.HasField("choices") for table in tables))

    async def rush(table):
        for _ in range(10):
            await table.move(bet(10))

    *stayers, dropper = tables
    await rush(dropper)
    await dropper.__aexit__()
    await asyncio.gather(*map(rush, stayers))
    await end_betting(tables[0], monkeypatch)
    betting_seconds = time.monotonic() - opened
    updates = []
    async for update in tables[0]:
        updates.append(update)
        if update.table.HasField("result"):
            break

    frames = [
        u.view.dog_race.progress.frame for u in updates if u.view.dog_race.HasField("progress")
    ]
    assert frames == sorted(frames) and len(set(frames)) > 3 and frames[-1] == FRAMES
    assert not any(update.view.dog_race.finish for update in updates[:-1])
    assert len(updates) - len(frames) <= 2 + 4 * betting_seconds, "not one for each of 60 bets"
    assert sum(market.table_gold for market in updates[-1].view.dog_race.markets) == 500
    assert tables[0].is_verified(updates[-1].table.round_id)

    [own] = updates[-1].table.result.seats
    assert [w.available_gold for w in await leave_all(stayers)] == [10_000 + own.gold] * 5
    await (await open_table(hall, dropper.client, dropper.seat)).leave()
    assert (await released_wallet(dropper.client)).available_gold == 10_000
    assert (await hall.audit()).balanced
