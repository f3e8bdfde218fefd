"""Lets moves go at a set rate, and counts them."""

import asyncio
import random
import time
from collections import deque

_IDLE_SECONDS = 0.01


class Pace:
    """Moves go at random moments, as independent players' do, the longest wait first."""

    def __init__(self):
        self.moves_per_second = 0
        self.moves = 0
        self.rounds = 0
        self.latencies_seconds = []
        self._waiting = deque()

    def in_turn(self, send):
        self._waiting.append(send)

    async def run(self):
        rng, rate = random.Random(0), None
        while True:
            if rate != self.moves_per_second:  # moves that are overdue at the old rate are dropped
                rate, due = self.moves_per_second, time.monotonic()
            if not (self.moves_per_second and self._waiting):
                await asyncio.sleep(_IDLE_SECONDS)
                due = time.monotonic()
            while self.moves_per_second and self._waiting and due <= time.monotonic():
                self._waiting.popleft()()
                due += rng.expovariate(self.moves_per_second)
            await asyncio.sleep(max(0.001, due - time.monotonic()))
