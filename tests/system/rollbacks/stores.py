"""Copies of a hall's stores, to put back later."""

import asyncio
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing

from tests.support.postgres import programs

SERVICES = "settlement", "matchmaking"


class Copy:
    def __init__(self, hall):
        self._hall = hall
        self._folder = hall.folder / "copy"
        self._url = hall.settings["database_url"]

    async def take(self):
        hall = self._hall
        hall.nats.process.send_signal(signal.SIGSTOP)
        try:
            shutil.copytree(hall.folder / "nats/jetstream", self._folder / "jetstream")
        finally:
            hall.nats.process.send_signal(signal.SIGCONT)
        if self._url.startswith("sqlite"):
            for name in SERVICES:
                await asyncio.to_thread(_copy_sqlite, hall.folder, self._folder, name)
        else:
            await self._run("pg_dump", "--format=custom", "--file=dump", self._url)
        return self

    def put_back_nats(self):
        hall = self._hall
        hall.kill_nats()
        shutil.rmtree(hall.folder / "nats/jetstream")
        shutil.copytree(self._folder / "jetstream", hall.folder / "nats/jetstream")
        hall.start_nats()

    async def put_back_sql(self, names=SERVICES):
        """On PostgreSQL it cuts every connection, as a failover does, and puts back both."""
        if self._url.startswith("sqlite"):
            for name in names:
                await asyncio.to_thread(_copy_sqlite, self._folder, self._hall.folder, name)
            return
        server, _, name = self._url.rpartition("/")
        await self._run("createdb", f"--maintenance-db={server}/postgres", f"{name}_old")
        await self._run("pg_restore", f"--dbname={self._url}_old", "dump")
        drop, rename = (
            f"DROP DATABASE {name} (FORCE)",
            f"ALTER DATABASE {name}_old RENAME TO {name}",
        )
        await self._run("psql", "--no-psqlrc", "-c", drop, "-c", rename, f"{server}/postgres")

    async def _run(self, program, *arguments):
        command = [programs() / program, *arguments]
        await asyncio.to_thread(
            subprocess.run, command, cwd=self._folder, check=True, capture_output=True
        )


def _copy_sqlite(source, target, name):
    with (
        closing(sqlite3.connect(source / f"{name}.db", 30)) as reader,
        closing(sqlite3.connect(target / f"{name}.db", 30)) as writer,
    ):
        reader.backup(writer)


async def stop_all(hall):
    for name in "matchmaking", "settlement", "climbing":
        await hall.stop(name)
