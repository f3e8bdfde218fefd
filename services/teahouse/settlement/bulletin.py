"""This replica's copy of the current announcements, so that no stream reads them itself."""

from collections.abc import Callable

from teahouse.platform.clock import now_ms
from teahouse.platform.database import Database
from teahouse.platform.nudges import Nudges
from teahouse.platform.tasks import wait_at_most
from teahouse.settlement import announcements
from teahouse.v1.announcements_pb2 import Announcement


class Bulletin:
    def __init__(self, database: Database, nudges: Nudges, on_news: Callable[[], None]) -> None:
        self._database = database
        self._nudges = nudges
        self._on_news = on_news
        self._copy: list[Announcement] = []

    def current(self) -> list[Announcement]:
        return [each for each in self._copy if each.expire_time.ToMilliseconds() > now_ms()]

    async def follow(self, interval_seconds: float) -> None:
        with self._nudges.watching(announcements.EVERYBODY) as nudged:
            while True:
                before = self._copy
                self._copy = await self._database.transact(announcements.current)
                if any(each not in before for each in self._copy):
                    self._on_news()
                await wait_at_most(nudged, interval_seconds)
