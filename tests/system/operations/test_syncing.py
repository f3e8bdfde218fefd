"""What is acknowledged is on the disk. No test cuts power, so each asks the store itself."""

import json

import pytest
from sqlalchemy import text
from structlog.testing import capture_logs

from teahouse.platform.base.settings import Settings
from teahouse.platform.nats.storage_watch import StorageWatch
from teahouse.platform.sql.database import Database
from teahouse.platform.sql.settings import DatabaseSettings
from tests.support.ports import free_port
from tests.support.web import get


async def test_the_nats_server_of_up_syncs_every_append(new_hall):
    monitor = f"127.0.0.1:{free_port()}"
    new_hall(nats_config={"http": monitor})
    assert json.loads(get(f"http://{monitor}/jsz"))["config"]["sync_always"]


@pytest.mark.parametrize(("interval", "warnings"), [("always", 0), ("2m", 1)])
async def test_a_service_says_so_if_its_nats_does_not(new_hall, interval, warnings):
    hall = new_hall(nats_config={"jetstream": {"store_dir": ".", "sync_interval": interval}})
    with capture_logs() as logs:
        await StorageWatch(await hall.bus(), Settings(**hall.settings)).warn_unless_syncing()
    assert len([line for line in logs if "power cut" in line["event"]]) == warnings


async def test_sqlite_syncs_every_commit_past_the_drives_cache(tmp_path):
    database = Database(DatabaseSettings(database_url=f"sqlite:///{tmp_path}/x.db"), "x")
    pragmas = text("SELECT * FROM pragma_synchronous, pragma_fullfsync")
    assert await database.transact(lambda sql: sql.execute(pragmas).one()) == (2, 1)
    await database.close()
