"""Refits the Dou Dizhu bot's weights by self-play: python -m tests.bench.fit_doudizhu [STEPS SEED]

Three copies of the bot play, each choosing at random by the softmax of its scores. After each
batch the weights take a natural policy gradient step, and weights.py is rewritten. No baseline
takes part, so the figures against them are no fit to their faults.
"""

import math
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from teahouse.cli.base.catalog import find_game
from teahouse.cli.offline.arena.match import Match, gain
from teahouse.climbing.doudizhu import weights as shipped
from teahouse.climbing.doudizhu.bot import candidates
from teahouse.climbing.doudizhu.worth import hand_worth, tally
from teahouse.rules.options import read_options

GAME = find_game("doudizhu")
NAMES = list(shipped.WEIGHTS)
DEALS_A_STEP = 1000
DIVERGENCE_A_STEP = 0.02  # Kullback-Leibler, for each decision
DAMPING = 2e-4
TRACE_DECAY = 0.85
HEADING = '''"""What each trait of a play counts for, as fitted by `make doudizhu-weights`."""

# When leading, when following an opponent, and when following the partner.
WEIGHTS = {
'''


class Decision(NamedTuple):
    situation: int
    side: int  # 1 for the landlord, -1 for a farmer
    surprise: np.ndarray  # the chosen move's traits, less those expected
    table: list[float]  # what a critic who sees every hand knows


def decide(round_, seat, weights, rng):
    view = round_.view(seat)
    situation, found = candidates(view, round_.choices(seat), round_.rulebook)
    if len(found) == 1:
        return found[0].move, None
    traits = np.array([[each.traits.get(name, 0) for name in NAMES] for each in found], float)
    scores = traits @ weights[situation]
    odds = np.exp(scores - scores.max())
    chosen = np.argmax(scores + rng.gumbel(size=len(found)))
    expected, side = odds @ traits / odds.sum(), 1 if seat == round_.landlord else -1
    table = [1, side, side * (situation == 0), situation == 2, seat == round_.farmers[0]]
    table += [side * expected[NAMES.index(name)] for name in ("holds_and_runs_out", "control")]
    for each in round_.seats_from(round_.landlord):
        hand = round_.hands[each].cards
        table += [math.tanh(hand_worth(tally(hand)) / 40), len(hand) / 10, 1 / len(hand)]
    return found[chosen].move, Decision(situation, side, traits[chosen] - expected, table)


def self_play(match, number, weights, rng):
    """Every other deal has no bidding, so that weak landlords are played too."""
    (round_, streams), decisions = match.deal(number), []
    if number % 2:
        round_.play(round_.step.waiting[0], GAME.read_move("bid", "3"), 0)
    while round_.outcome is None:
        [seat] = round_.step.waiting
        if round_.has_landlord:
            move, decision = decide(round_, seat, weights, rng)
            decisions += [decision] if decision else []
        else:
            move = GAME.bot_move(round_.view(seat), round_.choices(seat), streams[seat])
        round_.play(seat, move, 0)
    if round_.outcome.void:
        return [], 0
    # Between the win and the gold: bombs count, but a few big rounds don't drown the rest.
    gained = gain(round_.outcome, [round_.landlord]) / 2 / round_.table_top.factors[0].times
    return decisions, math.copysign(math.sqrt(abs(gained)), gained)


def advantages(rounds):
    """For each decision, how much better the round went for its side than the critic expected."""
    tables = np.array([each.table for decisions, _ in rounds for each in decisions], float)
    results = np.array([result for decisions, result in rounds for _ in decisions])
    rows, columns = np.triu_indices(tables.shape[1])
    terms = tables[:, rows] * tables[:, columns]
    critic = np.linalg.solve(terms.T @ terms + 3 * np.eye(len(rows)), terms.T @ results)
    values, found = list(np.clip(terms @ critic, -1.5, 1.5)), []
    for decisions, result in reversed(rounds):
        for decision in reversed(decisions):
            value = values.pop()
            found.append(decision.side * (result - value))
            result = value + TRACE_DECAY * (result - value)
    return np.array(found[::-1])


def step(rounds, divergence):
    decisions = [each for made, _ in rounds for each in made]
    surprises = np.zeros((len(decisions), 3, len(NAMES)))
    for row, decision in zip(surprises, decisions, strict=True):
        row[decision.situation] = decision.surprise
    surprises = surprises.reshape(len(decisions), -1)
    fisher = surprises.T @ surprises / len(decisions) + DAMPING * np.eye(surprises.shape[1])
    direction = np.linalg.solve(fisher, surprises.T @ advantages(rounds))
    return (direction * math.sqrt(2 * divergence / (direction @ fisher @ direction))).reshape(3, -1)


def write(weights):
    rows = zip(NAMES, (weights.T.round(2) + 0.0).tolist(), strict=True)
    lines = "".join(f'    "{name}": {tuple(row)},\n' for name, row in rows)
    Path(shipped.__file__).write_text(HEADING + lines + "}\n")


def main(steps=30, seed=1000):
    match, rng = Match(GAME, read_options(GAME, {}), 3, seed), np.random.default_rng(seed)
    weights = np.array(list(shipped.WEIGHTS.values()), float).T
    for done in range(steps):
        numbers = range(done * DEALS_A_STEP, (done + 1) * DEALS_A_STEP)
        rounds = [self_play(match, number, weights, rng) for number in numbers]
        weights += step(rounds, DIVERGENCE_A_STEP * (1 - done / steps))
        write(weights)
        print(f"step {done + 1} of {steps}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
