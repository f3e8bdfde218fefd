"""The win check, waits and patterns, against a brute force that shares no code with them."""

import csv
import random
from collections import Counter
from itertools import combinations_with_replacement

import pytest

from teahouse.cli.base.catalog import find_game
from teahouse.mahjong.hands.shapes import COMPLETE, shape_of
from teahouse.mahjong.text.notation import read_hand
from teahouse.rules.options import read_options
from teahouse.rules.records.judge import judge_line

TILES = [f"{rank}{suit}" for suit in "mps" for rank in range(1, 10)]
TRIPLETS = [(tile,) * 3 for tile in TILES]
RUNS = [tuple(TILES[i : i + 3]) for i in range(27) if i % 9 < 7]
MULTIPLIERS = {
    "plain": 1,
    "all_triplets": 2,
    "one_suit": 4,
    "seven_pairs": 4,
    "all_terminals": 4,
    "triplets_258": 8,
    "one_suit_triplets": 8,
    "one_suit_seven_pairs": 16,
    "one_suit_terminals": 32,
    "terminal_seven_pairs": 128,
}


def judge(line, game_id="xuezhan"):
    game = find_game(game_id)
    return judge_line(game, read_options(game, {}), line)


def ranks(tiles):
    return {int(tile[0]) for tile in tiles}


def every_reading(concealed):
    """Tries every choice of sets."""
    held = Counter(concealed)
    possible = [s for s in TRIPLETS + RUNS if all(held[tile] >= s.count(tile) for tile in s)]
    for sets in combinations_with_replacement(possible, len(concealed) // 3):
        rest = list(concealed)
        for tile in sum(sets, ()):
            if tile in rest:
                rest.remove(tile)
        if len(rest) == 2 and rest[0] == rest[1]:
            yield [*sets, tuple(rest)]


def brute_win(concealed, melds):
    everything = [*concealed, *sum(melds, ())]
    suits = {tile[1] for tile in everything}
    if len(suits) > 2:
        return None
    fits = set()
    for reading in every_reading(concealed):
        fits.add("plain")
        if not any(group in RUNS for group in reading):
            fits.add("all_triplets")
        if all(ranks(group) & {1, 9} for group in [*reading, *melds]):
            fits.add("all_terminals")
    if len(concealed) == 14 and all(count % 2 == 0 for count in Counter(concealed).values()):
        fits.add("seven_pairs")
    if fits and len(suits) == 1:
        fits |= {f"one_suit_{kind.removeprefix('all_')}" for kind in fits - {"plain"}}
        fits.add("one_suit")
    if "all_triplets" in fits and ranks(everything) <= {2, 5, 8}:
        fits.add("triplets_258")
    if "seven_pairs" in fits and ranks(everything) <= {1, 9}:
        return {"kind": "terminal_seven_pairs", "multiplier": 128}
    if not fits:
        return None
    kind = max(fits, key=lambda kind: (MULTIPLIERS[kind], list(MULTIPLIERS).index(kind)))
    roots = list(Counter(everything).values()).count(4)
    return {"kind": kind, "multiplier": MULTIPLIERS[kind] * 2**roots}


def brute_ready(concealed, melds):
    held = [*concealed, *sum(melds, ())]
    wins = {tile: brute_win([*concealed, tile], melds) for tile in TILES if held.count(tile) < 4}
    if waits := [tile for tile, win in wins.items() if win]:
        best = max(wins[tile]["multiplier"] for tile in waits)
        return {"kind": "ready", "multiplier": best, "waits": waits}
    return None


def likely_win(rng, sets):
    """Drawn from few kinds of tile, so that the rare patterns come up; a third are then spoilt."""
    while True:
        suits = rng.sample("mps", rng.choice([1, 1, 2, 2, 2, 3]))
        wanted = rng.choice([{1, 9}, {2, 5, 8}, {3, 4}, set(range(1, 10))])
        kinds = [tile for tile in TILES if tile[1] in suits and ranks([tile]) & wanted]
        shapes = rng.choice([TRIPLETS, TRIPLETS + RUNS, TRIPLETS + RUNS])
        concealed, melds = [rng.choice(kinds)] * 2, []
        if sets == 4 and rng.random() < 0.4:
            concealed = rng.choices(kinds, k=7) * 2
        else:
            for group in rng.choices([s for s in shapes if set(s) & set(kinds)], k=sets):
                if group in TRIPLETS and rng.random() < 0.4:
                    melds.append(group + group[: rng.randrange(2)])
                else:
                    concealed += group
        if rng.random() < 1 / 3:
            concealed[0] = rng.choice([tile for tile in TILES if tile[1] in suits])
        rng.shuffle(concealed)
        if max(Counter([*concealed, *sum(melds, ())]).values()) <= 4:
            return concealed, melds


@pytest.mark.parametrize(("game_id", "sets", "kinds"), [("xuezhan", 4, 12), ("xuezhan_six", 2, 9)])
@pytest.mark.slow
def test_judge_agrees_with_a_brute_force(game_id, sets, kinds):
    rng, met = random.Random(4), set()
    for number in range(1500):
        concealed, melds = likely_win(rng, sets)
        if number % 4:
            expected = brute_win(concealed, melds)
        else:
            concealed.pop()
            expected = brute_ready(concealed, melds)
        written = [("({})" if len(meld) == 3 else "[{}]").format(" ".join(meld)) for meld in melds]
        line = " ".join(concealed + written)
        verdict = judge(line, game_id)
        verdict.pop("message", None)
        assert verdict == (expected or {"kind": "none"}), line
        met.add(verdict["kind"])
    assert len(met) == kinds


@pytest.mark.parametrize("sets", [4, 2])
def test_every_discard_that_leaves_a_hand_ready_is_among_the_promising_ones(sets):
    rng, found = random.Random(5), 0
    for _ in range(1500):
        concealed, _ = likely_win(rng, sets)
        concealed[-1] = rng.choice([tile for tile in TILES if concealed.count(tile) < 4])
        hand = read_hand(" ".join(concealed))
        ready = {tile for tile in hand.concealed if hand.minus(tile).waits()}
        assert ready <= set(hand.promising_discards()), concealed
        found += len(ready)
    assert found > 1000


def one_suit_hands(size, tile=11):
    if size == 0:
        yield ()
    elif size <= 4 * (20 - tile):
        for count in range(min(4, size) + 1):
            for rest in one_suit_hands(size - count, tile + 1):
                yield (tile,) * count + rest


def test_13259_hands_of_one_suit_are_four_sets_and_a_pair():
    wins = [shape_of(tiles) in COMPLETE for tiles in one_suit_hands(14)]
    assert (len(wins), sum(wins)) == (118_800, 13_259)


def test_the_win_check_agrees_with_majiang_core(outside_data):
    with (outside_data / "mahjong_hands.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 9_999
    for row in rows:
        hand, expected = read_hand(row["tiles"]), row["four_sets_and_a_pair"] == "yes"
        assert (shape_of(hand.concealed) in COMPLETE) == expected, row
        assert hand.is_win == (expected or hand.is_seven_pairs), row


@pytest.mark.parametrize(
    "line",
    [
        "123456789m234p55p",
        "5P, 5p, 4P 32p 987654321M",
        "１２３ｍ　４５６万，789萬、23455筒",
        "123456789m 234p 55p",
    ],
)
def test_a_hand_may_be_written_in_many_ways(line):
    assert judge(line) == {"kind": "plain", "multiplier": 1}


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("11111m 234m 567m 999p", "there are 5 of 1m"),
        ("11m (111m) 234m 567m 999p", "there are 5 of 1m"),
        ("[1111m] [1111m]", "there are 8 of 1m"),
        ("123m 11z", "'11z' is not tiles"),
        ("120m", "'120m' is not tiles"),
        ("123m 55", "'55' is not tiles"),
        ("(123m) 55p", "a pung is three alike"),
        ("(5555p)", "a pung is three alike"),
        ("[555p]", "a kong is four alike"),
        ("()", "a pung is three alike"),
        ("(555p] 11m", "brackets don't match"),
        ("((555p)) 11m", "brackets don't match"),
        ("123456789m 23455p vs 123m", "the second hand"),
    ],
)
def test_a_hand_that_cannot_be_read_says_why(line, error):
    assert error in judge(line)["error"]


@pytest.mark.parametrize(
    ("game_id", "line", "message"),
    [
        ("xuezhan", "123m 456m 55p", "a win has 14 tiles and a ready hand 13"),
        ("xuezhan", "123456789m 234567p 55p", "this has 17"),
        ("xuezhan_six", "123456789m 23455p", "a win has 8 tiles and a ready hand 7"),
        ("xuezhan_six", "123m 456p 55s", "at most two suits"),
    ],
)
def test_a_hand_of_the_wrong_size_or_three_suits_is_none_and_says_why(game_id, line, message):
    verdict = judge(line, game_id)
    assert message in verdict.pop("message")
    assert verdict == {"kind": "none"}


@pytest.mark.parametrize(
    ("line", "versus"),
    [
        ("12345655m vs 123m 45655p", "win"),
        ("123m 45655p vs 123s 45655p", "lose"),
        ("123m 45655p vs 1234565m", "win"),
        ("147m 12345p vs 1234565m", "lose"),
    ],
)
def test_two_hands_compare_by_multiplier_with_any_win_above_a_ready_hand(line, versus):
    assert judge(line, "xuezhan_six")["versus"] == versus
