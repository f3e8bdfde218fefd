"""Which plays a Dou Dizhu room allows, and which beats which."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from teahouse.climbing.doudizhu import shapes
from teahouse.climbing.doudizhu.finder import Finder
from teahouse.climbing.doudizhu.shapes import ALL_KINDS, BOMB, ROCKET
from teahouse.climbing.doudizhu.wild_finder import WILD_CARD, WildFinder
from teahouse.climbing.hands import LOWEST, Hand, strength
from teahouse.climbing.rulebook import Cards, Factor, Kind, Pattern, Play, Rulebook
from teahouse.rules.cards import ACE, BIG_JOKER, WILD
from teahouse.v1 import climbing_pb2 as pb

POWERS = {BOMB: 1, ROCKET: 2}
_FACTORS = {
    BOMB: Factor(pb.CLIMBING_FACTOR_KIND_BOMB, 2),
    ROCKET: Factor(pb.CLIMBING_FACTOR_KIND_ROCKET, 2),
}


@dataclass(frozen=True)
class DoudizhuRulebook(Rulebook):
    """Dou Dizhu's combinations, less any kinds that the variant or the room leaves out."""

    kinds: frozenset[Kind] = ALL_KINDS
    max_cards: int = 20
    wild_cards: Cards = ()
    stand_ins = range(LOWEST, BIG_JOKER + 1)

    def without(self, *kinds: Kind) -> "DoudizhuRulebook":
        return replace(self, kinds=self.kinds.difference(kinds))

    def classify(self, strengths: Sequence[int]) -> Pattern | None:
        if len(strengths) > self.max_cards:
            return None
        return shapes.classify(tuple(strengths), self.kinds)

    def beats(self, play: Play, last: Play) -> bool:
        if play.kind == last.kind and len(play.cards) == len(last.cards):
            return play.top > last.top
        # A bomb over any ordinary play, and the rocket over a bomb.
        return POWERS.get(play.kind, 0) > POWERS.get(last.kind, 0)

    def factor(self, play: Play) -> Factor | None:
        return _FACTORS.get(play.kind)

    def strands_the_wild(self, hand: Sequence[int], cards: Sequence[int]) -> bool:
        return len(cards) == len(hand) - 1 and WILD_CARD in hand and WILD_CARD not in cards

    def hints(self, hand: Hand, last: Play | None = None) -> bytes:
        finder = (WildFinder if WILD in hand.groups else Finder)(hand.groups, self.max_cards)
        if last is None:
            return finder.leads(self.kinds) + finder.bombs() + finder.rockets()
        if last.kind == ROCKET:
            return b""
        higher = finder.plays(last.kind, len(last.cards), last.top)
        return higher + (b"" if last.kind == BOMB else finder.bombs()) + finder.rockets()

    def why_none(self, cards: Sequence[int]) -> str:
        if len(cards) > self.max_cards:
            return f"no play has more than {self.max_cards} cards"
        if replace(self, kinds=ALL_KINDS).readings(cards, {}) and not self.readings(cards, {}):
            return "this room does not allow that kind"
        if WILD_CARD in cards:
            if len(cards) == 1:
                return "W is never played alone"
            if self.readings(cards, {}):
                return "W would have to stand for another card"
            return "there is no card that W could stand for to make one"
        counts = Counter(map(strength, cards))
        ranks, widths = sorted(counts), set(counts.values())
        if len(widths) == 1 and widths != {4} and ranks[-1] - ranks[0] == len(ranks) - 1:
            if ranks[-1] > ACE:
                return "a chain runs from 3 to A"
            if widths == {1}:
                return "a straight needs five cards"
            return "a pair chain needs three pairs"
        if max(widths) >= 3:
            return "the attached cards do not fit"
        return "the cards are neither of one rank nor a chain"
