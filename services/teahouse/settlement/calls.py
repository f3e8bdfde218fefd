"""Answers the other services: tables' holds, and matchmaking's questions and news."""

from collections.abc import Sequence

from sqlalchemy import Connection

from teahouse.internal.v1.calls_pb2 import HoldAnswer, HoldRequest, WalletAnswer, WalletRequest
from teahouse.internal.v1.news_pb2 import NewsAnswer, NewsRequest
from teahouse.platform import journal, subjects
from teahouse.platform.database import Database
from teahouse.platform.errors import Unavailable
from teahouse.platform.gatherer import MOST_AT_ONCE, Gatherer
from teahouse.platform.notices import NEWS_FORMAT_VERSION
from teahouse.platform.nudges import Nudges
from teahouse.platform.process import Process
from teahouse.settlement import actions, days, holds, profiles, wallets
from teahouse.settlement.ranking import records
from teahouse.settlement.ranking.ratings import FIRST_RATING


async def answer_calls(process: Process, database: Database, nudges: Nudges) -> None:
    bus, settings = process.bus, process.settings

    async def hold(requests: Sequence[HoldRequest]) -> list[HoldAnswer]:
        answers = await database.transact(holds.hold, requests, settings)
        asked = zip(requests, answers, strict=True)
        await nudges.send(r.player_id for r, answer in asked if answer.held_gold and not r.bot)
        return answers

    async def read_wallets(requests: Sequence[WalletRequest]) -> list[WalletAnswer]:
        player_ids = [request.player_id for request in requests]
        return await database.transact(_wallets, player_ids, settings.starting_gold)

    holding, reading = Gatherer(process.tasks, hold), Gatherer(process.tasks, read_wallets)
    await bus.answer(subjects.HOLD, HoldRequest, holding.ask, MOST_AT_ONCE)
    await bus.answer(subjects.WALLET, WalletRequest, reading.ask, MOST_AT_ONCE)
    await bus.answer(subjects.NEWS, NewsRequest, lambda news: database.transact(_take_news, news))


def _wallets(sql: Connection, player_ids: list[str], starting_gold: int) -> list[WalletAnswer]:
    played = records.of_players(sql, player_ids, [days.ALL_TIME])
    answers = {
        player_id: WalletAnswer(wallet=wallet, first_rating=FIRST_RATING)
        for player_id, wallet in wallets.open_wallets(sql, set(player_ids), starting_gold).items()
    }
    for record in played:
        if record.skill:
            answers[record.player_id].ratings[record.game_id] = record.skill.rating
    return [answers[player_id] for player_id in player_ids]


def _take_news(sql: Connection, request: NewsRequest) -> NewsAnswer:
    for news in request.news:
        if news.format_version > NEWS_FORMAT_VERSION or not news.WhichOneof("news"):
            raise Unavailable("matchmaking's news is from a later release")
        if news.HasField("action"):
            actions.log(sql, news.action)
    changes = [n.player_changed for n in request.news if n.HasField("player_changed")]
    profiles.copy(sql, changes)
    for changed in changes:
        journal.note(sql, profile_copied=changed)
    return NewsAnswer()
