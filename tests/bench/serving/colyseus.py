"""The peer: a toy card room on Colyseus, which keeps its tables only in memory."""

import asyncio
import json
import shutil
import subprocess
import time
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path

from teahouse.cli.local.children import child
from tests.bench.serving.stages import SETTLING_DOWN_SECONDS, Tally
from tests.bench.serving.usage import cpu_seconds, resident_bytes
from tests.support.ports import free_port

NAME = "Colyseus"
_FOLDER = Path(__file__).parents[1] / "colyseus"
_NODE = shutil.which("node")
_PATCH_AT_ONCE = "0"


class Colyseus(AsyncExitStack):
    """It is driven and measured as a `Stage` is."""

    async def start(self):
        port, pipes = str(free_port()), {"cwd": _FOLDER, "stdout": subprocess.PIPE}
        self._server = self.enter_context(
            child([_NODE, "server.js", port, _PATCH_AT_ONCE], **pipes)
        )
        assert await asyncio.to_thread(self._server.stdout.readline) == b"ready\n"
        self._players = self.enter_context(
            child([_NODE, "driver.js", port], stdin=subprocess.PIPE, **pipes)
        )

    async def grow_to(self, tables):
        await self._tell(f"grow {tables}")

    async def measure(self, moves_per_second, seconds):
        await self._tell(f"rate {moves_per_second}")
        await asyncio.sleep(SETTLING_DOWN_SECONDS)
        await self._tell(f"rate {moves_per_second}")
        started, before = time.monotonic(), cpu_seconds(self._server.pid)
        await asyncio.sleep(seconds)
        counted = await self._tell("rate 0")
        return Tally(
            seconds=time.monotonic() - started,
            moves=counted["moves"],
            cpu_seconds=Counter({NAME: cpu_seconds(self._server.pid) - before}),
            latencies_seconds=[ms / 1000 for ms in counted["latencies"]],
        )

    def resident_bytes(self):
        return {NAME: resident_bytes(self._server.pid)}

    async def _tell(self, command):
        self._players.stdin.write(f"{command}\n".encode())
        self._players.stdin.flush()
        return json.loads(await asyncio.to_thread(self._players.stdout.readline))
