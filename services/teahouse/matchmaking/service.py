"""The matchmaking service."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from teahouse.matchmaking import outbox
from teahouse.matchmaking.accounts_service import prepare_accounts
from teahouse.matchmaking.courier import Courier
from teahouse.matchmaking.hall_admin_servicer import HallAdminServicer
from teahouse.matchmaking.lobby_servicer import LobbyServicer
from teahouse.matchmaking.matcher import Matcher
from teahouse.matchmaking.notices import take_notices
from teahouse.matchmaking.private_table_servicer import PrivateTableServicer
from teahouse.matchmaking.recovery import SeatRecoveryServicer
from teahouse.matchmaking.rooms import Rooms
from teahouse.matchmaking.sweeper import Sweeper
from teahouse.platform import subjects
from teahouse.platform.consumer import consume_batches
from teahouse.platform.database import Database
from teahouse.platform.nudges import Nudges
from teahouse.platform.process import Process
from teahouse.platform.settings import Settings
from teahouse.v1 import hall_admin_pb2, lobby_pb2, private_tables_pb2, recovery_pb2

NAME = "matchmaking"
MIGRATIONS = Path(__file__).with_name("migrations")


def _prepare(settings: Settings) -> Callable[[Process], Awaitable[None]]:
    database = Database(settings, NAME)
    start_accounts = prepare_accounts(settings, database)

    async def start(process: Process) -> None:
        await process.use_database(database, MIGRATIONS)
        process.tasks.repeat(lambda: outbox.send_some(process.bus, database))
        await start_accounts(process)
        await _start_lobby(process, database)

    return start


async def _start_lobby(process: Process, database: Database) -> None:
    bus = process.bus
    nudges = Nudges(bus, subjects.PLACE_CHANGED)
    rooms = Rooms(bus, process.rooms_bucket)

    await nudges.start()
    await rooms.start(process.tasks)
    process.tasks.repeat(Matcher(process, database, rooms, nudges).make_pass)
    process.tasks.repeat(Courier(bus, database).deliver_all)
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
        HallAdminServicer(process, database, rooms),
    )
    process.server.add(
        recovery_pb2.DESCRIPTOR.services_by_name["SeatRecoveryService"],
        SeatRecoveryServicer(process, database, nudges),
    )


SERVICE = _prepare
