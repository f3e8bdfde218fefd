"""Clears away abandoned private tables, and earlier days' counts of who sat with whom."""

import asyncio

from teahouse.matchmaking import companions, private_tables
from teahouse.platform.database import Database
from teahouse.platform.nudges import Nudges

_LONGEST_PAUSE_SECONDS = 30


class Sweeper:
    def __init__(self, database: Database, nudges: Nudges, private_table_seconds: float) -> None:
        self._database = database
        self._nudges = nudges
        self._keep_seconds = private_table_seconds
        self._unrenewed = private_tables.unrenewed(private_table_seconds)

    async def sweep(self) -> None:
        await asyncio.sleep(min(_LONGEST_PAUSE_SECONDS, self._keep_seconds / 4))
        abandoned = await self._database.transact(self._unrenewed.look)
        await self._nudges.send(await self._database.transact(private_tables.expire, abandoned))
        while await self._database.transact(companions.forget_some):
            await asyncio.sleep(0.05)  # leaves the database to others
