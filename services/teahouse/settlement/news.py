"""Takes in what matchmaking tells."""

from sqlalchemy import Connection

from teahouse.internal.v1.news_pb2 import NewsAnswer, NewsRequest
from teahouse.platform.errors import Unavailable
from teahouse.platform.notices import NEWS_FORMAT_VERSION
from teahouse.settlement import actions, profiles


def take_news(sql: Connection, request: NewsRequest) -> NewsAnswer:
    for news in request.news:
        if news.format_version > NEWS_FORMAT_VERSION or not news.WhichOneof("news"):
            raise Unavailable("matchmaking's news is from a later release")
        if news.HasField("action"):
            actions.log(sql, news.action)
        else:
            profiles.copy(sql, news.player_changed)
    return NewsAnswer()
