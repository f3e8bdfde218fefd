"""AnnouncementAdminService."""

from teahouse.platform.nats.wakeups import Wakeups
from teahouse.platform.rpc.call import Call
from teahouse.platform.sql.database import Database
from teahouse.settlement.announcements import announcements
from teahouse.v1.announcements_pb2 import (
    SendAnnouncementRequest,
    SendAnnouncementResponse,
)


class AnnouncementAdminServicer:
    """Lets an operator send an announcement to every player."""

    def __init__(self, database: Database, wakeups: Wakeups) -> None:
        self._database = database
        self._wakeups = wakeups

    async def SendAnnouncement(
        self, request: SendAnnouncementRequest, call: Call
    ) -> SendAnnouncementResponse:
        operator = call.caller
        announcement = await self._database.transact(announcements.send, operator, request)
        await self._wakeups.send([announcements.EVERYBODY])
        return SendAnnouncementResponse(announcement=announcement)
