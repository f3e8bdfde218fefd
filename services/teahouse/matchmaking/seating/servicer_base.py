"""What the servicers that seat players have in common."""

from teahouse.matchmaking.seating.rooms import Rooms
from teahouse.platform.nats.bus import Bus
from teahouse.platform.nats.wakeups import Wakeups
from teahouse.platform.sql.database import Database


class SeatingServicer:
    """The base of the lobby's and the private tables' servicers."""

    def __init__(
        self,
        bus: Bus,
        database: Database,
        rooms: Rooms,
        wakeups: Wakeups,
    ) -> None:
        self._bus = bus
        self._database = database
        self._rooms = rooms
        self._wakeups = wakeups
