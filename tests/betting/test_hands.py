"""Every hand of each betting game, counted by kind, and what the hands are called."""

from collections import Counter
from itertools import combinations, combinations_with_replacement
from math import comb, prod

import pytest

from teahouse.betting.chexuan import halves, names
from teahouse.betting.games import FAMILY
from teahouse.betting.hands import kind_word
from teahouse.rules.cards import SUITS, card, rank_of, read_cards
from teahouse.rules.options import read_options
from teahouse.rules.records.judge import judge_line
from teahouse.v1 import betting_pb2 as pb


def every_hand(game_id, **changed):
    game = FAMILY.game(game_id)
    options = read_options(game, changed)
    return [game.classify(held, options) for held in combinations(game.deck, game.judged_size)]


def count_by_ranks(game_id):
    """Where suits never change the kind, one hand stands for all that have its ranks."""
    game = FAMILY.game(game_id)
    options, counts = read_options(game, {}), Counter()
    for ranks in combinations_with_replacement(sorted(set(map(rank_of, game.deck))), 5):
        copies = Counter(ranks)
        held = [card(rank, suit) for rank in copies for suit in SUITS[: copies[rank]]]
        if ways := prod(comb(4, count) for count in copies.values()):
            counts[kind_word(game.classify(held, options).kind)] += ways
    return counts


def count_kinds(hands):
    return {kind_word(kind): count for kind, count in Counter(h.kind for h in hands).items()}


def test_zhajinhua_has_the_known_number_of_each_kind():
    assert count_kinds(every_hand("zhajinhua")) == {
        "trips": 52,
        "straight_flush": 48,
        "flush": 1_096,
        "straight": 720,
        "pair": 3_744,
        "high_card": 16_380,
        "special": 60,
    }


def test_zhajinhua_without_the_ace_low_straight_has_64_fewer_straights():
    counts = count_kinds(every_hand("zhajinhua", a23="none"))
    assert (counts["straight_flush"], counts["straight"]) == (44, 660)


def test_showhand_has_the_known_number_of_each_kind():
    counts = count_kinds(every_hand("showhand"))
    assert sum(counts.values()) == 98_280
    assert counts == {
        "straight_flush": 16,
        "four_of_a_kind": 168,
        "full_house": 1_008,
        "flush": 68,
        "straight": 4_080,
        "three_of_a_kind": 7 * 4 * comb(6, 2) * 4**2,
        "two_pair": comb(7, 2) * 6**2 * 20,
        "pair": 7 * 6 * comb(6, 3) * 4**3,
        "high_card": (comb(7, 5) - 4) * (4**5 - 4),
    }


def test_niuniu_has_the_known_number_of_each_kind():
    counts = count_by_ranks("niuniu")
    assert counts.total() == 2_598_960
    known = {"five_small": 360, "bomb": 608, "gold": 768, "silver": 1_968}
    known |= {"niu_niu": 189_008, "no_niu": 871_400}
    assert {kind: counts[kind] for kind in known} == known


def test_magu_has_the_known_number_of_each_kind():
    counts = count_by_ranks("magu")
    assert counts.total() == 376_992
    known = {"five_ten": 484, "four_of_a_kind": 284, "big_gold": 768, "small_gold": 3_904}
    known |= {"copper_hammer": 2_944}
    assert {kind: counts[kind] for kind in known} == known


def test_chexuan_has_the_known_number_of_each_kind_above_the_points():
    counts = count_kinds(every_hand("chexuan"))
    assert sum(counts.values()) == comb(32, 2)
    assert {kind: n for kind, n in counts.items() if not kind.startswith("points")} == {
        **dict.fromkeys(["ding_huang", "heaven", "earth", "human", "harmony"], 1),
        "middle_pair": 3,
        "low_pair": 4,
        "plain_pair": 4,
        "nai_gou": 4,
        "heaven_gang": 8,
        "earth_gang": 8,
    }


def test_the_named_nines_are_all_the_nines_and_stand_in_their_traditional_order():
    rows = {}
    for half in combinations(halves.DECK, 2):
        if (hand := halves.classify(*half)).kind == pb.BETTING_HAND_KIND_POINTS_9:
            rows.setdefault(hand, set()).add(names.named_half(half).name_zh)
    assert [rows[hand] for hand in sorted(rows, reverse=True)] == [
        {"天关九"},
        {"地关九"},
        {"灯笼九"},
        {"和五九"},
        {"板五九", "丁长九", "梅十九"},
        {"丁猫九", "乌龙九", "苕十九"},
    ]


def test_every_nickname_in_the_contract_is_given_to_some_hand():
    given = {names.named_half(half).nickname for half in combinations(halves.DECK, 2)}
    given |= {names.named_split(read_cards(f"3h RJ {two}")).nickname for two in ("Qh Qd", "2h 2d")}
    assert given == set(pb.BettingNickname.values())


@pytest.mark.parametrize(
    ("cards", "name", "name_zh"),
    [
        ("3h RJ Qh Qd", 'Ding huang over Heaven "tian huang"', "天皇"),
        ("3h RJ 2h 2d", 'Ding huang over Earth "ya huang"', "鸭皇"),
        ("4s 4c 5s 6s", 'Middle pair "ban deng" over 1 point', "板凳配一点"),
    ],
)
def test_a_split_is_named_in_both_languages(cards, name, name_zh):
    hand = names.named_split(read_cards(cards))
    assert (hand.name, hand.name_zh) == (name, name_zh)


@pytest.mark.parametrize(
    ("game_id", "line", "cause"),
    [
        ("showhand", "2s 8h 9c Td Jd", "this game's deck has no 2s"),
        ("chexuan", "Qs Qh", "this game's deck has no Qs"),
        ("magu", "A A A A A", "more copies of A than the deck has"),
        ("niuniu", "K Q J 4 6", "4 needs a suit: s, h, c or d"),
        ("zhajinhua", "As Ks Qs vs 2s", "the second hand, '2s', must have 3 cards"),
    ],
)
def test_a_line_that_cannot_be_judged_says_why(game_id, line, cause):
    game = FAMILY.game(game_id)
    assert judge_line(game, read_options(game, {}), line) == {"error": cause}
