"""A climbing table's Play stream, with no SDK in between."""

from teahouse.platform.auth.tokens import PLAYER
from teahouse.v1.climbing_pb2 import ClimbingServicePlayRequest
from teahouse.v1.climbing_pb2_grpc import ClimbingServiceStub
from teahouse.v1.table_pb2 import Join, TableAction


class RawStream:
    async def open(
        self, hall, player_id, table_id, replica="climbing", metadata=(), spectate=False
    ):
        channel = await hall.channel_to(replica)
        token = ("authorization", f"Bearer {hall.signer.sign(player_id, PLAYER, 60)}")
        self.call = ClimbingServiceStub(channel).Play(metadata=(token, *metadata))
        hall.callback(self.call.cancel)
        await self.call.write(
            ClimbingServicePlayRequest(
                table=TableAction(join=Join(table_id=table_id, spectate=spectate))
            )
        )
        self.first = await self.call.read()
        self.updates = [self.first.update]
        return self

    async def read_until(self, part):
        while True:
            response = await self.call.read()
            if response.HasField("update"):
                self.updates.append(response.update)
            if response.HasField(part):
                return getattr(response, part)

    async def ask(self, request_id="r", **fields):
        """Gives the refusal's reason, or 0."""
        await self.call.write(ClimbingServicePlayRequest(request_id=request_id, **fields))
        reply = await self.read_until("reply")
        assert reply.request_id == request_id
        return reply.refusal.reason
