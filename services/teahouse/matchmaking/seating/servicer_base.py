"""What the servicers that seat players have in common."""

from teahouse.matchmaking.seating.rooms import Rooms
from teahouse.platform.auth.tokens import Verifier
from teahouse.platform.base.addresses import Addresses
from teahouse.platform.nats.bus import Bus
from teahouse.platform.nats.wakeups import Wakeups
from teahouse.platform.sql.database import Database


class SeatingServicer:
    """The base of the lobby's and the private tables' servicers."""

    def __init__(
        self,
        verifier: Verifier,
        addresses: Addresses,
        bus: Bus,
        database: Database,
        rooms: Rooms,
        wakeups: Wakeups,
    ) -> None:
        self._addresses = addresses
        self._bus = bus
        self._caller = verifier.caller
        self._database = database
        self._rooms = rooms
        self._wakeups = wakeups
