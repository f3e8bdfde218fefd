"""The settlement service."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

import structlog
from nats.aio.msg import Msg
from sqlalchemy import Connection

from teahouse.internal.v1.calls_pb2 import HoldAnswer, HoldRequest, WalletAnswer, WalletRequest
from teahouse.internal.v1.news_pb2 import NewsRequest
from teahouse.internal.v1.notices_pb2 import RoundEnded
from teahouse.platform import metrics, subjects
from teahouse.platform.clock import now_ms
from teahouse.platform.consumer import consume
from teahouse.platform.database import Database
from teahouse.platform.notices import read_notice
from teahouse.platform.nudges import Nudges
from teahouse.platform.process import Process
from teahouse.platform.settings import Settings
from teahouse.settlement import holds, wallets
from teahouse.settlement.actions import ActionLogServicer
from teahouse.settlement.admin_servicers import LedgerAdminServicer, StudioServicer
from teahouse.settlement.announcements import AnnouncementAdminServicer, Bulletin
from teahouse.settlement.audit import gold_by_kind
from teahouse.settlement.history.service import start_history
from teahouse.settlement.news import take_news
from teahouse.settlement.notices import apply_notice
from teahouse.settlement.ranking import records
from teahouse.settlement.ranking.ranker import rank_some
from teahouse.settlement.ranking.ratings import FIRST_RATING
from teahouse.settlement.ranking.servicer import RankingServicer
from teahouse.settlement.recovery import HoldRecoveryServicer
from teahouse.settlement.sweep import sweep_some
from teahouse.settlement.wallet_servicer import WalletServicer
from teahouse.v1 import (
    action_log_pb2,
    announcements_pb2,
    ledger_admin_pb2,
    ranking_pb2,
    recovery_pb2,
    studio_pb2,
    wallet_pb2,
)

NAME = "settlement"
MIGRATIONS = Path(__file__).with_name("migrations")
_FIRST_WAIT_SECONDS = 0.2
_LONGEST_WAIT_SECONDS = 10
_RANK_SECONDS = 1
_SWEEP_SECONDS = 3600

log = structlog.get_logger()


def _prepare(settings: Settings) -> Callable[[Process], Awaitable[None]]:
    database = Database(settings, NAME)
    return lambda process: _start(process, database)


async def _start(process: Process, database: Database) -> None:
    await process.use_database(database, MIGRATIONS)
    nudges = Nudges(process.bus, subjects.WALLET_CHANGED)
    await nudges.start()
    await _answer_services(process, database, nudges)
    _serve_clients(process, database, nudges)
    _start_chores(process, database)
    start_history(process, database)


async def _answer_services(process: Process, database: Database, nudges: Nudges) -> None:
    bus, settings = process.bus, process.settings

    async def hold(request: HoldRequest) -> HoldAnswer:
        answer = await database.transact(holds.hold, request, settings)
        await nudges.send([request.player_id] if answer.held_gold and not request.bot else [])
        return answer

    def wallet(sql: Connection, request: WalletRequest) -> WalletAnswer:
        played = records.of_player(sql, request.player_id)
        return WalletAnswer(
            wallet=wallets.open_wallet(sql, request.player_id, settings.starting_gold),
            ratings={record.game_id: record.skill.rating for record in played if record.skill},
            first_rating=FIRST_RATING,
        )

    async def take_notice(message: Msg) -> float | None:
        notice = read_notice(message.data)
        player_ids = await database.transact(apply_notice, notice, settings)
        if player_ids is None:
            # Longer each time, since the earlier notice may have been set aside.
            return min(_LONGEST_WAIT_SECONDS, _FIRST_WAIT_SECONDS * message.metadata.num_delivered)
        if player_ids and notice.HasField("round_ended"):
            _report(notice.table_id, notice.round_ended)
        await nudges.send(player_ids)
        return None

    await bus.answer(subjects.HOLD, HoldRequest, hold)
    await bus.answer(subjects.WALLET, WalletRequest, lambda asked: database.transact(wallet, asked))
    await bus.answer(subjects.NEWS, NewsRequest, lambda news: database.transact(take_news, news))
    await consume(bus, process.tasks, subjects.NOTICE_STREAM, NAME, take_notice)


def _serve_clients(process: Process, database: Database, nudges: Nudges) -> None:
    bulletin = Bulletin(database, nudges)
    process.tasks.repeat(lambda: bulletin.follow(process.settings.heartbeat_seconds))
    for contract, servicer in (
        (wallet_pb2, WalletServicer(process, database, nudges, bulletin)),
        (ranking_pb2, RankingServicer(process, database)),
        (ledger_admin_pb2, LedgerAdminServicer(process, database, nudges)),
        (studio_pb2, StudioServicer(process, database, nudges)),
        (announcements_pb2, AnnouncementAdminServicer(process, database, nudges)),
        (action_log_pb2, ActionLogServicer(process, database)),
    ):
        [service] = contract.DESCRIPTOR.services_by_name.values()
        process.server.add(service, servicer)
    recovery = recovery_pb2.DESCRIPTOR.services_by_name["HoldRecoveryService"]
    process.server.add(recovery, HoldRecoveryServicer(process, database, nudges))


def _start_chores(process: Process, database: Database) -> None:
    async def measure_gold() -> None:
        for kind, gold in (await database.transact(gold_by_kind)).items():
            metrics.GOLD.labels(kind).set(gold)

    async def work_then_rest(do_some: Callable[[Connection], bool], seconds: float) -> None:
        if not await database.transact(do_some):
            await asyncio.sleep(seconds)

    process.sample(measure_gold)
    process.tasks.repeat(lambda: work_then_rest(rank_some, _RANK_SECONDS))
    process.tasks.repeat(lambda: work_then_rest(sweep_some, _SWEEP_SECONDS))


def _report(table_id: str, ended: RoundEnded) -> None:
    metrics.ROUNDS.labels(ended.game_id, "void" if ended.void else "played").inc()
    metrics.SETTLEMENT_LAG_SECONDS.observe(max(0, now_ms() - ended.ended_ms) / 1000)
    log.info("settled a round", table=table_id, round=ended.round_id, game=ended.game_id)


SERVICE = _prepare
