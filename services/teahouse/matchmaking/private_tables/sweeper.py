"""Clears away abandoned private tables, and earlier days' counts of who sat with whom."""

import asyncio

from teahouse.matchmaking.private_tables import private_tables
from teahouse.matchmaking.seating import pair_counts
from teahouse.platform.nats.wakeups import Wakeups
from teahouse.platform.sql.database import Database

_MAX_PAUSE_SECONDS = 30


class Sweeper:
    """The background job that deletes the lobby's stale rows."""

    def __init__(self, database: Database, wakeups: Wakeups, private_table_seconds: float) -> None:
        self._database = database
        self._wakeups = wakeups
        self._keep_seconds = private_table_seconds
        self._unrenewed = private_tables.unrenewed(private_table_seconds)

    async def sweep(self) -> None:
        await asyncio.sleep(min(_MAX_PAUSE_SECONDS, self._keep_seconds / 4))
        abandoned = await self._database.transact(self._unrenewed.look)
        await self._wakeups.send(await self._database.transact(private_tables.expire, abandoned))
        while await self._database.transact(pair_counts.forget_some):
            await asyncio.sleep(0.05)  # The pause lets other transactions run.
