"""Sends a table's notices: its results, its freed seats and its closing."""

from teahouse.internal.v1.notices_pb2 import Notice
from teahouse.platform import subjects
from teahouse.platform.bus import Bus, reaching_nats
from teahouse.platform.tracing import span, trace_headers
from teahouse.table.archive import archive
from teahouse.table.state import TableState


def notices_to_send(state: TableState) -> list[Notice]:
    """A result gets its archive only here, so that following a table does not pay for it."""
    notices = [Notice.FromString(notice.SerializeToString()) for notice in state.seating.outbox]
    for notice in notices:
        if notice.HasField("round_ended"):
            # No round is dealt until the last one's notice has gone.
            assert state.round and state.round.id == notice.round_ended.round_id
            notice.round_ended.archive = archive(state.round).SerializeToString()
    return notices


async def send_notices(bus: Bus, notices: list[Notice]) -> None:
    for notice in notices:
        with span("send a notice", table=notice.table_id), reaching_nats("send a notice"):
            headers = {"Nats-Msg-Id": f"{notice.table_id}-{notice.number}", **trace_headers()}
            data = notice.SerializeToString()
            await bus.jetstream.publish(subjects.NOTICES, data, headers=headers)
