"""One address for a service's replicas."""

import asyncio
from itertools import count

from tests.chaos.relay import Relay

_PROBE_SECONDS = 0.5


class Gateway(Relay):
    """Takes ready replicas in turn, so that unlike a real gateway it splits a table's seats."""

    def __init__(self, replicas):
        super().__init__(self._next_ports)
        self._replicas = replicas
        self._turns = count()

    async def watch(self):
        await asyncio.gather(*map(self._watch_one, self._replicas))

    def _next_ports(self):
        first = next(self._turns) % len(self._replicas)
        in_turn = self._replicas[first:] + self._replicas[:first]
        return [r.port for r in sorted(in_turn, key=lambda r: not r.ready) if r.port]

    async def _watch_one(self, replica):
        while True:
            await asyncio.sleep(_PROBE_SECONDS)
            answer = await replica.probe()
            # A gRPC gateway would send these clients' next streams elsewhere. A replica that
            # does not answer at all is left for its clients to notice.
            if answer is False and any(other.ready for other in self._replicas):
                for connection in [c for c in self.connections if c.port == replica.port]:
                    connection.cut()
