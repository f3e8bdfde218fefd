"""The puzzle service."""

from pathlib import Path

from teahouse.platform.base.settings import Settings
from teahouse.platform.process import Process, Service, Start
from teahouse.puzzle.games import FAMILY
from teahouse.puzzle.pictures.image_cache import ImageCache
from teahouse.puzzle.servicer import PuzzleServicer
from teahouse.puzzle.settings import PuzzleSettings
from teahouse.table.play.stream_policy import StreamPolicy
from teahouse.table.replica.registry import TableRegistry
from teahouse.table.service import prepare_games
from teahouse.v1 import puzzle_pb2

CONTRACT = puzzle_pb2.DESCRIPTOR.services_by_name["PuzzleService"]
ROOMS = Path(__file__).with_name("rooms.toml")


def _prepare(_: Settings, own: PuzzleSettings) -> Start:
    def new_servicer(
        process: Process, registry: TableRegistry, policy: StreamPolicy
    ) -> PuzzleServicer:
        image_cache = ImageCache(own.pictures_dir)
        process.tasks.spawn(image_cache.survey())
        return PuzzleServicer(registry, policy, image_cache)

    return prepare_games(FAMILY, CONTRACT, ROOMS, own, new_servicer)


SERVICE = Service(PuzzleSettings, _prepare)
