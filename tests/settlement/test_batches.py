"""Many notices, or holds, in one transaction."""

import asyncio
import random

import pytest
from sqlalchemy import event, select

from teahouse.internal.v1.calls_pb2 import HoldRequest
from teahouse.internal.v1.notices_pb2 import Notice, SeatFreed, TableClosed
from teahouse.platform.base.errors import Unavailable
from teahouse.settlement.rounds.notices import NoticeStatus, apply_notices
from teahouse.settlement.store.schema import metadata
from teahouse.settlement.wallets import holds
from tests.settlement.books import result, seat

pytestmark = pytest.mark.sql

# They count the rows written, which a rollback does not take back, or the transactions.
COUNTERS = {"id", "round_number", "number", "revision"}


def freed(number, arrival, table_id="t"):
    return Notice(table_id=table_id, number=number, seat_freed=SeatFreed(**seat(arrival)))


def contents(sql):
    """All but the queue of stale scores, which has a player once for each transaction."""
    found = {}
    for name, table in metadata.tables.items():
        counters = {"revision"} if name in ("accounts", "statement_lines") else COUNTERS
        columns = [column for column in table.columns if column.name not in counters]
        found[name] = sorted(sql.execute(select(*columns)).all(), key=repr)
    return found | {"stale_scores": set(found["stale_scores"])}


async def test_a_batch_takes_a_repeat_once_and_leaves_a_notice_that_is_early(books):
    await books.sit(1, 2, gold=100)
    first, second, third = (result(number, {1: 10, 2: -10}) for number in (1, 2, 3))
    turns = await books.apply(first, third, first, second)
    assert turns == [NoticeStatus.NEXT, NoticeStatus.EARLY, NoticeStatus.REPEAT, NoticeStatus.NEXT]
    lines = await books.lines(1)
    assert [(line.round_id, line.balance_gold) for line in lines] == [("t-1", 1010), ("t-2", 1020)]
    assert (await books.audited()).rounds_settled == 2


@pytest.mark.parametrize(
    "wrong",
    [
        [result(1, {1: 20, 2: -20})],
        [result(2, {1: 91, 2: -91}), result(3, {1: -91, 2: 91})],
    ],
    ids=["two results of a round", "a passing debt"],
)
async def test_a_batch_stops_one_table_at_its_contradiction_and_settles_the_rest(books, wrong):
    await books.sit(1, 2, gold=100)
    await books.hold(3, 100, 100, table_id="u")
    turns = await books.apply(result(1, {1: 10, 2: -10}), *wrong, result(1, {3: 5}, table_id="u"))
    assert turns == [NoticeStatus.NEXT, *(NoticeStatus.CLOSED for _ in wrong), NoticeStatus.NEXT]
    assert [await books.gold(arrival) for arrival in (1, 2, 3)] == [(1010, 0), (990, 0), (900, 105)]
    assert (await books.audited()).rounds_settled == 2


async def test_a_batch_leaves_what_its_notices_leave_one_at_a_time(books):
    books.set(daily_prize_budget_gold=150)
    await books.sit(1, 2, 9)
    await books.hold(3, 100, 100, table_id="u")
    prize = {"table_id": "u", "room_id": "puzzle", "daily_prize_cap_gold": 100}
    notices = [
        result(1, {1: 60, 2: -20, 9: -40}, {1: 2}, fee=3),
        result(1, {3: 70}, **prize),
        result(2, {1: -50, 2: 30, 9: 20}, {2: 1}, fee=3),
        result(1, {1: 9, 3: -9}, table_id="private", for_score=True),
        freed(3, 9),
        result(2, {3: 70}, **prize),
        result(4, {1: 0, 2: 0}, {1: -1}, void=True),
        result(5, {1: 80, 2: 0}, daily_prize_cap_gold=500, game_id="other", sealed=True),
        result(1, {3: 70}, **prize),
        freed(6, 1),
        freed(7, 2),
        Notice(table_id="t", number=8, table_closed=TableClosed()),
        freed(6, 1),
    ]

    def after(sql, batches):
        with sql.begin_nested() as trial:
            turns = [t for batch in batches for t in apply_notices(sql, batch, books.settings)[0]]
            found = contents(sql)
            trial.rollback()
        return turns, found

    singly = await books.transact(after, [[notice] for notice in notices])
    assert await books.transact(after, [notices]) == singly
    await books.apply(*notices)
    assert (await books.house("prizes"), (await books.audited()).rounds_settled) == (-150, 7)


async def test_a_batch_of_holds_shares_out_wallets_and_the_bots_limit_in_its_order(books):
    def asking(arrival, least, most, number=1, table_id="t"):
        terms = {"number": number, "min_gold": least, "max_gold": most}
        return HoldRequest(**seat(arrival), table_id=table_id, **terms)

    books.set(bot_daily_loss_gold=500)
    await books.free(1, 3)
    asked = [
        (asking(1, 100, 600), 600),
        (asking(1, 100, 600), 600),
        (asking(1, 100, 600, table_id="next"), "ask again"),
        (asking(1, 500, 600, number=2), 0),
        (asking(1, 100, 600, number=3), 400),
        (asking(3, 100, 600), 0),
        (asking(8, 100, 300), 300),
        (asking(9, 100, 300), 200),
        (asking(9, 1, 1, number=2), 0),
    ]
    requests, expected = zip(*asked, strict=True)
    for _ in range(2):
        answers = await books.transact(holds.hold, requests, books.settings)
        assert tuple("ask again" if a.ask_again else a.held_gold for a in answers) == expected
    assert (await books.gold(1), (await books.audited()).open_holds) == ((0, 1000), 3)


async def test_a_batch_of_rounds_takes_no_more_statements_than_one_round(books):
    def count_statements(sql, notices):
        statements = []
        event.listen(sql, "before_cursor_execute", lambda *call: statements.append(call[2]))
        apply_notices(sql, notices, books.settings)
        return len(statements)

    await books.sit(1, 2)
    await books.result(1, {1: 1, 2: -1})
    alone, *together = (result(number, {1: 1, 2: -1}, fee=1) for number in range(2, 20))
    for_one = await books.transact(count_statements, [alone])
    assert await books.transact(count_statements, together) == for_one


async def test_replicas_that_race_with_the_same_notices_in_other_orders_pay_each_once(books):
    def at_table(table_id):
        notices = [result(n, {1: 10, 2: -5, 9: -5}, fee=1, table_id=table_id) for n in (1, 2, 3)]
        notices += [freed(n, arrival, table_id) for n, arrival in ((4, 9), (5, 2), (6, 1))]
        for share in [s for notice in notices[:3] for s in notice.round_ended.seats]:
            share.player_id += table_id
        for notice in notices[3:]:
            notice.seat_freed.player_id += table_id
        return notices

    async def replica(chance):
        left, taken = [list(notices) for notices in tables.values()], 0
        while left := [notices for notices in left if notices]:
            batch = [notices.pop(0) for notices in chance.choices(left, k=8) if notices[:1]]
            taken += (await books.apply(*batch)).count(NoticeStatus.NEXT)
        return taken

    tables = {table_id: at_table(table_id) for table_id in "abcdef"}
    for table_id, notices in tables.items():
        for share in notices[0].round_ended.seats:
            own = {name: getattr(share, name) for name in ("arrival", "player_id", "bot")}
            request = HoldRequest(table_id=table_id, number=1, min_gold=99, max_gold=99, **own)
            await books.transact(holds.hold, [request], books.settings)
    assert sum(await asyncio.gather(*(replica(random.Random(n)) for n in range(3)))) == 6 * 6
    report = await books.audited()
    assert (report.rounds_settled, report.open_holds) == (18, 0)
    assert (await books.house("fees"), await books.house("bots")) == (36, -90)


@pytest.mark.parametrize(
    "terms", [{"ended_ms": 2**62}, {"room_id": "\0"}, {"points": {1: 2**63 - 1}}], ids=repr
)
async def test_a_notice_that_the_database_cannot_store_is_not_taken_for_an_outage(books, terms):
    """Or its whole batch would be delivered again for ever, and it would never be set aside."""
    await books.sit(1, 2)
    await books.result(1, {1: 1, 2: -1}, {1: 1})
    [outcome] = await asyncio.gather(
        books.result(2, {1: 1, 2: -1}, **terms), return_exceptions=True
    )
    assert not isinstance(outcome, Unavailable)
