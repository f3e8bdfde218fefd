"""Gan Deng Yan's combinations, and which beats which."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from teahouse.climbing.hands import LOWEST, TWO, Hand, strength
from teahouse.climbing.hints import encode, part
from teahouse.climbing.rulebook import Factor, Pattern, Play, Rulebook, lay_out
from teahouse.rules.cards import ACE, BIG_JOKER, SMALL_JOKER, card
from teahouse.v1 import climbing_pb2 as pb

SINGLE = pb.COMBINATION_KIND_SINGLE
PAIR = pb.COMBINATION_KIND_PAIR
STRAIGHT = pb.COMBINATION_KIND_STRAIGHT
PAIR_CHAIN = pb.COMBINATION_KIND_PAIR_CHAIN
BOMB = pb.COMBINATION_KIND_BOMB
HYDROGEN_BOMB = pb.COMBINATION_KIND_HYDROGEN_BOMB
JOKER_BOMB = pb.COMBINATION_KIND_JOKER_BOMB
JOKER_BOMB_WITH_BOMB = pb.COMBINATION_KIND_JOKER_BOMB_WITH_BOMB
JOKER_BOMB_WITH_HYDROGEN = pb.COMBINATION_KIND_JOKER_BOMB_WITH_HYDROGEN

JOKER_CARDS = card(SMALL_JOKER), card(BIG_JOKER)
_JOKER_POWER = 3
POWERS = {
    BOMB: 1,
    HYDROGEN_BOMB: 2,
    JOKER_BOMB: _JOKER_POWER,
    JOKER_BOMB_WITH_BOMB: _JOKER_POWER,
    JOKER_BOMB_WITH_HYDROGEN: _JOKER_POWER,
}
_FACTORS = {
    BOMB: Factor(pb.CLIMBING_FACTOR_KIND_BOMB, 2),
    HYDROGEN_BOMB: Factor(pb.CLIMBING_FACTOR_KIND_HYDROGEN_BOMB, 4),
    JOKER_BOMB: Factor(pb.CLIMBING_FACTOR_KIND_JOKER_BOMB, 4),
    JOKER_BOMB_WITH_BOMB: Factor(pb.CLIMBING_FACTOR_KIND_JOKER_BOMB, 8),
    JOKER_BOMB_WITH_HYDROGEN: Factor(pb.CLIMBING_FACTOR_KIND_JOKER_BOMB, 16),
}
_RANKS = range(LOWEST, TWO + 1)


def _every_pattern() -> Iterator[Pattern]:
    jokers = SMALL_JOKER, BIG_JOKER
    yield Pattern(JOKER_BOMB, BIG_JOKER, jokers)
    for top in _RANKS:
        for kind, width in (SINGLE, 1), (PAIR, 2), (BOMB, 3), (HYDROGEN_BOMB, 4):
            yield Pattern(kind, top, (top,) * width)
        for kind, width in (JOKER_BOMB_WITH_BOMB, 3), (JOKER_BOMB_WITH_HYDROGEN, 4):
            yield Pattern(kind, top, (top,) * width + jokers)
    for top in range(LOWEST, ACE + 1):
        for kind, width, shortest in (STRAIGHT, 1, 3), (PAIR_CHAIN, 2, 2):
            for start in range(top - shortest + 1, LOWEST - 1, -1):
                yield Pattern(kind, top, tuple(sorted([*range(start, top + 1)] * width)))


# The game has few enough combinations to list them all.
_PATTERNS = {pattern.strengths: pattern for pattern in _every_pattern()}
_NEEDS = [(pattern, Counter(pattern.strengths)) for pattern in _PATTERNS.values()]


@dataclass(frozen=True)
class GandengyanRulebook(Rulebook):
    """Gan Deng Yan's combinations, in which the jokers are wild."""

    wild_cards = JOKER_CARDS
    stand_ins = _RANKS

    def classify(self, strengths: Sequence[int]) -> Pattern | None:
        return _PATTERNS.get(tuple(sorted(strengths)))

    def beats(self, play: Play, last: Play) -> bool:
        power, last_power = POWERS.get(play.kind, 0), POWERS.get(last.kind, 0)
        if power != last_power or power == _JOKER_POWER:
            return power > last_power
        if play.kind != last.kind or len(play.cards) != len(last.cards):
            return False
        if power or play.top == TWO:
            return play.top > last.top
        return play.top == last.top + 1

    def factor(self, play: Play) -> Factor | None:
        return _FACTORS.get(play.kind)

    def hints(self, hand: Hand, last: Play | None = None) -> bytes:
        plays = self.plays_in(hand, last)
        return b"".join(encode(play.kind, play.top, part(play.cards, play.wilds)) for play in plays)

    def plays_in(self, hand: Hand, last: Play | None = None) -> list[Play]:
        groups = hand.groups
        held = {rank: len(cards) for rank, cards in groups.items()}
        jokers = [joker for joker in JOKER_CARDS if joker in hand.cards]
        plays: list[Play] = []
        for pattern, needs in _NEEDS:
            if len(pattern.strengths) > len(hand.cards):
                continue
            spare = [] if POWERS.get(pattern.kind) == _JOKER_POWER else jokers
            lacking = [
                rank for rank, need in needs.items() for _ in range(need - held.get(rank, 0))
            ]
            if len(lacking) <= len(spare):
                plays += _ways_to_make(pattern, groups, spare, lacking)
        legal = [play for play in plays if last is None or self.beats(play, last)]
        return sorted(legal, key=self._cost)

    def _cost(self, play: Play) -> tuple[int, ...]:
        factor = self.factor(play)
        return POWERS.get(play.kind, 0), factor.times if factor else 1, play.top, len(play.wilds)

    def why_none(self, cards: Sequence[int]) -> str:
        natural = [strength(card) for card in cards if card not in JOKER_CARDS]
        if not natural:
            return "a joker needs a natural card beside it, unless both are played as themselves"
        if len(natural) < len(cards):
            if self.readings(cards, {}):
                return "the jokers would have to be read another way"
            return "there is no rank that a joker could stand for to make one"
        ranks, widths = sorted(set(natural)), set(Counter(natural).values())
        if widths in ({1}, {2}) and ranks[-1] - ranks[0] == len(ranks) - 1:
            return "a chain runs from 3 to A" if ranks[-1] > ACE else "a straight needs three cards"
        return "the cards are neither of one rank nor a chain of singles or pairs"


def _ways_to_make(
    pattern: Pattern, groups: dict[int, tuple[int, ...]], jokers: Sequence[int], lacking: list[int]
) -> Iterator[Play]:
    """Each way to make a pattern. Jokers fill its gaps, and may replace some held cards too."""
    for count in range(len(lacking), min(len(jokers), len(pattern.strengths) - 1) + 1):
        natural = list((Counter(pattern.strengths) - Counter(lacking)).elements())
        for replaced in dict.fromkeys(combinations(natural, count - len(lacking))):
            kept = Counter(natural) - Counter(replaced)
            cards = [card for rank, number in kept.items() for card in groups[rank][:number]]
            for used in combinations(jokers, count):
                wilds = tuple(zip(used, sorted([*lacking, *replaced]), strict=True))
                yield lay_out(pattern, cards, wilds)
