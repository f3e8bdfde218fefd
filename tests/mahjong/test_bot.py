import random

import pytest

from teahouse.cli.base.catalog import find_game
from teahouse.mahjong.bots.shanten import part, shanten
from teahouse.mahjong.hands.hands import Hand
from teahouse.mahjong.hands.tiles import DECK, SUITS, in_order, minus, of_suit, plus, read_tiles
from teahouse.rules.shuffle import RandomStream
from tests.mahjong.test_rounds import GAME, IDLE, WAITS_9M, dealt, played

STREAM = RandomStream(b"", "bot")
TWO_SUITS = DECK[:72]


def bots_move(seat, hands, *moves, **keys):
    round_ = played(hands, *moves, **{"stock": "33366s", **keys})
    return GAME.write_move(GAME.bot_move(round_.view(seat), round_.choices(seat), STREAM))


def first_move(hand, **keys):
    return bots_move(0, [hand, IDLE, IDLE, IDLE], **keys)


def claim(hand, tile):
    return bots_move(2, [f"{IDLE} {tile}", IDLE, hand, IDLE], f"0 discard {tile}")


def distance(tiles):
    first, second = (of_suit(tiles, suit) for suit in SUITS[:2])
    return shanten(part(first), part(second), len(tiles) // 3)


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ("123456789m 23455p", -1),
        ("123456789m 2355p", 0),
        ("123456789m 2345p", 0),
        ("113355m 1133557p", 0),
        ("123456789m 1559p", 1),
        ("12m 45m 78m 12p 45p 789p", 3),
        ("147m 1479p", 3),
        ("5m", 0),
    ],
)
def test_shanten(hand, expected):
    assert distance(in_order(read_tiles(hand))) == expected


@pytest.mark.parametrize("size", [4, 7, 13])
def test_shanten_is_the_number_of_exchanges_that_a_hand_is_from_ready(size):
    """It is 0 just when ready; otherwise the best exchange lowers it, and by exactly one."""
    rng = random.Random(size)
    for _ in range(40):
        tiles = in_order(rng.sample(TWO_SUITS, size))
        while now := distance(tiles):
            assert not Hand(tiles).waits()
            exchanges = [plus(minus(tiles, out), t) for out in set(tiles) for t in set(TWO_SUITS)]
            tiles = min(exchanges, key=distance)
            assert distance(tiles) == now - 1
        assert any(Hand(plus(tiles, tile)).is_win for tile in set(TWO_SUITS))


def test_it_takes_its_wins():
    assert first_move(f"{WAITS_9M} 9m") == "win"
    assert claim(WAITS_9M, "9m") == "win"


def test_it_drops_its_third_suit_before_a_useless_tile_of_another():
    assert first_move("1234569m 33369p 78s") in ("discard 7s", "discard 8s")


def test_it_keeps_the_tiles_with_the_most_useful_draws():
    assert first_move("111m 444m 78m 13p 67p 99p") in ("discard 1p", "discard 3p")


def test_it_gets_ready_on_the_wider_wait():
    assert first_move("123456789m 99p 346p") == "discard 6p"


def test_it_pungs_only_what_brings_it_nearer():
    assert claim("99m 123m 56m 33p 69p 14m", "9m") == "pung"
    assert claim("123m 789m 789m 333p 6p", "9m") == "pass"
    assert claim("99m 333669p 12457s", "9m") == "pass"


def test_it_kongs_unless_that_breaks_up_its_hand():
    assert first_move("5555m 123m 99m 33369p") == "kong 5m"
    assert first_move("455556m 123m 99m 369p").startswith("discard")


def test_it_gives_away_and_names_its_weakest_suit():
    hand = "123456m 33669p 159s"
    assert first_move(hand, options={"swap_three": True}) == "swap 159s"
    assert first_move(hand, options={"declare_void": True}) == "void s"


@pytest.mark.parametrize("game_id", ["xuezhan", "xuezhan_six"])
def test_it_wins_most_rounds_against_random_play(game_id):
    game, rng, wins = find_game(game_id), random.Random(4), 0
    for seed in range(40):
        round_ = dealt(game, seed)
        while round_.outcome is None:
            seat = round_.step.waiting[0]
            view, choices = round_.view(seat), round_.choices(seat)
            if seat:
                round_.play(seat, rng.choice(game.offered_moves(view, choices)), 0)
            else:
                round_.play(seat, game.bot_move(view, choices, STREAM), 0)
        wins += round_.outcome.points[0] > 0
    assert wins >= 28
