"""Takes in what matchmaking tells."""

from sqlalchemy import Connection, insert, select, update

from teahouse.internal.v1.news_pb2 import NewsAnswer, NewsRequest, PlayerChanged
from teahouse.platform.errors import Unavailable
from teahouse.platform.notices import NEWS_FORMAT_VERSION
from teahouse.settlement import actions
from teahouse.settlement.schema.players import profiles


def take_news(sql: Connection, request: NewsRequest) -> NewsAnswer:
    for news in request.news:
        if news.format_version > NEWS_FORMAT_VERSION or not news.WhichOneof("news"):
            raise Unavailable("matchmaking's news is from a later release")
        if news.HasField("action"):
            actions.log(sql, news.action)
        else:
            _copy_profile(sql, news.player_changed)
    return NewsAnswer()


def _copy_profile(sql: Connection, changed: PlayerChanged) -> None:
    own = profiles.c.player_id == changed.player.id
    known = sql.scalar(select(profiles.c.revision).where(own).with_for_update())
    row = {
        "revision": changed.revision,
        "name": changed.player.name,
        "linked": changed.linked,
        "banned_until_ms": changed.banned_until_ms,
        "deleted": changed.deleted,
    }
    if known is None:
        sql.execute(insert(profiles), {"player_id": changed.player.id, **row})
    elif known < changed.revision:
        sql.execute(update(profiles).where(own).values(row))
