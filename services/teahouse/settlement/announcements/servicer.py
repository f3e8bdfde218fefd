"""AnnouncementAdminService."""

from teahouse.platform.auth.tokens import HALL, Verifier
from teahouse.platform.nats.wakeups import Wakeups
from teahouse.platform.rpc.server import Context
from teahouse.platform.sql.database import Database
from teahouse.settlement.announcements import announcements
from teahouse.v1.announcements_pb2 import (
    SendAnnouncementRequest,
    SendAnnouncementResponse,
)


class AnnouncementAdminServicer:
    """Lets an operator send an announcement to every player."""

    def __init__(self, verifier: Verifier, database: Database, wakeups: Wakeups) -> None:
        self._verifier = verifier
        self._database = database
        self._wakeups = wakeups

    async def SendAnnouncement(
        self, request: SendAnnouncementRequest, context: Context
    ) -> SendAnnouncementResponse:
        operator = self._verifier.caller(context, HALL)
        announcement = await self._database.transact(announcements.send, operator, request)
        await self._wakeups.send([announcements.EVERYBODY])
        return SendAnnouncementResponse(announcement=announcement)
