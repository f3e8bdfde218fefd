"""The matchmaking service."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from teahouse.internal.v1.checks_pb2 import SeatsRequest
from teahouse.matchmaking import outbox, seat_repair
from teahouse.matchmaking.account_journal import login_cipher
from teahouse.matchmaking.accounts_service import prepare_accounts
from teahouse.matchmaking.courier import Courier
from teahouse.matchmaking.follower import LobbyFollower
from teahouse.matchmaking.hall_admin_servicer import HallAdminServicer
from teahouse.matchmaking.lobby_servicer import LobbyServicer
from teahouse.matchmaking.matcher import Matcher
from teahouse.matchmaking.notices import take_notices
from teahouse.matchmaking.private_table_servicer import PrivateTableServicer
from teahouse.matchmaking.recovery import SeatReconciler, SeatRecoveryServicer
from teahouse.matchmaking.rooms import Rooms
from teahouse.matchmaking.sweeper import Sweeper
from teahouse.platform import subjects
from teahouse.platform.catch_up import CatchUp
from teahouse.platform.consumer import consume_batches
from teahouse.platform.database import Database
from teahouse.platform.journaled_database import JournaledDatabase
from teahouse.platform.nudges import Nudges
from teahouse.platform.process import Process
from teahouse.platform.settings import Settings
from teahouse.platform.tasks import patiently
from teahouse.v1 import hall_admin_pb2, lobby_pb2, private_tables_pb2, recovery_pb2

NAME = "matchmaking"
MIGRATIONS = Path(__file__).with_name("migrations")


def _prepare(settings: Settings) -> Callable[[Process], Awaitable[None]]:
    database = JournaledDatabase(settings, NAME)
    start_accounts = prepare_accounts(settings, database)

    async def start(process: Process) -> None:
        await process.use_database(database, MIGRATIONS)
        nudges = Nudges(process.bus, subjects.PLACE_CHANGED)
        await nudges.start()
        reconciler = await _start_recovery(process, database, nudges)
        process.tasks.repeat(lambda: outbox.send_some(process.bus, database))
        await start_accounts(process)
        await _start_lobby(process, database, nudges, reconciler)

    return start


async def _start_recovery(
    process: Process, database: JournaledDatabase, nudges: Nudges
) -> SeatReconciler:
    """Returns once the database has caught up."""
    bus, tasks, settings = process.bus, process.tasks, process.settings
    cipher = await patiently(lambda: database.transact_in_doubt(login_cipher))
    catch_up = CatchUp(bus, tasks, database, LobbyFollower(database, nudges, cipher))
    reconciler = SeatReconciler(bus, database, catch_up, nudges)
    await catch_up.start()
    await reconciler.start(tasks, settings.patrol_seconds)
    await bus.answer(
        subjects.SEATS, SeatsRequest, lambda asked: database.transact(seat_repair.answer, asked)
    )
    process.server.add(
        recovery_pb2.DESCRIPTOR.services_by_name["SeatRecoveryService"],
        SeatRecoveryServicer(process.verifier, reconciler),
    )
    return reconciler


async def _start_lobby(
    process: Process, database: Database, nudges: Nudges, reconciler: SeatReconciler
) -> None:
    bus = process.bus
    rooms = Rooms(bus, process.rooms_bucket)
    matcher = Matcher(process, database, rooms, nudges)

    async def match() -> None:
        await reconciler.wait_while_mending()
        await matcher.make_pass()

    await rooms.start(process.tasks)
    process.tasks.repeat(match)
    process.tasks.repeat(Courier(bus, database, reconciler.doubt).deliver_all)
    process.tasks.repeat(Sweeper(database, nudges, process.settings.private_table_seconds).sweep)
    take = partial(take_notices, database, nudges)
    await consume_batches(bus, process.tasks, subjects.NOTICE_STREAM, NAME, take)
    process.server.add(
        lobby_pb2.DESCRIPTOR.services_by_name["LobbyService"],
        LobbyServicer(process, database, rooms, nudges),
    )
    process.server.add(
        private_tables_pb2.DESCRIPTOR.services_by_name["PrivateTableService"],
        PrivateTableServicer(process, database, rooms, nudges),
    )
    process.server.add(
        hall_admin_pb2.DESCRIPTOR.services_by_name["HallAdminService"],
        HallAdminServicer(process, database, rooms, reconciler),
    )


SERVICE = _prepare
