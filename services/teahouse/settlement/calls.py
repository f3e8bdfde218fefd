"""Answers the other services: tables' holds, and matchmaking's questions and news."""

from sqlalchemy import Connection

from teahouse.internal.v1.calls_pb2 import HoldAnswer, HoldRequest, WalletAnswer, WalletRequest
from teahouse.internal.v1.news_pb2 import NewsAnswer, NewsRequest
from teahouse.platform import subjects
from teahouse.platform.database import Database
from teahouse.platform.errors import Unavailable
from teahouse.platform.notices import NEWS_FORMAT_VERSION
from teahouse.platform.nudges import Nudges
from teahouse.platform.process import Process
from teahouse.settlement import actions, holds, profiles, wallets
from teahouse.settlement.ranking import records
from teahouse.settlement.ranking.ratings import FIRST_RATING


async def answer_calls(process: Process, database: Database, nudges: Nudges) -> None:
    bus, settings = process.bus, process.settings

    async def hold(request: HoldRequest) -> HoldAnswer:
        answer = await database.transact(holds.hold, request, settings)
        await nudges.send([request.player_id] if answer.held_gold and not request.bot else [])
        return answer

    async def wallet(request: WalletRequest) -> WalletAnswer:
        return await database.transact(_wallet, request.player_id, settings.starting_gold)

    await bus.answer(subjects.HOLD, HoldRequest, hold)
    await bus.answer(subjects.WALLET, WalletRequest, wallet)
    await bus.answer(subjects.NEWS, NewsRequest, lambda news: database.transact(_take_news, news))


def _wallet(sql: Connection, player_id: str, starting_gold: int) -> WalletAnswer:
    played = records.of_player(sql, player_id)
    return WalletAnswer(
        wallet=wallets.open_wallet(sql, player_id, starting_gold),
        ratings={record.game_id: record.skill.rating for record in played if record.skill},
        first_rating=FIRST_RATING,
    )


def _take_news(sql: Connection, request: NewsRequest) -> NewsAnswer:
    for news in request.news:
        if news.format_version > NEWS_FORMAT_VERSION or not news.WhichOneof("news"):
            raise Unavailable("matchmaking's news is from a later release")
        if news.HasField("action"):
            actions.log(sql, news.action)
        else:
            profiles.copy(sql, news.player_changed)
    return NewsAnswer()
