"""Makes a service of a family of games."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from google.protobuf.descriptor import ServiceDescriptor

from teahouse.internal.v1.calls_pb2 import PrivateTermsRequest, SeatRequest, TableCommand
from teahouse.internal.v1.checks_pb2 import TableReportRequest
from teahouse.internal.v1.replays_pb2 import ReplayRequest
from teahouse.internal.v1.rooms_pb2 import RoomAnnouncement
from teahouse.platform import streams, subjects
from teahouse.platform.bus import reaching_nats
from teahouse.platform.consumer import consume
from teahouse.platform.process import Process, Service
from teahouse.platform.settings import Settings
from teahouse.platform.tasks import patiently
from teahouse.rules.game import Family
from teahouse.table.host import Host
from teahouse.table.patrol import Patrol
from teahouse.table.play import PlayServicer
from teahouse.table.private_terms import PrivateRooms
from teahouse.table.replays import Replays
from teahouse.table.room_files import room_file
from teahouse.table.rooms import load_rooms


def game_service(
    family: Family,
    contract: ServiceDescriptor,
    shipped_rooms: Path,
    servicer_type: type[PlayServicer] = PlayServicer,
) -> Service:
    def prepare(settings: Settings) -> Callable[[Process], Awaitable[None]]:
        path = room_file(settings.rooms_dir, family.name, shipped_rooms)
        rooms = RoomAnnouncement(rooms=load_rooms(path, family, hurry=settings.hurry))
        return lambda process: _start(process, family, contract, rooms, servicer_type)

    return prepare


async def _start(
    process: Process,
    family: Family,
    contract: ServiceDescriptor,
    rooms: RoomAnnouncement,
    servicer_type: type[PlayServicer],
) -> None:
    bus, settings, name = process.bus, process.settings, family.name
    host = Host(bus, process.tasks, process.epoch, family)
    process.server.add(contract, servicer_type(process, host))
    process.sample(host.measure)
    process.health.checks.append(process.epoch.check)
    process.on_stopping.append(host.send_clients_away)
    # Or its heartbeats would keep them here, where they hear nothing of their turns.
    process.health.on_unready.append(host.send_clients_away)

    await patiently(
        lambda: streams.declare_consumer(bus, subjects.PATROL_STREAM, name, subjects.patrol(name))
    )
    patrol = Patrol(bus, host, settings.patrol_seconds)
    await consume(bus, process.tasks, subjects.PATROL_STREAM, name, patrol.visit)
    await bus.answer(subjects.seat(name), SeatRequest, host.seat)
    await bus.answer(subjects.table_command(name), TableCommand, host.command)
    await bus.answer(subjects.table_report(name), TableReportRequest, host.report)
    await bus.answer(subjects.replay(name), ReplayRequest, Replays(family).answer)
    private_rooms = PrivateRooms(family, rooms)
    await bus.answer(subjects.private_terms(name), PrivateTermsRequest, private_rooms.answer)
    await patiently(lambda: _announce(process, name, rooms))


async def _announce(process: Process, family: str, rooms: RoomAnnouncement) -> None:
    with reaching_nats("announce the rooms"):
        await process.rooms_bucket.put(family, rooms.SerializeToString())
    await process.bus.hint(subjects.ROOMS_CHANGED)
