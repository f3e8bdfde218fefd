"""This replica's copy of the current announcements, so that no stream reads them itself."""

from collections.abc import Callable

from teahouse.platform.base.clock import now_ms
from teahouse.platform.base.tasks import wait_at_most
from teahouse.platform.nats.wakeups import Wakeups
from teahouse.platform.sql.database import Database
from teahouse.settlement.announcements import announcements
from teahouse.v1.announcements_pb2 import Announcement


class AnnouncementCache:
    """Holds the current announcements, and calls `on_news` when there is a new one."""

    def __init__(self, database: Database, wakeups: Wakeups, on_news: Callable[[], None]) -> None:
        self._database = database
        self._wakeups = wakeups
        self._on_news = on_news
        self._copy: list[Announcement] = []

    def current(self) -> list[Announcement]:
        return [each for each in self._copy if each.expire_time.ToMilliseconds() > now_ms()]

    async def follow(self, interval_seconds: float) -> None:
        with self._wakeups.watching(announcements.EVERYBODY) as woken:
            while True:
                before = self._copy
                self._copy = await self._database.transact(announcements.current)
                if any(each not in before for each in self._copy):
                    self._on_news()
                await wait_at_most(woken, interval_seconds)
