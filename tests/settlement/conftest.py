from types import SimpleNamespace

import pytest

from teahouse.platform.base import clock
from teahouse.platform.base.clock import DAY_MS
from teahouse.platform.sql.database import Database
from teahouse.platform.sql.settings import DatabaseSettings
from teahouse.settlement import service
from tests.settlement.books import Books

MONDAY_NOON_MS = 1_767_614_400_000  # 5 January 2026


@pytest.fixture
async def books(database_url, calendar):
    database = Database(DatabaseSettings(database_url=database_url), service.NAME)
    await database.migrate(service.MIGRATIONS)
    yield Books(database)
    await database.close()


@pytest.fixture
def calendar(monkeypatch):
    """The clock stands still, on a Monday, until a test sets `day`."""
    calendar = SimpleNamespace(day=0)
    time = SimpleNamespace(time_ns=lambda: int(MONDAY_NOON_MS + calendar.day * DAY_MS) * 1_000_000)
    monkeypatch.setattr(clock, "time", time)
    return calendar
