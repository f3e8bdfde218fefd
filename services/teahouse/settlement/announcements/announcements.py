"""The operator's announcements, which every wallet stream carries."""

from typing import Any

from sqlalchemy import Connection, Row, insert, select

from teahouse.platform.base.clock import now_ms, timestamp
from teahouse.platform.base.errors import checked_id, invalid_field
from teahouse.platform.input.operator_action import operator_action
from teahouse.platform.input.user_text import checked_text
from teahouse.rules.parsing.errors import Refusal
from teahouse.settlement.store import actions
from teahouse.settlement.store.schema.players import announcements
from teahouse.v1.announcements_pb2 import (
    Announcement,
    SendAnnouncementRequest,
)
from teahouse.v1.errors_pb2 import Reason

MAX_CHARACTERS = 500
MAX_CURRENT = 20
_USUAL_SECONDS = 600
_MAX_SECONDS = 86_400
# A wakeup for this id, which no player can have, says that the announcements changed.
EVERYBODY = "*"


def send(sql: Connection, operator: str, request: SendAnnouncementRequest) -> Announcement:
    request_id = checked_id("request_id", request.request_id)
    text = checked_text("text", request.text, MAX_CHARACTERS)
    seconds = request.lifetime.seconds if request.HasField("lifetime") else _USUAL_SECONDS
    if not 1 <= seconds <= _MAX_SECONDS:
        raise invalid_field("lifetime", "be from a second to a day")
    action = operator_action(operator, "announce", "", request.reason, text=text, seconds=seconds)
    own = select(announcements).filter_by(id=request_id)
    if sql.execute(own).first() is None:
        sent_ms = now_ms()
        times = {"sent_ms": sent_ms, "expires_ms": sent_ms + 1000 * seconds}
        sql.execute(insert(announcements), {"id": request_id, "text": text, **times})
        actions.log(sql, action)
    sent = sql.execute(own).one()
    if (sent.text, sent.expires_ms - sent.sent_ms) != (text, 1000 * seconds):
        message = f"the id {request_id} has been used for another announcement"
        raise Refusal(Reason.REASON_REQUEST_ID_REUSED, message)
    return _announcement(sent)


def current(sql: Connection) -> list[Announcement]:
    """The announcements that have not expired, oldest first."""
    live = select(announcements).where(announcements.c.expires_ms > now_ms())
    newest = live.order_by(announcements.c.sent_ms.desc(), announcements.c.id).limit(MAX_CURRENT)
    return [_announcement(row) for row in reversed(sql.execute(newest).all())]


def _announcement(row: Row[*tuple[Any, ...]]) -> Announcement:
    return Announcement(
        id=row.id,
        text=row.text,
        send_time=timestamp(row.sent_ms),
        expire_time=timestamp(row.expires_ms),
    )
