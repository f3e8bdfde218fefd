"""Clears away abandoned private tables, and earlier days' counts of who sat with whom."""

import asyncio

from teahouse.matchmaking import companions, private_tables
from teahouse.platform.clock import now_ms
from teahouse.platform.database import Database
from teahouse.platform.nudges import Nudges

_LONGEST_PAUSE_SECONDS = 30


class Sweeper:
    def __init__(self, database: Database, nudges: Nudges, private_table_seconds: float) -> None:
        self._database = database
        self._nudges = nudges
        self._keep_seconds = private_table_seconds
        self._started_ms = now_ms()

    async def sweep(self) -> None:
        await asyncio.sleep(min(_LONGEST_PAUSE_SECONDS, self._keep_seconds / 4))
        before_ms = now_ms() - round(self._keep_seconds * 1000)
        if before_ms > self._started_ms:  # nobody could follow a table while this was down
            await self._nudges.send(await self._database.transact(private_tables.expire, before_ms))
        while await self._database.transact(companions.forget_some):
            await asyncio.sleep(0.05)  # leaves the database to others
