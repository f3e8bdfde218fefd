"""Hears each revocation as it is published, and reads the stream for those that it missed."""

import asyncio

import structlog
from google.protobuf.message import DecodeError
from nats.aio.msg import Msg
from nats.js.errors import NotFoundError

from teahouse.internal.v1.revocations_pb2 import Revocation
from teahouse.platform.auth.revoked import RevokedTokens
from teahouse.platform.base.tasks import Tasks, patiently, wait_at_most
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus, reaching_nats

REREAD_SECONDS = 5

log = structlog.get_logger()


class RevocationReader:
    """Keeps this process's `RevokedTokens` in step with the stream of revocations."""

    def __init__(self, bus: Bus, revoked: RevokedTokens) -> None:
        self._bus = bus
        self._revoked = revoked
        self._missed = asyncio.Event()
        self._stream_created: object = None
        self._read_up_to = 0

    async def start(self, tasks: Tasks) -> None:
        """Returns once it knows every revocation so far."""
        self._bus.on_gap.append(self._missed.set)
        await self._bus.client.subscribe(subjects.revocation("*"), cb=self._hear)
        await patiently(self._catch_up)
        tasks.repeat(self._read_again)

    async def _hear(self, message: Msg) -> None:
        self._take(message.data)

    async def _read_again(self) -> None:
        if await wait_at_most(self._missed, REREAD_SECONDS):
            # NATS may have gone back in time, and reused its sequence numbers.
            self._read_up_to = 0
        await self._catch_up()
        self._revoked.forget_old()

    async def _catch_up(self) -> None:
        jetstream, name = self._bus.jetstream, subjects.REVOCATION_STREAM
        with reaching_nats("read the revocations"):
            stream = await jetstream.stream_info(name)
            if stream.created != self._stream_created or stream.state.last_seq < self._read_up_to:
                # The stream has been replaced.
                self._stream_created, self._read_up_to = stream.created, 0
            while self._read_up_to < stream.state.last_seq:
                try:
                    stored = await jetstream.get_msg(
                        name, self._read_up_to + 1, subjects.revocation("*"), next=True
                    )
                except NotFoundError:  # The remaining revocations have expired and been deleted.
                    return
                self._take(stored.data or b"")
                self._read_up_to = stored.seq or stream.state.last_seq

    def _take(self, data: bytes) -> None:
        try:
            self._revoked.add(Revocation.FromString(data))
        except (DecodeError, ValueError) as error:
            log.error("a revocation can't be read", cause=str(error))
