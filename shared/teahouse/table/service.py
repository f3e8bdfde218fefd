"""Makes a service of a family of games."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from google.protobuf.descriptor import ServiceDescriptor

from teahouse.internal.v1.calls_pb2 import PrivateTermsRequest, SeatRequest, TableCommand
from teahouse.internal.v1.checks_pb2 import TableReportRequest
from teahouse.internal.v1.replays_pb2 import ReplayRequest
from teahouse.internal.v1.rooms_pb2 import RoomAnnouncement
from teahouse.platform.base.settings import Settings
from teahouse.platform.base.tasks import patiently
from teahouse.platform.nats import streams, subjects
from teahouse.platform.nats.bus import reaching_nats
from teahouse.platform.nats.consumer import consume
from teahouse.platform.process import Process, Service
from teahouse.rules.game import Family
from teahouse.table.play.servicer import PlayServicer
from teahouse.table.replay.pages import Replays
from teahouse.table.replica.patrol import Patrol
from teahouse.table.replica.registry import TableRegistry
from teahouse.table.rooms.locate import room_file
from teahouse.table.rooms.parse import load_rooms
from teahouse.table.rooms.private_terms import PrivateRooms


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
    registry = TableRegistry(bus, process.tasks, process.epoch, family)
    process.server.add(contract, servicer_type(process, registry))
    process.sample(registry.measure)
    process.health.checks.append(process.epoch.check)
    process.on_stopping.append(registry.send_clients_away)
    # Or its heartbeats would keep them here, where they hear nothing of their turns.
    process.health.on_unready.append(registry.send_clients_away)

    await patiently(
        lambda: streams.declare_consumer(bus, subjects.PATROL_STREAM, name, subjects.patrol(name))
    )
    patrol = Patrol(bus, registry, settings.patrol_seconds)
    await consume(bus, process.tasks, subjects.PATROL_STREAM, name, patrol.visit)
    await bus.answer(subjects.seat(name), SeatRequest, registry.seat)
    await bus.answer(subjects.table_command(name), TableCommand, registry.command)
    await bus.answer(subjects.table_report(name), TableReportRequest, registry.report)
    await bus.answer(subjects.replay(name), ReplayRequest, Replays(family).answer)
    private_rooms = PrivateRooms(family, rooms)
    await bus.answer(subjects.private_terms(name), PrivateTermsRequest, private_rooms.answer)
    await patiently(lambda: _announce(process, name, rooms))


async def _announce(process: Process, family: str, rooms: RoomAnnouncement) -> None:
    with reaching_nats("announce the rooms"):
        await process.rooms_bucket.put(family, rooms.SerializeToString())
    await process.bus.hint(subjects.ROOMS_CHANGED)
