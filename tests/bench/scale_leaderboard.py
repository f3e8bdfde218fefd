"""With ten times the players, a leaderboard page and own place may take only twice as long.

python -m tests.bench.scale_leaderboard [--postgres]
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from sqlalchemy import insert

from teahouse.platform.sql.database import Database
from teahouse.platform.sql.settings import DatabaseSettings
from teahouse.settlement import service
from teahouse.settlement.ledger import ledger
from teahouse.settlement.ranking import leaderboards
from teahouse.settlement.ranking.game_totals import GameTotals
from teahouse.settlement.ranking.ranker import rank_some
from teahouse.settlement.store import days
from teahouse.settlement.store.schema.ledger import accounts
from teahouse.settlement.store.schema.players import game_records, profiles, stale_scores
from teahouse.v1.ranking_pb2 import MEASURE_GOLD, MEASURE_POINTS, MEASURE_RATING
from teahouse.v1.ranking_pb2 import GetLeaderboardRequest as Request
from tests.support.postgres import local_postgres

SIZES = 10_000, 100_000
SAMPLES = 200
MAX_RATIO = 2
BOARDS = {
    "gold": Request(measure=MEASURE_GOLD),
    "points": Request(measure=MEASURE_POINTS, game_id="game"),
    "rating": Request(measure=MEASURE_RATING, game_id="game"),
}


def player_id(number):
    return f"{number * 2_654_435_761 % 2**32:08x}"


def add_players(sql, count):
    """Only what the boards are made from: the ranker itself makes them."""
    chance = random.Random(count)
    ids = [player_id(number) for number in range(count)]
    profile = {"revision": 1, "linked": False, "studio_account_id": "", "banned_until_ms": 0}
    sql.execute(
        insert(profiles), [{"player_id": p, "name": p, "deleted": False, **profile} for p in ids]
    )
    wallet = {"kind": "wallet", "closed": False, "revision": 1}
    golds = {p: int(chance.lognormvariate(9.2, 1.5)) for p in ids}
    sql.execute(
        insert(accounts),
        [{"id": ledger.wallet(p).id, "player_id": p, "gold": golds[p], **wallet} for p in ids],
    )
    records = [GameTotals(p, days.ALL_TIME, "game", net_gold=golds[p] - 10_000) for p in ids]
    for record in records:
        record.points = int(chance.expovariate(1 / 300))
        record.mu, record.sigma = chance.gauss(25, 4), chance.uniform(1.5, 8)
    sql.execute(insert(game_records), list(map(vars, records)))
    sql.execute(insert(stale_scores), [{"player_id": p, "due_ms": 0} for p in ids])


async def filled(url, count):
    database = Database(DatabaseSettings(database_url=url), service.NAME)
    await database.migrate(service.MIGRATIONS)
    await database.transact_at_length(lambda sql: add_players(sql, count))
    await analyse(database)
    while await database.transact(rank_some, 2000):
        pass
    await analyse(database)
    return database


async def analyse(database):
    """As PostgreSQL's autovacuum soon would. Nothing does it for SQLite."""
    await database.transact_at_length(
        lambda sql: sql.dialect.name == "postgresql" and sql.exec_driver_sql("ANALYZE").close()
    )


def time_page(sql, count, request, deep, chance):
    """For a random player: the top page, or the one that follows its own place."""
    own = player_id(chance.randrange(count))
    request = Request.FromString(request.SerializeToString())
    if deep:
        board = leaderboards.board_of(request.measure, request.game_id, days.ALL_TIME)
        request.page_token = leaderboards.token_after(
            board, leaderboards.page(sql, request, own).own
        )
    start = time.perf_counter()
    page = leaderboards.page(sql, request, own)
    elapsed = time.perf_counter() - start
    assert page.own.place
    assert deep or len(page.standings) == 100
    return elapsed


async def measure(urls):
    databases = {count: await filled(url, count) for count, url in zip(SIZES, urls, strict=True)}
    chance, worst = random.Random(1), 0
    print(f"{'median ms':<20}{SIZES[0]:>9,}{SIZES[1]:>9,}  ratio")
    for name, request in BOARDS.items():
        for deep in False, True:
            times = {count: [] for count in SIZES}
            for _ in range(SAMPLES):  # in turn, so that a busy machine slows both alike
                for count, database in databases.items():
                    seconds = await database.transact(time_page, count, request, deep, chance)
                    times[count].append(seconds)
            small, large = (1000 * statistics.median(times[count]) for count in SIZES)
            label = f"{name}, {'any' if deep else 'top'} page"
            print(f"{label:<20}{small:>9.2f}{large:>9.2f}{large / small:>7.2f}")
            worst = max(worst, large / small)
    for database in databases.values():
        await database.close()
    return worst


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        urls = [f"sqlite:///{folder}/{count}.db" for count in SIZES]
        if "--postgres" in sys.argv:
            server = stack.enter_context(local_postgres(folder))
            urls = [server.new_database() for _ in SIZES]
        if (ratio := asyncio.run(measure(urls))) > MAX_RATIO:
            sys.exit(f"a page takes {ratio:.2f} times as long with {SIZES[1]:,} players")


if __name__ == "__main__":
    main()
