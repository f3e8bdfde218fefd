import math
from collections import Counter
from fractions import Fraction
from itertools import islice, pairwise, permutations

import pytest

from teahouse.dice.dog_race import odds, track
from teahouse.dice.dog_race.odds import DOGS, PAIRS
from teahouse.rules.shuffle import RandomStream


def fields(count):
    stream = RandomStream(b"", "strengths")
    return [odds.draw_strengths(stream) for _ in range(count)]


def test_the_fifteen_chances_sum_to_one():
    for strengths in [*fields(200), (10, 10, 40, 40, 40, 40)]:
        assert sum(odds.chance_of(pair, strengths) for pair in PAIRS) == 1


def test_a_pairs_chance_is_that_of_all_the_finishing_orders_that_it_heads():
    [strengths] = fields(1)
    chances = Counter()
    for order in permutations(DOGS):
        left = [strengths[dog - 1] for dog in order]
        chances[odds.pair_of(*order[:2])] += math.prod(
            Fraction(left[n], sum(left[n:])) for n in range(6)
        )
    assert chances == {pair: odds.chance_of(pair, strengths) for pair in PAIRS}


def test_odds_that_come_out_even_are_not_rounded_down_by_a_floats_error():
    assert set(odds.odds_hundredths([20] * 6, 0.95).values()) == {1425}
    assert set(odds.odds_hundredths([20] * 6, 0.58).values()) == {870}


@pytest.mark.slow
def test_a_million_races_return_95_percent_within_sampling_error():
    """One coin on every pair, drawn as live races draw their first two places."""
    stream, returned, variance, rounding = RandomStream(b"", "deal"), 0, 0, 0
    for strengths in fields(100):
        posted = odds.odds_hundredths(strengths, 0.95)
        for _ in range(10_000):
            returned += posted[odds.pair_of(*islice(stream.by_weight(DOGS, strengths), 2))] / 1500
        chances = {pair: float(odds.chance_of(pair, strengths)) for pair in PAIRS}
        mean = sum(chances[pair] * posted[pair] / 1500 for pair in PAIRS)
        variance += 10_000 * sum(chances[p] * (posted[p] / 1500 - mean) ** 2 for p in PAIRS)
        rounding += (0.95 - mean) / 100
    assert 0 <= rounding < 0.001
    assert abs(returned / 1e6 + rounding - 0.95) < 3 * math.sqrt(variance) / 1e6


def runs(count):
    for seed in range(count):
        finish = RandomStream(seed.to_bytes(2, "big"), "deal").shuffled(DOGS)
        yield finish, track.run(finish, RandomStream(seed.to_bytes(2, "big"), "track"))


def leader(positions):
    return positions.index(max(positions)) + 1


def test_the_dogs_run_forward_at_a_smooth_pace_and_finish_in_the_order_drawn():
    for finish, frames in runs(1000):
        assert sorted(DOGS, key=lambda dog: -frames[-1][dog - 1]) == finish
        assert max(frames[-2]) < max(frames[-1]) == track.LENGTH
        for run in zip(*frames, strict=True):
            strides = [after - before for before, after in pairwise(run)]
            assert min(strides) > 100
            assert all(abs(after - before) < 200 for before, after in pairwise(strides))


def test_the_lead_changes_hands_and_often_late():
    races = list(runs(500))
    changes = [sum(leader(a) != leader(b) for a, b in pairwise(frames[1:])) for _, frames in races]
    assert sum(changes) / len(races) > 4
    assert sum(leader(frames[18]) == finish[0] for finish, frames in races) / len(races) < 0.4


def test_the_first_part_of_the_run_is_the_same_whoever_wins():
    one, other = (track.run(finish, RandomStream(b"", "track")) for finish in (DOGS, DOGS[::-1]))
    free = track.LAST_FREE_FRAME + 1
    assert one[:free] == other[:free] and one[free] != other[free]
