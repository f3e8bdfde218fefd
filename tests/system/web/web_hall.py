"""A hall with web ports, and bare connections to them."""

from contextlib import asynccontextmanager

from teahouse.platform.base.addresses import Addresses
from teahouse.platform.base.settings import Address, Settings
from teahouse.platform.web.server import WebServer
from teahouse.v1.climbing_pb2 import ClimbingServicePlayRequest, ClimbingServicePlayResponse
from teahouse.v1.table_pb2 import Join, TableAction
from teahouse.v1.wallet_pb2 import WatchWalletResponse
from tests.support.halls import Hall
from tests.support.web_wire import Connection, frame, start, upgrade

WATCH, PLAY = "WalletService/WatchWallet", "ClimbingService/Play"
# Each player has a table of its own there, which waits an hour for it to be ready.
ROOMS = """
    [[room]]
    id = "alone"
    game = "doudizhu"
    rate = 10
    min_stack = 100
    max_stack = 1000
    max_people = 1
    bots_fill_to = 3
    seconds = { gather = 0, bot_wait = 0, ready = 3600, too_few = 3600, abandoned = 3600 }
"""


def join(table_id):
    return ClimbingServicePlayRequest(table=TableAction(join=Join(table_id=table_id)))


@asynccontextmanager
async def bare_server(dispatcher):
    """The web port alone, which unlike gRPC can run on a second event loop. Gives its URL."""
    server = WebServer(dispatcher, Addresses(None, "127.0.0.1"), Settings())
    yield await server.start(Address("127.0.0.1", 0))
    await server.stop(0)


class WebHall(Hall):
    def __init__(self, folder, **settings):
        super().__init__(folder, transport="web", **settings)
        self._connections = []

    async def __aexit__(self, *error):
        self.close_connections()
        return await super().__aexit__(*error)

    def close_connections(self):
        while self._connections:
            self._connections.pop().close()

    async def guest(self, *arguments, **options):
        """It also has `token`."""
        guest = await super().guest(*arguments, **options)
        guest.token = dict(await guest._session.metadata())["authorization"].split()[1]
        return guest

    async def seated(self):
        """A guest at a table that waits for its players. It also has `table_id`."""
        guest = await self.guest()
        guest.table_id = (await guest.find_seat("alone")).table_id
        return guest

    async def connect(self, name, **options):
        self._connections.append(connection := await Connection().open(self.urls[name], **options))
        return connection

    async def ask(self, name, request):
        return await (await self.connect(name)).ask(request)

    async def socket(self, name, path, *frames, headers=None, **options):
        connection = await self.connect(name, **options)
        assert (await connection.ask(upgrade(path, headers))).status == 101
        connection.send(*frames)
        return connection

    async def watching(self, token, name="settlement", **options):
        socket = await self.socket(name, WATCH, start(token), frame(), **options)
        assert (await socket.message(WatchWalletResponse)).HasField("wallet")
        return socket

    async def playing(self, guest, name="climbing", **options):
        frames = start(guest.token), frame(join(guest.table_id))
        socket = await self.socket(name, f"{PLAY}?table={guest.table_id}", *frames, **options)
        socket.first = await socket.message(ClimbingServicePlayResponse)
        return socket
