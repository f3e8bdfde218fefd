"""A new database for each test, copied from one that has been migrated once."""

import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from teahouse.matchmaking import service as matchmaking
from teahouse.platform.sql.database import Database
from teahouse.platform.sql.settings import DatabaseSettings
from teahouse.settlement import service as settlement


class SqliteTemplate:
    def __init__(self, folder):
        self._folder = folder
        _migrate(sqlite_url(folder))

    @contextmanager
    def copy(self, folder):
        for path in self._folder.iterdir():
            shutil.copy(path, folder)
        yield sqlite_url(folder)


class PostgresTemplate:
    def __init__(self, server):
        self._server = server
        self._url = server.new_database()
        _migrate(self._url)

    @contextmanager
    def copy(self, _):
        url = self._server.new_database(_name_in(self._url))
        yield url
        # Its 300 files are quick to delete now, and slow once they have reached the disk.
        self._server.run(f"DROP DATABASE {_name_in(url)} WITH (FORCE)")


def sqlite_url(folder):
    return f"sqlite:///{folder}/{{service}}.db"


def _name_in(url):
    return url.rpartition("/")[2]


def _migrate(url):
    async def migrate():
        for service in matchmaking, settlement:
            database = Database(DatabaseSettings(database_url=url), service.NAME)
            await database.migrate(service.MIGRATIONS)
            await database.close()

    # On a thread, since the tests' own event loop may be running.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, migrate()).result()
