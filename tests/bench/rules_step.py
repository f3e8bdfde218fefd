"""A rules step with its legal moves, against RLCard's: python -m tests.bench.rules_step

Both sides play whole seeded rounds of random legal moves, in alternating batches, and no deal is
played twice. Only the step is timed, in CPU time, less what reading the clock costs. Dealing and
choosing a move are not.

Our step is `Round.play`, `take_events`, and `choices` for each seat that is then waited for.
RLCard's is `Game.step`, which gives the next state with its legal actions, and `Game.is_over`,
which is where its mahjong looks for a win. The `Env` that encodes a state for NumPy is left out.
"""

import random
import statistics
import time
from itertools import count

from rlcard.games.doudizhu.game import DoudizhuGame
from rlcard.games.mahjong.game import MahjongGame

from teahouse.cli.base.catalog import find_game
from teahouse.cli.offline.arena.match import Match
from teahouse.rules.options import read_options

SECONDS_A_GAME = 7
STEPS_A_BATCH = 500
TARGET_SHARE = 1 / 3


def our_steps(game_id):
    """The nanoseconds of each step, without end."""
    game, rng = find_game(game_id), random.Random(0)
    match = Match(game, read_options(game, {}), game.seats[0], seed=0)
    for number in count():
        round_, _ = match.deal(number)
        round_.take_events()
        choices = [round_.choices(seat) for seat in round_.step.waiting]
        while round_.outcome is None:
            seat = round_.step.waiting[0]
            # No view: drawing one could warm a cache, and only a swap's moves need it.
            move = rng.choice(game.offered_moves(None, choices[0]))
            started_ns = time.process_time_ns()
            round_.play(seat, move, 0)
            round_.take_events()
            choices = [round_.choices(seat) for seat in round_.step.waiting]
            yield time.process_time_ns() - started_ns


def rlcard_steps(game, legal_actions):
    rng = random.Random(0)
    game.np_random.seed(0)
    while True:
        state, _ = game.init_game()
        is_over = game.is_over()
        while not is_over:
            action = rng.choice(legal_actions(state))
            started_ns = time.process_time_ns()
            state, _ = game.step(action)
            is_over = game.is_over()
            yield time.process_time_ns() - started_ns


def empty_steps():
    while True:
        started_ns = time.process_time_ns()
        yield time.process_time_ns() - started_ns


def compare(ours, theirs):
    """Each side's mean microseconds."""
    sides, batches = (ours, theirs, empty_steps()), []
    ends = time.process_time() + SECONDS_A_GAME
    while time.process_time() < ends:
        batches.append([sum(next(side) for _ in range(STEPS_A_BATCH)) for side in sides])
    our_us, their_us, clock_us = (
        statistics.mean(side_ns) / STEPS_A_BATCH / 1000 for side_ns in zip(*batches, strict=True)
    )
    return our_us - clock_us, their_us - clock_us


def measure() -> dict[str, tuple[float, float]]:
    """By game, the microseconds of CPU that our step takes, and that RLCard's does."""
    # RLCard lists a lead's actions in the order of a set, which no seed fixes.
    doudizhu = rlcard_steps(DoudizhuGame(), lambda state: sorted(state["actions"]))
    mahjong = rlcard_steps(MahjongGame(), MahjongGame.get_legal_actions)
    return {
        "doudizhu": compare(our_steps("doudizhu"), doudizhu),
        "xuezhan": compare(our_steps("xuezhan"), mahjong),
    }


if __name__ == "__main__":
    for game_id, (our_us, their_us) in measure().items():
        print(
            f"{game_id}: {our_us:.1f} µs a step, and RLCard {their_us:.1f} µs: "
            f"{our_us / their_us:.2f} of its time (target {TARGET_SHARE:.2f})"
        )
