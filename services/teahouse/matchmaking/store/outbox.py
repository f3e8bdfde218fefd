"""Tells settlement what has happened here, however long either is down."""

import asyncio

from sqlalchemy import Connection, delete, select

from teahouse.internal.v1.news_pb2 import News, NewsAnswer, NewsRequest, PlayerChanged
from teahouse.matchmaking.store import jobs
from teahouse.matchmaking.store.schema.outbox import outbox
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus
from teahouse.platform.nats.notices import NEWS_FORMAT_VERSION
from teahouse.platform.sql import bulk
from teahouse.platform.sql.database import Database, wake
from teahouse.v1.action_log_pb2 import OperatorAction

_BATCH = 100
_GATHER_SECONDS = 0.25
_OLDEST = select(outbox).order_by(outbox.c.id).limit(_BATCH)


def tell(
    sql: Connection,
    *,
    player_changed: PlayerChanged | None = None,
    action: OperatorAction | None = None,
) -> None:
    """Call it in the transaction that makes the change."""
    for news in News(player_changed=player_changed), News(action=action):
        if news.WhichOneof("news"):
            news.format_version = NEWS_FORMAT_VERSION
            bulk.insert(sql, outbox, [{"news": news.SerializeToString()}])
            wake(sql, jobs.OUTBOX)


async def send_some(bus: Bus, database: Database) -> None:
    unsent = await database.transact(_oldest)
    if not unsent:
        await database.wait_for_work(jobs.OUTBOX, jobs.IDLE_SECONDS)
        return
    await bus.call(subjects.NEWS, NewsRequest(news=unsent.values()), NewsAnswer)
    await database.transact(_forget, list(unsent))
    if len(unsent) < _BATCH:
        await asyncio.sleep(_GATHER_SECONDS)


def _oldest(sql: Connection) -> dict[int, News]:
    return {row.id: News.FromString(row.news) for row in sql.execute(_OLDEST)}


def _forget(sql: Connection, ids: list[int]) -> None:
    sql.execute(delete(outbox).where(outbox.c.id.in_(ids)))
