"""A history page and a statement, with 100,000 rounds and 1,000,000. Exits 1 past twice as long.

python -m tests.bench.scale_history [--postgres]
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

from teahouse.platform.input import paging
from teahouse.platform.sql.database import Database
from teahouse.platform.sql.settings import DatabaseSettings
from teahouse.settlement import service
from teahouse.settlement.history import rounds
from teahouse.settlement.wallets import statements
from teahouse.v1.wallet_pb2 import STATEMENT_KIND_ROUND
from tests.support.postgres import local_postgres

SIZES = 100_000, 1_000_000
# As many players in both, so that each has ten times the rounds, spread over the whole table.
PLAYERS = 1_000
SEATS = 3
PAGE_SIZE = 100
TIMES = 300


def fill(sql, count):
    """Round n, from 0, seats the players 3n, 3n + 1 and 3n + 2, counting round the hall."""
    numbers = (
        f"WITH RECURSIVE n(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM n WHERE n + 1 < {count})"
    )
    seats = " UNION ALL ".join(f"SELECT {seat} AS seat" for seat in range(SEATS))
    each_seat = f"FROM n CROSS JOIN ({seats}) AS seats"
    place = f"({SEATS} * n + seat)"
    player, round_id = f"'p' || ({place} % {PLAYERS})", "'t' || (n / 10) || '-' || (n % 10)"
    for statement in (
        f"""rounds (number, id, table_id, family, game_id, room_id, ended_ms, void, for_score,
            sealed) {numbers} SELECT n + 1, {round_id}, 't' || (n / 10), 'climbing', 'doudizhu',
            'doudizhu-beginner', n, false, false, false FROM n""",
        f"""round_shares (round_number, arrival, player_id, bot, gold, points, fee_gold)
            {numbers} SELECT n + 1, seat + 1, {player}, false, 10 * (seat - 1), 0, 2 {each_seat}""",
        f"""statement_lines (player_id, number, time_ms, kind, change_gold, balance_gold, round_id,
            game_id, points, prize_cut_gold, prize_cut, fee_gold, request_id, note)
            {numbers} SELECT {player}, {place} / {PLAYERS} + 1, n, {STATEMENT_KIND_ROUND},
            10 * (seat - 1) - 2, 0, {round_id}, 'doudizhu', 0, 0, 0, 2, '', '' {each_seat}""",
    ):
        sql.execute(text(f"INSERT INTO {statement}"))
    if sql.dialect.name == "postgresql":  # as autovacuum would have
        sql.execute(text("ANALYZE"))


def pages_of(player_id, count):
    """By name: what is read, and with which token."""
    half_the_lines = SEATS * count // PLAYERS // 2
    middle_round = paging.page_token(f"rounds {player_id}", count // 2)
    middle_line = paging.page_token(f"statement {player_id}", half_the_lines)
    return {
        "a history's first page": (rounds.page, ""),
        "a page from its middle": (rounds.page, middle_round),
        "a statement's first page": (statements.page, ""),
        "a page from the statement's middle": (statements.page, middle_line),
    }


async def measure(new_url):
    """Gives each page's median for each size. They take turns, so a busy machine slows both."""
    async with AsyncExitStack() as stack:
        databases = {}
        for size in SIZES:
            database = databases[size] = Database(
                DatabaseSettings(database_url=new_url()), service.NAME
            )
            stack.push_async_callback(database.close)
            await database.migrate(service.MIGRATIONS)
            await database.transact_at_length(lambda sql, size=size: fill(sql, size))
        times = {name: {size: [] for size in SIZES} for name in pages_of("", 1)}
        for player in random.Random(0).sample(range(PLAYERS), TIMES):
            for size, database in databases.items():
                for name, (read, token) in pages_of(f"p{player}", size).items():
                    started = time.perf_counter()
                    found, _ = await database.transact(read, f"p{player}", PAGE_SIZE, token)
                    times[name][size].append(time.perf_counter() - started)
                    assert len(found) == PAGE_SIZE
        return {name: [*map(statistics.median, each.values())] for name, each in times.items()}


async def main(postgres):
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(local_postgres(folder)) if postgres else None
        medians = await measure(
            server.new_database if server else lambda: f"sqlite:///{folder}/{uuid4().hex}.db"
        )
    for name, (small, large) in medians.items():
        print(
            f"{name}: {small * 1000:.1f} ms with {SIZES[0]:,} rounds, "
            f"{large * 1000:.1f} ms with {SIZES[1]:,}: {large / small:.2f} times as long"
        )
    return int(any(large > 2 * small for small, large in medians.values()))


if __name__ == "__main__":
    sys.exit(asyncio.run(main("--postgres" in sys.argv)))
