"""Against a second, plain reading of the rules, which tries every rank for every joker."""

import random
from collections import Counter
from itertools import combinations, pairwise, product

import pytest

from teahouse.climbing.gandengyan.rulebook import JOKER_CARDS, GandengyanRulebook
from teahouse.climbing.hands import strength
from teahouse.climbing.rulebook import kind_word
from teahouse.rules.cards import DECK_52
from tests.support.hinted import hinted_plays

RULEBOOK = GandengyanRulebook()
OF_A_RANK = {1: "single", 2: "pair", 3: "bomb", 4: "hydrogen_bomb"}
JOKER_BOMBS = {0: "joker_bomb", 3: "joker_bomb_with_bomb", 4: "joker_bomb_with_hydrogen"}


def plain_kind(ranks):
    counts = Counter(ranks)
    if len(counts) == 1:
        return OF_A_RANK.get(len(ranks))
    if max(ranks) > 14 or max(ranks) - min(ranks) != len(counts) - 1:
        return None
    widths = set(counts.values())
    return "pair_chain" if widths == {2} else "straight" if widths == {1} and ranks[2:] else None


def plain_readings(cards):
    natural = [strength(card) for card in cards if card not in JOKER_CARDS]
    jokers = len(cards) - len(natural)
    found = set()
    if jokers == 2 and len(set(natural)) <= 1 and len(natural) in JOKER_BOMBS:
        found.add((JOKER_BOMBS[len(natural)], max(natural, default=17)))
    for taken in product(range(3, 16), repeat=jokers) if natural else ():
        if kind := plain_kind([*natural, *taken]):
            found.add((kind, max([*natural, *taken])))
    return found


def plainly_beats(play, last):
    kind, last_kind = kind_word(play.kind), kind_word(last.kind)
    if "joker" in kind + last_kind:
        return "joker" not in last_kind
    if "bomb" in kind + last_kind:
        ladder = {"bomb": 100, "hydrogen_bomb": 200}
        return ladder.get(kind, 0) + play.top > ladder.get(last_kind, 0) + last.top
    alike = kind == last_kind and len(play.cards) == len(last.cards)
    return alike and (play.top == last.top + 1 or last.top < play.top == 15)


def plays_in(hand, last=None):
    return hinted_plays(RULEBOOK, hand, last)


def ranks_of(cards):
    return tuple(sorted(map(strength, cards)))


@pytest.fixture(scope="module")
def hands():
    """From a few neighbouring ranks, so that most subsets are nearly plays."""
    rng, dealt = random.Random(1), []
    for _ in range(90):
        lowest, span = rng.choice([3, 7, 11, 12, 13]), rng.choice([2, 3, 5])
        near = [card for card in DECK_52 if lowest <= strength(card) < lowest + span]
        jokers = rng.sample(JOKER_CARDS, rng.choice([0, 1, 2, 2]))
        dealt.append([*rng.sample(near, 6 - len(jokers)), *jokers])
    return dealt


def test_readings_and_hints_are_those_that_brute_force_finds(hands):
    kinds = set()
    for hand in hands:
        expected = set()
        for cards in (cards for size in range(1, 7) for cards in combinations(hand, size)):
            readings = plain_readings(cards)
            found = [(kind_word(play.kind), play.top) for play in RULEBOOK.readings(cards, {})]
            assert sorted(found) == sorted(readings)
            expected |= {(ranks_of(cards), *reading) for reading in readings}
        hints = plays_in(hand)
        assert sorted((ranks_of(p.cards), kind_word(p.kind), p.top) for p in hints) == sorted(
            expected
        )
        for play in hints:
            assert set(play.cards) <= set(hand)
            assert RULEBOOK.readings(play.cards, dict(play.wilds)) == [play]
        kinds |= {play.kind for play in hints}
    assert len(kinds) == 9


def test_hints_are_the_plays_that_beat_the_last_cheapest_first(hands):
    rng = random.Random(2)
    lasts = [play for hand in hands for play in plays_in(hand)]
    for hand in hands:
        leads = plays_in(hand)
        for last in rng.sample(lasts, 12) + rng.sample(leads, 3):
            hints = plays_in(hand, last)
            assert hints == [play for play in leads if plainly_beats(play, last)]
            assert not any(plainly_beats(earlier, later) for earlier, later in pairwise(hints))
