"""What the servicers that seat players have in common."""

from teahouse.matchmaking.rooms import Rooms
from teahouse.platform.database import Database
from teahouse.platform.nudges import Nudges
from teahouse.platform.process import Process


class SeatingServicer:
    def __init__(self, process: Process, database: Database, rooms: Rooms, nudges: Nudges) -> None:
        self._process = process
        self._caller = process.verifier.caller
        self._database = database
        self._rooms = rooms
        self._nudges = nudges
