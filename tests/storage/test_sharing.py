"""Callers that share a commit, or a batch, do not share their failures."""

import asyncio

from sqlalchemy import insert

from teahouse.matchmaking import closures
from teahouse.matchmaking.schema import lobby
from teahouse.platform.gatherer import Gatherer
from teahouse.platform.tasks import Tasks

SERVICE = "matchmaking"
ROOMS = [f"room-{number}" for number in range(30)]
BAD = ROOMS[3::4]


def close(sql, room_ids):
    sql.execute(insert(lobby.closures), [{"room_id": room_id} for room_id in room_ids])
    if bad := [room_id for room_id in room_ids if room_id in BAD]:
        raise LookupError(*bad)
    return room_ids


async def only_the_bad_fail_and_leave_nothing(database, calls):
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    assert [each.args for each in outcomes if isinstance(each, LookupError)] == [(b,) for b in BAD]
    assert (await database.transact(closures.read)).targets == set(ROOMS) - set(BAD)
    return [each for each in outcomes if not isinstance(each, LookupError)]


async def test_of_transactions_that_wait_together_each_stands_or_falls_alone(database):
    calls = [database.transact(close, [room_id]) for room_id in ROOMS]
    answers = await only_the_bad_fail_and_leave_nothing(database, calls)
    assert answers == [[room_id] for room_id in ROOMS if room_id not in BAD]


async def test_of_requests_that_are_gathered_each_stands_or_falls_alone(database):
    tasks, sizes = Tasks(), []

    async def close_all(room_ids):
        sizes.append(len(room_ids))
        return await database.transact(close, room_ids)

    answers = await only_the_bad_fail_and_leave_nothing(
        database, map(Gatherer(tasks, close_all).ask, ROOMS)
    )
    assert (answers, sizes[0]) == ([room_id for room_id in ROOMS if room_id not in BAD], 30)
    await tasks.close()
