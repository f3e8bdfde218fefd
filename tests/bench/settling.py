"""Settling a round with 1,000,000 ledger entries, and with none. Exits 1 past 1.5 times as long.

python -m tests.bench.settling [--postgres]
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

from sqlalchemy import text

from teahouse.internal.v1.calls_pb2 import HoldRequest
from teahouse.internal.v1.notices_pb2 import Notice, RoundEnded, SeatShare
from teahouse.platform.base.clock import now_ms
from teahouse.platform.sql.database import Database
from teahouse.platform.sql.settings import DatabaseSettings
from teahouse.settlement import service
from teahouse.settlement.ledger import ledger
from teahouse.settlement.rounds.notices import apply_notices
from teahouse.settlement.settings import GoldSettings
from teahouse.settlement.wallets import holds
from teahouse.v1.studio_pb2 import OPERATION_KIND_ROUND
from teahouse.v1.wallet_pb2 import STATEMENT_KIND_ROUND
from tests.support.postgres import local_postgres

ENTRIES = 1_000_000
SEATS = 3
PAST_ROUNDS = ENTRIES // (SEATS + 1)  # an entry for each seat, and one for the fees
TABLES = 100
TIMES = 500
MAX_RATIO = 1.5
ARCHIVE = bytes(3000)
SETTINGS = GoldSettings()


def seat_everybody(sql):
    for table in range(TABLES):
        for seat in range(SEATS):
            player = {"player_id": f"p{SEATS * table + seat}", "arrival": seat + 1, "number": 1}
            request = HoldRequest(table_id=f"t{table}", min_gold=5000, max_gold=5000, **player)
            assert holds.hold(sql, [request], SETTINGS)[0].held_gold


def fill(sql):
    """Past rounds of the same tables and players, so that new rows go in among the old.

    Their archives are empty: a gigabyte of them would only be appended to.
    """
    numbers = (
        f"WITH RECURSIVE n(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < {PAST_ROUNDS})"
    )

    def each_of(count):
        seats = " UNION ALL ".join(f"SELECT {seat} AS seat" for seat in range(count))
        return f"FROM n CROSS JOIN ({seats}) AS seats"

    def blob(size):
        return f"zeroblob({size})" if sql.dialect.name == "sqlite" else f"'{'0' * size}'"

    table, player = f"'t' || (n % {TABLES})", f"'p' || ({SEATS} * (n % {TABLES}) + seat)"
    round_id = f"{table} || '-' || n || '-past'"
    operation_id = f"'round:' || {round_id}"
    hold = f"'hold:' || {table} || ':' || (seat + 1)"
    account = f"CASE WHEN seat < {SEATS} THEN {hold} ELSE '{ledger.HOUSE_FEES.id}' END"
    postgres = sql.dialect.name == "postgresql"
    if postgres:  # checking the foreign keys would take most of the time
        sql.execute(text("SET session_replication_role = replica"))
    for statement in (
        f"""operations (id, kind, contents_hash, answer, time_ms) {numbers}
            SELECT {operation_id}, {OPERATION_KIND_ROUND}, {blob(32)}, 0, n FROM n""",
        f"""ledger_entries (operation_id, account_id, change_gold) {numbers}
            SELECT {operation_id}, {account}, 0 {each_of(SEATS + 1)}""",
        f"""statement_lines (player_id, number, time_ms, kind, change_gold, balance_gold, round_id,
            game_id, points, prize_cut_gold, prize_cut, fee_gold, request_id, note) {numbers}
            SELECT {player}, n / {TABLES} + 2, n, {STATEMENT_KIND_ROUND}, 0, 10000, {round_id},
            'doudizhu', 0, 0, 0, 0, '', '' {each_of(SEATS)}""",
        f"feed_events (event) {numbers} SELECT {blob(150)} {each_of(2)}",
        f"""rounds (id, table_id, family, game_id, room_id, ended_ms, void, for_score, sealed)
            {numbers} SELECT {round_id}, {table}, 'climbing', 'doudizhu', 'doudizhu-beginner', n,
            false, false, false FROM n""",
        f"round_archives (round_number, archive) {numbers} SELECT n, {blob(0)} FROM n",
        f"""round_shares (round_number, arrival, player_id, bot, gold, points, fee_gold) {numbers}
            SELECT n, seat + 1, {player}, false, 0, 0, 0 {each_of(SEATS)}""",
    ):
        sql.exec_driver_sql(f"INSERT INTO {statement}")
    if postgres:  # as autovacuum would have
        sql.execute(text("ANALYZE"))


def result(table, number, chance):
    golds = chance.sample([40, -20, -20], SEATS)
    ended = RoundEnded(
        round_id=f"t{table}-{number}",
        family="climbing",
        game_id="doudizhu",
        room_id="doudizhu-beginner",
        ended_ms=now_ms(),
        archive=ARCHIVE,
        seats=[
            SeatShare(arrival=seat + 1, player_id=f"p{SEATS * table + seat}", gold=gold, fee_gold=2)
            for seat, gold in enumerate(golds)
        ],
    )
    return Notice(table_id=f"t{table}", number=number, round_ended=ended)


async def measure(new_url) -> tuple[float, float]:
    """Gives the median ms to settle a round by itself, with an empty ledger and with a full one.

    They take turns, so a busy machine slows both.
    """
    async with AsyncExitStack() as stack:
        empty, full = (
            Database(DatabaseSettings(database_url=new_url()), service.NAME) for _ in range(2)
        )
        times = {empty: [], full: []}
        for database in times:
            stack.push_async_callback(database.close)
            await database.migrate(service.MIGRATIONS)
            await database.transact_at_length(seat_everybody)
        await full.transact_at_length(fill)
        chance = random.Random(0)
        for turn in range(TIMES):
            notice = result(turn % TABLES, turn // TABLES + 1, chance)
            for database in chance.sample([empty, full], 2):
                started = time.perf_counter()
                _, player_ids, *_ = await database.transact(apply_notices, [notice], SETTINGS)
                times[database].append(time.perf_counter() - started)
                assert len(player_ids) == SEATS
        return 1000 * statistics.median(times[empty]), 1000 * statistics.median(times[full])


async def main(postgres):
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(local_postgres(folder)) if postgres else None
        empty_ms, full_ms = await measure(
            server.new_database if server else lambda: f"sqlite:///{folder}/{uuid4().hex}.db"
        )
    print(
        f"a round: {empty_ms:.2f} ms with an empty ledger, {full_ms:.2f} ms with {ENTRIES:,} "
        f"entries: {full_ms / empty_ms:.2f} times as long"
    )
    return int(full_ms > MAX_RATIO * empty_ms)


if __name__ == "__main__":
    sys.exit(asyncio.run(main("--postgres" in sys.argv)))
