"""What operators and the studio do to wallets, and what they read."""

import asyncio
from collections import Counter

import pytest

from teahouse.rules.parsing.errors import Refusal
from teahouse.settlement.admin import gold_reports
from teahouse.settlement.ledger import feed
from teahouse.settlement.rounds.old_counts import sweep_some
from teahouse.settlement.wallets import adjustments, relief
from teahouse.settlement.wallets.adjustments import MAX_CHANGE_GOLD, OPERATOR, STUDIO
from teahouse.v1.ledger_admin_pb2 import (
    AdjustGoldRequest,
    GetGoldReportRequest,
    GetOneWayReportRequest,
    GoldSource,
)

pytestmark = pytest.mark.sql


async def adjust(books, gold, request_id="r", adjuster=OPERATOR, **more):
    """The balance after it, or the refusal's reason and parameters."""
    fields = {"player_id": "ann", "reason": "a test"} | more
    request = AdjustGoldRequest(request_id=request_id, change_gold=gold, **fields)
    try:
        answer = await books.transact(adjustments.adjust, adjuster, "mei", request, 1000)
    except Refusal as refusal:
        answer = refusal
    if isinstance(answer, Refusal):
        return answer.reason_name, answer.parameters
    return answer.balance_gold


async def one_way(books, **asked):
    report = await books.transact(gold_reports.one_way_report, GetOneWayReportRequest(**asked))
    return [
        (p.from_player_id, p.to_player_id, p.gold, p.rounds, p.back_gold, p.back_rounds)
        for p in report.pairs
    ]


async def test_an_adjustment_happens_once_and_is_logged_once_however_its_repeats_race(books):
    await books.tell("ann")
    assert await asyncio.gather(*(adjust(books, -1000) for _ in range(6))) == [0] * 6
    assert await adjust(books, 300, adjuster=STUDIO) == 300
    assert await adjust(books, -1000) == 0
    assert await adjust(books, -999) == ("REQUEST_ID_REUSED", {})
    assert (await books.gold(1), await books.count("operator_actions")) == ((300, 0), 2)
    await books.audited()


async def test_only_available_gold_can_be_taken_and_a_refusal_stands(books):
    await books.sit(1, gold=900)
    refused = "NOT_ENOUGH_GOLD", {"gold": "100", "min_gold": "101"}
    assert await adjust(books, -101) == refused
    await books.free(1, 1)
    assert await adjust(books, -101) == refused
    assert await books.count("operator_actions") == 0
    taken = await asyncio.gather(*(adjust(books, -400, f"r{n}") for n in range(5)))
    assert sorted(answer for answer in taken if isinstance(answer, int)) == [200, 600]


async def test_a_bad_adjustment_names_its_cause_and_does_not_use_up_its_id(books):
    await books.sit(1)
    await books.tell("ann", deleted=True)
    for player_id in "ann", "bo":
        missing = "PLAYER_NOT_FOUND", {"player_id": player_id}
        assert await adjust(books, 5, player_id=player_id) == missing
    await books.tell("bo")
    for field, wrong in [("reason", " "), ("note", "a\nb"), ("request_id", ""), ("player_id", "*")]:
        asked = {"player_id": "bo", field: wrong}
        assert await adjust(books, 5, **asked) == ("INVALID_FIELD", {"field": field})
    assert await adjust(books, 0, player_id="bo") == ("INVALID_FIELD", {"field": "change_gold"})
    for gold in MAX_CHANGE_GOLD + 1, -(2**63):
        assert (await adjust(books, gold, player_id="bo"))[0] == "AMOUNT_OUT_OF_RANGE"
    assert await adjust(books, 5, player_id="bo") == 1005


async def test_the_gold_report_and_the_feed_each_account_for_every_coin(books, calendar):
    books.set(relief_below_gold=5000)
    await books.sit(1, 2, 9)
    calendar.day += 1
    await books.play({1: 100, 2: -40, 9: -60}, fee=5, room_id="cards")
    await books.play({1: -25, 9: 25}, room_id="cards")
    await books.play({2: -70}, against_house=True, room_id="dogs")
    await books.play({1: 30}, daily_prize_cap_gold=20, room_id="tiles")
    await books.transact(relief.claim, "bo", "r", books.settings)
    await adjust(books, -7)
    await adjust(books, 300, adjuster=STUDIO)

    asked = GetGoldReportRequest(days=1, by_room=True)
    assert [
        (GoldSource.Name(f.source)[12:], f.room_id, f.to_players_gold, f.from_players_gold)
        for f in (await books.transact(gold_reports.gold_report, asked)).flows
    ] == [
        ("RELIEF", "", 2000, 0),
        ("PRIZES", "tiles", 20, 0),
        ("GAMES", "dogs", 0, 70),
        ("BOTS", "cards", 60, 25),
        ("FEES", "cards", 0, 10),
        ("OPERATORS", "", 0, 7),
        ("STUDIO", "", 300, 0),
    ]
    report = await books.transact(gold_reports.gold_report, GetGoldReportRequest())
    net_gold = {f.source: f.to_players_gold - f.from_players_gold for f in report.flows}
    assert sum(net_gold.values()) == report.available_gold + report.held_gold == 4268

    fed = Counter()
    for event in await books.transact(feed.read, 0, 100):
        for entry in event.operation.entries:
            fed[entry.player_id or entry.house] += entry.change_gold
    balances = {"ann": sum(await books.gold(1)), "bo": sum(await books.gold(2))}
    assert fed == balances | {source: -gold for source, gold in net_gold.items()}
    await books.audited()


async def test_pairs_between_whom_gold_flows_one_way_are_found(books, calendar):
    await books.sit(1, 2, 3, 9, gold=1000)
    for _ in range(3):
        await books.play({1: 100, 2: -200, 9: 100})
        await books.play({1: -50, 3: 50})
        await books.play({1: 40, 3: -40})
        await books.play({2: -10, 3: 10}, against_house=True)
    calendar.day += 1
    await books.play({1: -30, 2: 30})
    giver, even = ("bo", "ann", 300, 3, 30, 1), ("ann", "cy", 150, 3, 120, 3)
    assert await one_way(books) == [giver]
    assert await one_way(books, min_percent=51) == [giver, even]
    assert await one_way(books, min_percent=51, player_id="cy") == [even]
    assert await one_way(books, min_percent=91) == await one_way(books, min_rounds=2**32 - 1) == []
    assert await one_way(books, days=1, min_rounds=1) == [("ann", "bo", 30, 1, 0, 0)]
    for wrong in {"days": 91}, {"min_percent": 50}, {"player_id": "'"}:
        with pytest.raises(Refusal, match=f"^{next(iter(wrong))} must"):
            await one_way(books, **wrong)


async def test_past_days_counts_are_dropped_and_the_ledger_is_kept(books, calendar):
    async def swept(day):
        calendar.day = day
        while await books.transact(sweep_some):
            pass
        tables = "daily_reliefs", "daily_prizes", "pair_flows", "ledger_entries"
        return [await books.count(table) for table in tables]

    books.set(relief_below_gold=5000)
    await books.sit(1, 2)
    await books.play({1: 10, 2: -10})
    await books.play({1: 10}, daily_prize_cap_gold=20)
    line = await books.transact(relief.claim, "ann", "r", books.settings)
    assert await swept(0) == [1, 1, 1, 14]
    assert await swept(6) == [0, 1, 1, 14]
    assert await swept(89) == [0, 0, 1, 14]
    assert await swept(91) == [0, 0, 0, 14]
    assert await books.transact(relief.claim, "ann", "r", books.settings) == line
    await books.audited()
