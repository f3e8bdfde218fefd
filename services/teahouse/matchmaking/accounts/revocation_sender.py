"""Keeps the revocations in the stream that every process reads."""

import asyncio
from contextlib import suppress

from nats.js.errors import NotFoundError

from teahouse.internal.v1.revocations_pb2 import Revocation
from teahouse.matchmaking.accounts import revocations
from teahouse.platform.auth.revoked import RevokedTokens
from teahouse.platform.base.errors import Unavailable
from teahouse.platform.base.tasks import Tasks, patiently
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus, reaching_nats
from teahouse.platform.sql.database import Database

_IDLE_SECONDS = 1


class RevocationSender:
    """Copies revocations from the database to NATS, and deletes them once they have expired."""

    def __init__(self, bus: Bus, revoked: RevokedTokens, database: Database) -> None:
        self._bus = bus
        self._jetstream = bus.jetstream
        self._revoked = revoked
        self._database = database
        self._sent_on: object = None

    async def send_now(self, revocation: Revocation | None) -> None:
        """Sends it at once, so that it is usually in force before the caller has its answer."""
        if revocation is not None:
            with suppress(Unavailable):
                await self._send(revocation)

    async def start(self, tasks: Tasks) -> None:
        """Returns once the stream has every revocation."""
        while await patiently(self._send_some):
            pass
        tasks.repeat(self._keep_stream_whole)

    async def _keep_stream_whole(self) -> None:
        if not await self._send_some():
            await asyncio.sleep(_IDLE_SECONDS)

    async def _send_some(self) -> bool:
        with reaching_nats("find the revocations"):
            created = (await self._jetstream.stream_info(subjects.REVOCATION_STREAM)).created
        # All are sent again at start-up, and whenever NATS may have lost some.
        if (sending_on := (created, self._bus.connection_number)) != self._sent_on:
            await self._database.transact(revocations.mark_all_unsent)
            self._sent_on = sending_on
        unsent, old_ids = await self._database.transact(revocations.due)
        for revocation in unsent:
            await self._send(revocation)
        for old_id in old_ids:
            await self._delete(old_id)
        if unsent or old_ids:
            sent_ids = [each.id for each in unsent]
            await self._database.transact(revocations.mark_done, sent_ids, old_ids)
        return bool(unsent or old_ids)

    async def _send(self, revocation: Revocation) -> None:
        self._revoked.add(revocation)
        with reaching_nats("send a revocation"):
            subject = subjects.revocation(revocation.id)
            await self._jetstream.publish(subject, revocation.SerializeToString())

    async def _delete(self, revocation_id: str) -> None:
        name = subjects.REVOCATION_STREAM
        with reaching_nats("forget a revocation"), suppress(NotFoundError):
            stored = await self._jetstream.get_msg(name, subject=subjects.revocation(revocation_id))
            await self._jetstream.delete_msg(name, stored.seq or 0)
