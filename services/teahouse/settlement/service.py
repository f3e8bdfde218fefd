"""The settlement service."""

from collections.abc import Awaitable, Callable
from pathlib import Path

import structlog
from nats.aio.msg import Msg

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
from teahouse.settlement import holds
from teahouse.settlement.actions import ActionLogServicer
from teahouse.settlement.audit import gold_by_kind
from teahouse.settlement.news import take_news
from teahouse.settlement.notices import apply_notice
from teahouse.settlement.servicers import LedgerAdminServicer, WalletServicer
from teahouse.v1 import action_log_pb2, ledger_admin_pb2, wallet_pb2

NAME = "settlement"
MIGRATIONS = Path(__file__).with_name("migrations")
_FIRST_WAIT_SECONDS = 0.2
_LONGEST_WAIT_SECONDS = 10

log = structlog.get_logger()


def _prepare(settings: Settings) -> Callable[[Process], Awaitable[None]]:
    database = Database(settings, NAME)
    return lambda process: _start(process, database)


async def _start(process: Process, database: Database) -> None:
    bus = process.bus
    await process.use_database(database, MIGRATIONS)
    nudges = Nudges(bus, subjects.WALLET_CHANGED)
    wallet_servicer = WalletServicer(process, database, nudges)

    async def hold(request: HoldRequest) -> HoldAnswer:
        answer = await database.transact(holds.hold, request, process.settings.starting_gold)
        await nudges.send([request.player_id] if answer.held_gold else [])
        return answer

    async def wallet(request: WalletRequest) -> WalletAnswer:
        return WalletAnswer(wallet=await wallet_servicer.wallet(request.player_id))

    async def take_notice(message: Msg) -> float | None:
        notice = read_notice(message.data)
        player_ids = await database.transact(apply_notice, notice)
        if player_ids is None:
            # Longer each time, since the earlier notice may have been set aside.
            return min(_LONGEST_WAIT_SECONDS, _FIRST_WAIT_SECONDS * message.metadata.num_delivered)
        if player_ids and notice.HasField("round_ended"):
            _report(notice.table_id, notice.round_ended)
        await nudges.send(player_ids)
        return None

    async def measure_gold() -> None:
        for kind, gold in (await database.transact(gold_by_kind)).items():
            metrics.GOLD.labels(kind).set(gold)

    process.sample(measure_gold)
    await nudges.start()
    await bus.answer(subjects.HOLD, HoldRequest, hold)
    await bus.answer(subjects.WALLET, WalletRequest, wallet)
    await bus.answer(subjects.NEWS, NewsRequest, lambda news: database.transact(take_news, news))
    await consume(bus, process.tasks, subjects.NOTICE_STREAM, NAME, take_notice)
    process.server.add(wallet_pb2.DESCRIPTOR.services_by_name["WalletService"], wallet_servicer)
    process.server.add(
        ledger_admin_pb2.DESCRIPTOR.services_by_name["LedgerAdminService"],
        LedgerAdminServicer(process, database),
    )
    process.server.add(
        action_log_pb2.DESCRIPTOR.services_by_name["ActionLogService"],
        ActionLogServicer(process, database),
    )


def _report(table_id: str, ended: RoundEnded) -> None:
    metrics.ROUNDS.labels(ended.game_id, "void" if ended.void else "played").inc()
    metrics.SETTLEMENT_LAG_SECONDS.observe(max(0, now_ms() - ended.ended_ms) / 1000)
    log.info("settled a round", table=table_id, round=ended.round_id, game=ended.game_id)


SERVICE = _prepare
