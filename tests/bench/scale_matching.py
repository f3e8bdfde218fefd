"""How long a match takes with 10,000 players and with 100,000. Exits 1 if over twice as long.

python -m tests.bench.scale_matching [--postgres]
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from uuid import uuid4

from sqlalchemy import bindparam, insert, text, update

from teahouse.internal.v1.calls_pb2 import SeatAnswer
from teahouse.internal.v1.rooms_pb2 import RoomSettings
from teahouse.matchmaking import service
from teahouse.matchmaking.lobby.matcher import one_pass
from teahouse.matchmaking.seating import places, seats
from teahouse.matchmaking.store.schema import lobby
from teahouse.platform.base.clock import now_ms
from teahouse.platform.sql.database import Database
from teahouse.platform.sql.settings import DatabaseSettings
from teahouse.v1.lobby_pb2 import Room
from tests.support.postgres import local_postgres
from tests.support.queueing import sign_up

DAY_MS = 86_400_000
SIZES = 10_000, 100_000
ROOM = RoomSettings(
    room=Room(id="r", min_seats=3, max_seats=3),
    rating_gap=200,
    widen_ms=10_000,
    apart_by_address=True,
    apart_after_times=3,
)


def fill(sql, player_ids, queued):
    """Each has a companion. Either all are queued, or 3 in 10 are at tables and the rest idle."""
    sign_up(sql, *player_ids)
    day = {"day": now_ms() // DAY_MS, "times": 3}
    pairs = [{"player_id": p, "other_id": player_ids[n ^ 1]} for n, p in enumerate(player_ids)]
    sql.execute(insert(lobby.pair_counts).values(day), pairs)
    each = update(lobby.places).where(lobby.places.c.player_id == bindparam("who"))
    ratings, start_ms = random.Random(0), now_ms() - len(player_ids)
    rows = [
        {
            "who": p,
            "rating": round(ratings.gauss(1500, 300)),
            "address": p,
            "queued_ms": start_ms + n,
        }
        for n, p in enumerate(player_ids)
    ]
    if queued:
        sql.execute(each.values(status=places.QUEUED, room_id="r", waited_on_ms=now_ms()), rows)
    else:
        tables = [{"id": f"t{n}"} for n in range(len(player_ids) // 10)]
        full = {"last_arrival": 3, "people": 3, "free_chairs": 0, "closed": False}
        of_room = {"room_id": "r", "settings": ROOM.SerializeToString(), "answered": True}
        sql.execute(insert(lobby.open_tables).values(full | of_room), tables)
        sitting = [
            row | {"table_id": f"t{n // 3}", "arrival": n % 3 + 1}
            for n, row in enumerate(rows[: 3 * len(tables)])
        ]
        sql.execute(each.values(status=places.SEATED, room_id="r"), sitting)


async def seconds_a_match(database, newcomers):
    """Their tickets, the matcher's pass and the tables' answers, as the service makes them."""
    started = time.perf_counter()
    for player_id in newcomers:
        terms = places.TicketTerms(uuid4().hex, "r", rating=1500, address=player_id)
        await database.transact(places.join_queue, player_id, terms)
    _, requests = await database.transact(one_pass, {"r": ROOM}, now_ms() - DAY_MS)
    for request in requests:
        answer = SeatAnswer(last_arrival=request.arrivals[-1].number)
        await database.transact(seats.take_answer, request, answer)
    return (time.perf_counter() - started) / len(requests)


async def measure(new_url, queued):
    """Gives the median for each size. They take turns, so a busy machine slows both."""
    async with AsyncExitStack() as stack:
        halls = []
        for size in SIZES:
            database = Database(DatabaseSettings(database_url=new_url()), service.NAME)
            stack.push_async_callback(database.close)
            await database.migrate(service.MIGRATIONS)
            ids = [f"{number:020x}" for number in random.Random(0).sample(range(2**62), size)]
            await database.transact_at_length(lambda sql, ids=ids: fill(sql, ids, queued))
            await database.transact_at_length(_gather_statistics)
            halls.append((database, ids[::2], []))
        for _ in range(15 if queued else 200):
            for database, idle, times in halls:
                newcomers = [] if queued else [idle.pop() for _ in range(3)]
                times.append(await seconds_a_match(database, newcomers))
        return [statistics.median(times) for _, _, times in halls]


def _gather_statistics(sql):
    if sql.dialect.name == "postgresql":  # as autovacuum would have
        sql.execute(text("ANALYZE"))


async def main(postgres):
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(local_postgres(folder)) if postgres else None

        def new_url():
            return server.new_database() if server else f"sqlite:///{folder}/{uuid4().hex}.db"

        worst = 0
        for name, queued in ("three join a busy hall", False), ("everybody is queued", True):
            small, large = await measure(new_url, queued)
            worst = max(worst, large / small)
            print(
                f"{name}: {small * 1000:.1f} ms a match with {SIZES[0]:,} players, "
                f"{large * 1000:.1f} ms with {SIZES[1]:,}: {large / small:.2f} times as long"
            )
    return int(worst > 2)


if __name__ == "__main__":
    sys.exit(asyncio.run(main("--postgres" in sys.argv)))
