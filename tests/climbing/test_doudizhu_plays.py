import csv
import random
from collections import Counter, defaultdict
from itertools import combinations_with_replacement, pairwise

import pytest

from teahouse.climbing.doudizhu.rulebook import DoudizhuRulebook
from teahouse.climbing.doudizhu.shapes import SINGLE, TRIO_CHAIN
from teahouse.climbing.doudizhu.wild_finder import WILD_CARD
from teahouse.climbing.hands import strength
from teahouse.climbing.rulebook import kind_word
from teahouse.rules.cards import DECK_54, WILD, from_deck, read_cards
from tests.support.hinted import hinted_plays

CLASSIC = DoudizhuRulebook()
ZIGONG = DoudizhuRulebook(max_cards=21, wild_cards=(WILD_CARD,))
DECK = Counter(map(strength, DECK_54))
MOST_HINTS = "3 4 5 6 7 7 7 8 8 8 9 9 9 T T T J Q K A W"


def cards_of(text):
    return from_deck([read_cards(text)], (*DECK_54, WILD_CARD), suits_count=False)[0]


def strengths(cards):
    return tuple(sorted(map(strength, cards)))


def named(play):
    return play and (play.kind, play.top)


def outlines(plays):
    return sorted((strengths(play.cards), play.kind, play.top) for play in plays)


@pytest.fixture(scope="module")
def every_play():
    return {strengths(play.cards): play for play in hinted_plays(CLASSIC, DECK_54)}


@pytest.fixture(scope="module")
def counted(every_play):
    return [(Counter(cards).items(), play) for cards, play in every_play.items()]


@pytest.fixture(scope="module")
def listed(outside_data):
    with (outside_data / "doudizhu_plays.tsv").open() as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {strengths(read_cards(row["cards"])): row for row in rows}


def test_there_are_27471_plays_and_each_is_named_as_it_was_made(every_play):
    assert len(every_play) == len(hinted_plays(CLASSIC, DECK_54)) == 27_471
    for cards, play in every_play.items():
        assert CLASSIC.classify(cards) == (play.kind, play.top, tuple(map(strength, play.cards)))


def test_the_plays_and_their_kinds_are_exactly_those_that_rlcard_lists(every_play, listed):
    ours = {cards: kind_word(play.kind) for cards, play in every_play.items()}
    assert ours == {cards: row["kind"] for cards, row in listed.items()}


def test_plays_of_one_kind_and_size_rank_as_rlcard_has_them(every_play, listed):
    groups = defaultdict(list)
    for cards, row in listed.items():
        groups[row["kind"], len(cards)].append((int(row["strength"]), every_play[cards]))
    for group in groups.values():
        for (lower, low), (higher, high) in pairwise(sorted(group)):
            assert CLASSIC.beats(high, low) == (higher > lower)
            assert not CLASSIC.beats(low, high)


def test_no_other_hand_of_up_to_six_cards_is_a_play(every_play):
    """Those with a fifth card of a rank or a joker twice, which W could make, are among them."""
    for size in range(1, 7):
        for cards in combinations_with_replacement(sorted(DECK), size):
            assert named(CLASSIC.classify(cards)) == named(every_play.get(cards))


def test_a_play_with_one_card_changed_is_a_play_only_if_listed(every_play):
    rng, ranks = random.Random(1), sorted(DECK)
    for cards in every_play:
        changed = list(cards)
        changed[rng.randrange(len(cards))] = rng.choice(ranks)
        assert named(CLASSIC.classify(changed)) == named(every_play.get(tuple(sorted(changed))))


def test_hints_are_all_the_plays_in_the_hand_that_beat_the_last(every_play, counted):
    rng = random.Random(2)
    small = [play for play in every_play.values() if len(play.cards) <= 5]
    for _ in range(12):
        hand = rng.sample(DECK_54, 20)
        counts = Counter(map(strength, hand))
        held = [play for needs, play in counted if all(counts[r] >= n for r, n in needs)]
        assert outlines(hinted_plays(CLASSIC, hand)) == outlines(held)
        for last in rng.sample(small, 30) + rng.sample(held, 10):
            hints = hinted_plays(CLASSIC, hand, last)
            assert outlines(hints) == outlines(play for play in held if CLASSIC.beats(play, last))
            assert not any(CLASSIC.beats(earlier, later) for earlier, later in pairwise(hints))


def wild_hands():
    """Drawn from a few ranks at a time, so that airplanes and fours are common."""
    rng = random.Random(3)
    yield from map(cards_of, [MOST_HINTS, "5 5 W", "BJ W", "BJ RJ W", "3 3 3 3 BJ RJ W"])
    for size in 4, 6, 8, 10, 12, 14, 16, 16, 20, 20, 20, 20:
        lowest = rng.choice([3, 6, 10])
        near = [card for card in DECK_54 if lowest <= strength(card) < lowest + 8]
        yield (*rng.sample(near, size), WILD_CARD)


def by_brute_force(hand, counted):
    """Each listed play as it is, and with each of its cards in turn replaced by W."""
    counts, found = Counter(map(strength, hand)), set()
    for needs, play in counted:
        if sum(n - counts[rank] for rank, n in needs if n > counts[rank]) > 1:
            continue
        cards = strengths(play.cards)
        ways = [(*cards[:i], *cards[i + 1 :], WILD) for i in range(len(cards))]
        for way in [cards] if play.kind == SINGLE else [cards, *ways]:
            left = counts - Counter(way)
            if not Counter(way) - counts and left != {WILD: 1}:
                found.add((way, play.kind, play.top))
    return sorted(found)


@pytest.mark.slow
def test_hints_with_the_wild_card_are_those_that_brute_force_finds(every_play, counted):
    rng = random.Random(4)
    small = [play for play in every_play.values() if len(play.cards) <= 4]
    for hand in wild_hands():
        leads = hinted_plays(ZIGONG, hand)
        assert outlines(leads) == by_brute_force(hand, counted)
        for play in leads:
            assert set(play.cards) <= set(hand) and len(set(play.cards)) == len(play.cards)
            assert outlines(ZIGONG.readings(play.cards, dict(play.wilds))) == outlines([play])
        for last in rng.sample(small, 5) + rng.choices(leads, k=10):
            hints = hinted_plays(ZIGONG, hand, last)
            assert outlines(hints) == outlines(play for play in leads if ZIGONG.beats(play, last))
            assert not any(ZIGONG.beats(earlier, later) for earlier, later in pairwise(hints))


def test_a_bare_wild_card_has_the_readings_that_brute_force_finds(every_play):
    rng, seen = random.Random(5), Counter()
    for play in rng.sample(list(every_play.values()), 600) + list(every_play.values())[:200]:
        natural = rng.sample(play.cards, len(play.cards) - rng.choice([0, 1, 1]))
        if 0 < len(natural) < 20:
            made = (every_play.get(tuple(sorted([*strengths(natural), rank]))) for rank in DECK)
            expected = sorted({named(play) for play in made if play})
            assert sorted(map(named, ZIGONG.readings([*natural, WILD_CARD], {}))) == expected
            seen[min(len(expected), 2)] += 1
    assert min(seen[0], seen[1], seen[2]) > 10


def test_the_one_play_of_21_cards_is_hinted():
    hand = cards_of("3 3 3 4 4 4 5 5 5 6 6 6 7 7 7 8 8 8 9 9 W")
    assert [named(p) for p in hinted_plays(ZIGONG, hand) if len(p.cards) == 21] == [(TRIO_CHAIN, 9)]


def test_the_longest_hints_survive_being_joined_from_their_parts():
    hand = cards_of("8 8 8 9 9 9 T T T J J J Q Q Q K K K A A W")
    plays = hinted_plays(ZIGONG, hand)
    assert max(len(play.cards) for play in plays) == 21
    for play in plays:
        assert outlines(ZIGONG.readings(play.cards, dict(play.wilds))) == outlines([play])
