"""Tells settlement what has happened here, however long either is down."""

import asyncio

from sqlalchemy import Connection, delete, insert, select

from teahouse.internal.v1.news_pb2 import News, NewsAnswer, NewsRequest, PlayerChanged
from teahouse.matchmaking.schema.outbox import outbox
from teahouse.platform import subjects
from teahouse.platform.bus import Bus
from teahouse.platform.database import Database
from teahouse.platform.notices import NEWS_FORMAT_VERSION
from teahouse.v1.action_log_pb2 import OperatorAction

_BATCH = 100
_IDLE_SECONDS = 0.25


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
            sql.execute(insert(outbox), {"news": news.SerializeToString()})


async def send_some(bus: Bus, database: Database) -> None:
    unsent = await database.transact(_oldest)
    if unsent:
        await bus.call(subjects.NEWS, NewsRequest(news=unsent.values()), NewsAnswer)
        await database.transact(_forget, list(unsent))
    if len(unsent) < _BATCH:
        await asyncio.sleep(_IDLE_SECONDS)


def _oldest(sql: Connection) -> dict[int, News]:
    rows = sql.execute(select(outbox).order_by(outbox.c.id).limit(_BATCH))
    return {row.id: News.FromString(row.news) for row in rows}


def _forget(sql: Connection, ids: list[int]) -> None:
    sql.execute(delete(outbox).where(outbox.c.id.in_(ids)))
