import json
import random
from collections import Counter

import pytest

from teahouse.cli.base.catalog import find_game, game_ids
from teahouse.cli.base.errors import CommandError
from teahouse.cli.offline.arena.command import run_arena
from teahouse.cli.offline.arena.match import Match
from teahouse.cli.offline.arena.opponents import baselines
from teahouse.cli.offline.arena.summary import critical_t, interval, p99_ms, summarise
from teahouse.mahjong.bots.baselines import least_shanten
from teahouse.mahjong.hands.tiles import read_tiles
from teahouse.rules.options import read_options
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.shuffle import Chance
from teahouse.v1.mahjong_pb2 import MahjongChoices, MahjongView

NO_MATCH = {"dog_race": "against the house", "lianliankan": "no bot", "jigsaw": "no bot"}


def arena(game, **flags):
    usual = {"deals": 2, "against": "random", "seed": 0, "seats": None, "option_texts": []}
    run_arena(game, **usual | flags, as_json=True)


@pytest.fixture
def figures(capsys):
    def run(game, **flags):
        arena(game, **flags)
        return json.loads(capsys.readouterr().out.splitlines()[-1])

    return run


@pytest.mark.parametrize("game_id", [each for each in game_ids() if each not in NO_MATCH])
def test_each_baseline_plays_legally_and_the_rotation_cancels_the_luck_of_the_deal(game_id):
    game = find_game(game_id)
    match = Match(game, read_options(game, {}), game.seats[0], seed=3)
    for name, baseline in baselines(game).items():
        gains = match.from_every_seat(0, baseline, baseline)
        assert len(gains) == game.seats[0]
        assert sum(gain or 0 for gain in gains) == pytest.approx(0), name


def test_the_mahjong_baselines_swap_and_declare(figures):
    modern = ["swap_three=true", "declare_void=true"]
    assert figures("xuezhan_six", against="lowest", option_texts=modern)["gold_per_round"] > 0


def test_the_shanten_baseline_does_not_keep_a_tile_that_would_make_it_a_pig():
    # Either single tile leaves a shanten of 0, but only the one of the third suit is safe to drop.
    hand, [stray] = read_tiles("123456m123456p9p1s"), read_tiles("1s")
    view = MahjongView(hand=hand, seats=[{}])
    choices = MahjongChoices(verbs=["MAHJONG_VERB_DISCARD"], discards=hand)
    streams = [Chance(bytes(32), []).stream(str(number)) for number in range(10)]
    assert {least_shanten(view, choices, stream).tile for stream in streams} == {stray}


def test_it_ends_with_the_three_figures_and_the_seed_decides_them(figures):
    first = figures("liars_dice", deals=20)
    assert list(first) == ["win_rate", "gold_per_round", "interval"]
    assert 0 < first["interval"][0] < first["gold_per_round"] < first["interval"][1]
    assert first == figures("liars_dice", deals=20) != figures("liars_dice", deals=20, seed=1)


def test_gold_is_in_units_of_the_rate(figures):
    # Between two seats, every challenge of this baseline moves one rate.
    won = figures("liars_dice", against="calling", seats=2, deals=20)
    assert 2 * won["win_rate"] - 1 == pytest.approx(won["gold_per_round"])
    assert won["gold_per_round"] > 0


@pytest.mark.parametrize(
    ("game", "flags", "cause"),
    [
        *((game, {}, cause) for game, cause in NO_MATCH.items()),
        ("doudizu", {}, "doudizhu"),
        ("doudizhu", {"against": "shanten"}, "lowest"),
        ("doudizhu", {"seats": 4}, "has 3 seats, not 4"),
        ("showhand", {"seats": 0}, "has 2 to 5 seats, not 0"),
        ("magu", {"deals": 1}, "needs two deals"),
        ("magu", {"option_texts": ["max_bet=0"]}, "max_bet"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_cause(game, flags, cause):
    with pytest.raises((CommandError, Unreadable), match=cause):
        arena(game, **flags)


@pytest.mark.parametrize(
    ("freedom", "tabled"), [(1, 12.706), (2, 4.303), (5, 2.571), (30, 2.042), (1000, 1.962)]
)
def test_the_critical_values_are_students(freedom, tabled):
    assert critical_t(freedom) == pytest.approx(tabled, abs=0.001)


def test_the_interval_holds_the_true_mean_95_times_in_100():
    rng = random.Random(1)
    intervals = [interval([rng.gauss(3, 2) for _ in range(4)]) for _ in range(1000)]
    assert 930 <= sum(low < 3 < high for low, high in intervals) <= 970


def test_a_deal_is_one_sample_however_many_seats_it_is_played_from():
    once = [[4], [-1], [2], [0]]
    assert summarise([gains * 6 for gains in once]) == summarise(once)


def test_a_void_round_gains_nothing_and_is_neither_won_nor_lost():
    found = summarise([[6, None, -3], [6, None, -3]])
    assert found == {"win_rate": 0.5, "gold_per_round": 1, "interval": [1, 1]}
    assert summarise([[None], [None]])["win_rate"] == 0


def test_one_decision_in_a_hundred_may_be_slower_than_the_99th_percentile():
    assert p99_ms(Counter({1000: 99, 9000: 1})) == 1
    assert p99_ms(Counter({1000: 98, 9000: 2})) == 9
