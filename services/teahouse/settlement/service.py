"""The settlement service."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from teahouse.internal.v1.checks_pb2 import CheckTableRequest
from teahouse.platform.base.settings import Settings
from teahouse.platform.nats import subjects
from teahouse.platform.nats.consumer import consume_batches
from teahouse.platform.nats.wakeups import Wakeups
from teahouse.platform.process import Process
from teahouse.platform.recovery.catch_up import CatchUp
from teahouse.platform.recovery.journaled_database import JournaledDatabase
from teahouse.platform.sql.database import Database
from teahouse.platform.telemetry import metrics
from teahouse.settlement.admin.servicers import LedgerAdminServicer, StudioServicer
from teahouse.settlement.announcements.announcements import AnnouncementAdminServicer
from teahouse.settlement.calls import answer_calls
from teahouse.settlement.history.clean_up import delete_then_rest
from teahouse.settlement.history.servicers import HistoryAdminServicer, HistoryServicer
from teahouse.settlement.ledger.audit import gold_by_kind
from teahouse.settlement.ranking.ranker import rank_then_rest
from teahouse.settlement.ranking.servicer import RankingServicer
from teahouse.settlement.recovery.applier import LedgerApplier
from teahouse.settlement.recovery.reconciler import HoldReconciler, HoldRecoveryServicer
from teahouse.settlement.recovery.trimming import rest_then_trim
from teahouse.settlement.rounds.settler import Settler
from teahouse.settlement.rounds.sweep import sweep_then_rest
from teahouse.settlement.store.actions import ActionLogServicer
from teahouse.settlement.wallets.servicer import WalletServicer
from teahouse.v1 import (
    action_log_pb2,
    announcements_pb2,
    history_admin_pb2,
    history_pb2,
    ledger_admin_pb2,
    ranking_pb2,
    recovery_pb2,
    studio_pb2,
    wallet_pb2,
)

NAME = "settlement"
MIGRATIONS = Path(__file__).with_name("migrations")


def _prepare(settings: Settings) -> Callable[[Process], Awaitable[None]]:
    database = JournaledDatabase(settings, NAME)
    return lambda process: _start(process, database)


async def _start(process: Process, database: JournaledDatabase) -> None:
    await process.use_database(database, MIGRATIONS)
    wakeups = Wakeups(process.bus, subjects.WALLET_CHANGED)
    await wakeups.start()
    settler = Settler(database, wakeups, process.settings)
    await _start_recovery(process, database, wakeups, settler)
    await answer_calls(process, database, wakeups)
    await consume_batches(process.bus, process.tasks, subjects.NOTICE_STREAM, NAME, settler.take)
    _serve_clients(process, database, wakeups)
    _start_jobs(process, database)


async def _start_recovery(
    process: Process, database: JournaledDatabase, wakeups: Wakeups, settler: Settler
) -> None:
    """Returns once the ledger has caught up."""
    bus, tasks, settings = process.bus, process.tasks, process.settings
    catch_up = CatchUp(bus, tasks, database, LedgerApplier(database, settings, settler))
    reconciler = HoldReconciler(bus, database, catch_up, wakeups)
    settler.doubt, catch_up.on_checked = reconciler.doubt, process.epoch.announce
    await catch_up.start()
    await reconciler.start(tasks, settings.patrol_seconds)
    await bus.answer(subjects.CHECK_TABLE, CheckTableRequest, reconciler.answer)
    recovery = recovery_pb2.DESCRIPTOR.services_by_name["HoldRecoveryService"]
    process.server.add(recovery, HoldRecoveryServicer(process.verifier, reconciler))


def _serve_clients(process: Process, database: Database, wakeups: Wakeups) -> None:
    for contract, servicer in (
        (wallet_pb2, WalletServicer(process, database, wakeups)),
        (ranking_pb2, RankingServicer(process, database)),
        (history_pb2, HistoryServicer(process, database)),
        (history_admin_pb2, HistoryAdminServicer(process, database)),
        (ledger_admin_pb2, LedgerAdminServicer(process, database, wakeups)),
        (studio_pb2, StudioServicer(process, database, wakeups)),
        (announcements_pb2, AnnouncementAdminServicer(process, database, wakeups)),
        (action_log_pb2, ActionLogServicer(process, database)),
    ):
        [service] = contract.DESCRIPTOR.services_by_name.values()
        process.server.add(service, servicer)


def _start_jobs(process: Process, database: Database) -> None:
    async def measure_gold() -> None:
        for kind, gold in (await database.transact_at_length(gold_by_kind)).items():
            metrics.GOLD.labels(kind).set(gold)

    process.sample(measure_gold)
    process.tasks.repeat(lambda: rank_then_rest(database))
    process.tasks.repeat(lambda: sweep_then_rest(database))
    process.tasks.repeat(lambda: rest_then_trim(process.bus, database, process.settings))
    process.tasks.repeat(lambda: delete_then_rest(database, process.settings.round_keep_days))


SERVICE = _prepare
