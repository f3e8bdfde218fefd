"""Adds history to the settlement service."""

import asyncio

from teahouse.platform.clock import DAY_MS, now_ms
from teahouse.platform.database import Database
from teahouse.platform.process import Process
from teahouse.settlement.history.clean_up import delete_some
from teahouse.settlement.history.servicers import HistoryAdminServicer, HistoryServicer
from teahouse.v1 import history_admin_pb2, history_pb2

_BETWEEN_BATCHES_SECONDS = 0.05
_BETWEEN_CLEAN_UPS_SECONDS = 600


def start_history(process: Process, database: Database) -> None:
    async def clean_up() -> None:
        ended_before_ms = now_ms() - process.settings.round_keep_days * DAY_MS
        deleted = await database.transact(delete_some, ended_before_ms)
        await asyncio.sleep(_BETWEEN_BATCHES_SECONDS if deleted else _BETWEEN_CLEAN_UPS_SECONDS)

    process.tasks.repeat(clean_up)
    process.server.add(
        history_pb2.DESCRIPTOR.services_by_name["HistoryService"],
        HistoryServicer(process, database),
    )
    process.server.add(
        history_admin_pb2.DESCRIPTOR.services_by_name["HistoryAdminService"],
        HistoryAdminServicer(process, database),
    )
