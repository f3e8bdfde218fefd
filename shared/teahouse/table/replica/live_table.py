"""A table while it is loaded on this replica."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

import nats.errors
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from teahouse.internal.v1.calls_pb2 import Said
from teahouse.internal.v1.log_pb2 import Entry
from teahouse.platform.base.clock import steady_ms
from teahouse.platform.base.errors import Unavailable
from teahouse.platform.base.gc_tuning import weakly
from teahouse.platform.base.tasks import Tasks
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus, reaching_nats
from teahouse.platform.recovery.epoch import Epoch
from teahouse.rules.game import Family
from teahouse.rules.round import Told
from teahouse.table.clock.table_clock import TableClock
from teahouse.table.model.request_ids import ChatRequests
from teahouse.table.replica.broadcast import Broadcast
from teahouse.table.replica.chat import Chat
from teahouse.table.replica.follower import TableFollower
from teahouse.table.replica.holds import Holds
from teahouse.table.replica.pause import Pause
from teahouse.table.replica.presence import Presence
from teahouse.table.replica.scheduler import Scheduler
from teahouse.table.replica.table_log import TableLog

_KEPT_FOR_A_RETRY_SECONDS = 10


class LiveTable:
    """It stays while anybody uses it, while it runs the table's clock, or while a job is late."""

    def __init__(
        self,
        bus: Bus,
        tasks: Tasks,
        epoch: Epoch,
        family: Family,
        table_id: str,
        replica_id: str,
        clock: TableClock,
        forget: Callable[[], object],
    ) -> None:
        self.users = 0
        log, review = TableLog(bus, family.name, table_id), weakly(self.review)
        self.follower = TableFollower(log, family, replica_id, weakly(self._stored), clock)
        self.pause = self.follower.pause = Pause(bus, epoch, self.follower)
        self.broadcast = Broadcast(tasks, self.follower)
        self.presence = Presence(bus, family.name, table_id, self.broadcast)
        self.chat = Chat(bus, family.name, table_id, self.follower, self.broadcast)
        self.chat_requests = ChatRequests()
        self.scheduler = Scheduler(bus, tasks, self.follower, self.broadcast, self.presence, review)
        self._holds = Holds(bus, tasks, self.follower, review)
        self._log = log
        self._bus = bus
        self._tasks = tasks
        self._subject = subjects.table_live(family.name, table_id, "*")
        self._subscription: Subscription | None = None
        self._loading: asyncio.Future[Exception | None] | None = None
        self._forget = forget
        self._unloaded = False

    async def load(self) -> None:
        """The work outlives a caller that gives up, so that its next try need not start again."""
        if self._loading:  # which may have read the log before this call
            await self._wait_for(self._loading)
        if not self._loading:
            self._loading = asyncio.Future()
            self.users += 1
            self._tasks.spawn(self._see_load_through(self._loading))
        await self._wait_for(self._loading)

    async def _wait_for(self, loading: asyncio.Future[Exception | None]) -> None:
        if failure := await asyncio.shield(loading):
            raise failure

    async def _see_load_through(self, loading: asyncio.Future[Exception | None]) -> None:
        failure: Exception | None = Unavailable("this replica is stopping")
        try:
            await self._load()
            failure = None
        except Exception as error:
            failure = error
        finally:
            self._loading = None
            loading.set_result(failure)
        if self.users == 1 and self.follower.sequence:  # every caller has given up
            await asyncio.sleep(_KEPT_FOR_A_RETRY_SECONDS)
        self.users -= 1
        self.review()

    async def _load(self) -> None:
        """Subscribes before it reads, so that no entry falls between the two."""
        async with self.follower.lock:
            if self._subscription is None:
                with reaching_nats("follow a table"):
                    client = self._bus.client
                    self._subscription = await client.subscribe(self._subject, cb=self._hear)
        await self.follower.refresh()

    def review(self) -> None:
        if self._unloaded:
            return
        if self.users or self._has_work():
            self.scheduler.set_timer()
        else:
            self.unload()

    def unload(self) -> None:
        self._unloaded = True
        self.scheduler.stop_timer()
        self._forget()
        self._tasks.spawn(self._unsubscribe())

    def _has_work(self) -> bool:
        due = self.scheduler.job_due_ms
        runs_clock = self.follower.wrote_last or self.follower.clock.kept_only_here
        has_job = due is not None and (runs_clock or due <= steady_ms())
        return has_job or self.scheduler.busy or bool(self._holds.asking)

    def _stored(self, entry: Entry, told: Sequence[Told]) -> None:
        if not self._unloaded:
            self.broadcast.show(entry, told)
            self._holds.ask_for_new(self.follower.state)
            self.review()

    async def _hear(self, message: Msg) -> None:
        if message.subject.endswith(".entry"):
            assert message.headers
            try:
                await self.follower.follow(int(message.headers["Nats-Sequence"]), message.data)
            except Unavailable:
                self.scheduler.suspect_gap()
        elif message.subject == self.chat.subject:
            said = Said.FromString(message.data)
            self.chat_requests.add(said.message.player.id, said.request_id)
            await self.chat.hear(message.data)
        elif message.subject == self._log.disturbed_subject:
            self._log.note_disturbance()
        else:
            await self.presence.hear(message)

    async def _unsubscribe(self) -> None:
        subscription, self._subscription = self._subscription, None
        if subscription:
            with suppress(nats.errors.Error):
                await subscription.unsubscribe()
