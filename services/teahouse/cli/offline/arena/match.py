"""Plays seeded deals straight through the rules, giving each player only its seat's view."""

import hashlib
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from teahouse.rules.game import AnyGame, Carry
from teahouse.rules.round import AnyRound, Outcome, Setup
from teahouse.rules.shuffle import Chance, RandomStream
from teahouse.rules.strategy import Strategy

RATE_GOLD = 10
_STACK_RATES = 500  # what most rooms let a player bring


@dataclass
class TimedBot:
    """A game's bot, and the CPU time of its decisions."""

    game: AnyGame
    decisions_by_microseconds: Counter[int] = field(default_factory=Counter)

    def __call__(self, view: Any, choices: Any, stream: RandomStream) -> Any:
        started_ns = time.process_time_ns()
        move = self.game.bot_move(view, choices, stream)
        if move is not None:
            self.decisions_by_microseconds[(time.process_time_ns() - started_ns) // 1000] += 1
        return move


@dataclass(frozen=True)
class Match:
    """A game, its options and a seed, from which any number of repeatable deals are played."""

    game: AnyGame
    options: Any
    seats: int
    seed: int

    def deal(self, number: int) -> tuple[AnyRound, list[RandomStream]]:
        """Starts a round, with a random stream for each seat, the same whoever sits there."""
        secret = hashlib.sha256(f"arena {self.seed} {number}".encode()).digest()
        least_gold = self.game.least_stack_gold(RATE_GOLD, self.options, self.seats)
        stacks_gold = [max(least_gold, RATE_GOLD * _STACK_RATES)] * self.seats
        setup = Setup(RATE_GOLD, stacks_gold, self.options, Chance(secret, [b""] * self.seats))
        round_ = self.game.start(setup, self.game.deal(setup, Carry()))
        return round_, [setup.chance.stream(f"player-{seat}") for seat in range(self.seats)]

    def from_every_seat(self, number: int, bot: Strategy, baseline: Strategy) -> list[float | None]:
        """The bot's gain in rates, with the baseline in all the other seats. None if void."""
        gains = []
        for own in range(self.seats):
            players = [bot if seat == own else baseline for seat in range(self.seats)]
            gains.append(gain(play_out(*self.deal(number), players), [own]))
        return gains


def play_out(
    round_: AnyRound, streams: Sequence[RandomStream], players: Sequence[Strategy]
) -> Outcome:
    """As at a table, a program moves only when it is being waited for."""
    while round_.outcome is None:
        if round_.step.waiting:
            seat = round_.step.waiting[0]
            move = players[seat](round_.view(seat), round_.choices(seat), streams[seat])
            round_.play(seat, move, 0)
        else:
            round_.end_stage(0)
    return round_.outcome


def gain(outcome: Outcome, side: Iterable[int]) -> float | None:
    return None if outcome.void else sum(outcome.gold[seat] for seat in side) / RATE_GOLD
