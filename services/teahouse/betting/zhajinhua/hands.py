"""Zha Jin Hua's hands of three cards."""

from teahouse.betting.hands import Cards, HandValue, Ladder
from teahouse.rules.cards import ACE, rank_of, suit_of
from teahouse.v1 import betting_pb2 as pb

SPECIAL = pb.BETTING_HAND_KIND_SPECIAL
HIGH_CARD = pb.BETTING_HAND_KIND_HIGH_CARD
PAIR = pb.BETTING_HAND_KIND_PAIR
STRAIGHT = pb.BETTING_HAND_KIND_STRAIGHT
FLUSH = pb.BETTING_HAND_KIND_FLUSH
STRAIGHT_FLUSH = pb.BETTING_HAND_KIND_STRAIGHT_FLUSH
TRIPS = pb.BETTING_HAND_KIND_TRIPS

LADDER = Ladder(
    {
        SPECIAL: "特殊",
        HIGH_CARD: "散牌",
        PAIR: "对子",
        STRAIGHT: "顺子",
        FLUSH: "金花",
        STRAIGHT_FLUSH: "顺金",
        TRIPS: "豹子",
    }
)


def classify(held: Cards, options: pb.BettingOptions) -> HandValue:
    high, middle, low = ranks = sorted(map(rank_of, held), reverse=True)
    flush = len(set(map(suit_of, held))) == 1
    if high == low:
        return LADDER.hand(TRIPS, high)
    if middle in (high, low):
        return LADDER.hand(PAIR, middle, low if middle == high else high)
    if run := _as_straight(high, middle, low, options):
        return LADDER.hand(STRAIGHT_FLUSH if flush else STRAIGHT, *run)
    if flush:
        return LADDER.hand(FLUSH, *ranks)
    return LADDER.hand(SPECIAL if ranks == [5, 3, 2] else HIGH_CARD, *ranks)


def beats(hand: HandValue, other: HandValue) -> bool:
    if {hand.kind, other.kind} == {SPECIAL, TRIPS}:
        return hand.kind == SPECIAL
    return hand > other


def _as_straight(high: int, middle: int, low: int, options: pb.BettingOptions) -> tuple[int, ...]:
    """The ranks by which three different ones compare as a straight; empty if they are none."""
    if (high, middle, low) != (ACE, 3, 2):
        return (high, middle) if high - low == 2 else ()
    if options.a23 == pb.BETTING_ACE_STRAIGHT_NONE:
        return ()
    return (ACE, 3) if options.a23 == pb.BETTING_ACE_STRAIGHT_SECOND else (3, 2)
