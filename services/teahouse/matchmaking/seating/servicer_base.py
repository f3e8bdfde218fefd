"""What the servicers that seat players have in common."""

from teahouse.matchmaking.seating.rooms import Rooms
from teahouse.platform.nats.wakeups import Wakeups
from teahouse.platform.process import Process
from teahouse.platform.sql.database import Database


class SeatingServicer:
    def __init__(
        self, process: Process, database: Database, rooms: Rooms, wakeups: Wakeups
    ) -> None:
        self._process = process
        self._caller = process.verifier.caller
        self._database = database
        self._rooms = rooms
        self._wakeups = wakeups
