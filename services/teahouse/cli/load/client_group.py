"""What the clients of one game are given, at public tables or at private ones."""

import asyncio
from dataclasses import dataclass

from teahouse.cli.load.tally import Tally
from teahouse.cli.local.halls import Hall
from teahouse.rules.game import AnyGame

_LET_IN_AT_ONCE = 32


class StartGate:
    """Lets the clients of all games sign in a few at a time, and says when all are seated.

    They wait for that before they play, since seating is slow once play has begun.
    """

    def __init__(self, players: int) -> None:
        self.letting_in = asyncio.Semaphore(_LET_IN_AT_ONCE)
        self.all_seated = asyncio.Event()
        self._outside = players

    def count_one(self) -> None:
        self._outside -= 1
        if not self._outside:
            self.all_seated.set()


@dataclass
class ClientGroup:
    """The base of the clients that play one game in a load run."""

    hall: Hall
    game: AnyGame
    people: int  # at each table
    rounds: int
    gate: StartGate
    tally: Tally
