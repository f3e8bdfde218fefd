"""The hall's database: real SQLite, in memory, reached as a server would be."""

import asyncio
import random
import sqlite3
from functools import cache

from sqlalchemy import StaticPool, create_engine, event

from teahouse.matchmaking import service as matchmaking
from teahouse.platform.base.errors import Unavailable
from teahouse.platform.sql import database, sqlite
from teahouse.settlement import service as settlement

_LATENCY_SECONDS = 0.0002, 0.004


@cache
def _engine_and_schema():
    """One for every run, since SQLAlchemy compiles each statement again for a new engine."""
    engine = create_engine("sqlite://", poolclass=StaticPool)
    event.listen(engine, "connect", sqlite._prepare)
    with engine.begin() as sql:
        for service in settlement, matchmaking:
            database._upgrade(sql, service.NAME, service.MIGRATIONS)
    return engine, _copy(engine.raw_connection().driver_connection)


def _copy(connection):
    connection.backup(copy := sqlite3.connect(":memory:"))
    return copy


def prepare():
    """Outside any run, so that the first is like the others."""
    _engine_and_schema()


class SqlServer:
    """Settlement and matchmaking share it, as in production."""

    def __init__(self):
        self.engine, schema = _engine_and_schema()
        self.up = True
        self.starts = 0
        self._driver = self.engine.raw_connection().driver_connection
        self.put_back(schema)

    def copy(self):
        return _copy(self._driver)

    def put_back(self, copy):
        copy.backup(self._driver)

    def rows(self, query):
        cursor = self._driver.cursor()
        cursor.row_factory = sqlite3.Row
        return cursor.execute(query).fetchall()


class SqlClient(sqlite.Sqlite):
    """One replica's connection. It breaks when the server restarts, or when it is cut."""

    def __init__(self, server):
        self.cut = False
        self._server = server
        self._engine = server.engine
        self._starts = server.starts
        asyncio.get_running_loop().machine.sql_client = self

    async def run(self, work, at_length=False):
        if getattr(work, "func", None) is database._upgrade:
            return None
        await self._cross()
        [(result, error)] = self._commit_together([work])
        await self._cross()  # so an answer can be lost after its commit
        if error:
            raise error
        return result

    async def _cross(self):
        await asyncio.sleep(random.uniform(*_LATENCY_SECONDS))
        if self.cut or not self._server.up or self._starts != self._server.starts:
            self.cut, self._starts = False, self._server.starts
            raise Unavailable("the database failed: the connection was lost")

    def ping(self, sql):
        """Memory is never full."""

    async def close(self):
        """The engine is every replica's."""
