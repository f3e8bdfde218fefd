"""NATS's clock, the one that all replicas share."""

from nats.js.errors import APIError

from teahouse.platform.base.clock import now_ms
from teahouse.platform.base.errors import Unavailable
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus, reaching_nats
from teahouse.platform.nats.stream_reads import last_message

_SUBJECT = subjects.bookmark("clock")


async def shared_time_ms(bus: Bus) -> int:
    """For what a replica with a wrong clock must not date. It costs a stored message."""
    with reaching_nats("read NATS's clock"):
        try:
            stored = await bus.jetstream.publish(_SUBJECT)
        except APIError:  # NATS is full, and may stay so until the services can start.
            return now_ms()
    message = await last_message(bus, subjects.BOOKMARK_STREAM, _SUBJECT)
    if message is None or message.time is None or (message.seq or 0) < stored.seq:
        raise Unavailable("NATS's clock can't be read yet")
    return round(message.time.timestamp() * 1000)
