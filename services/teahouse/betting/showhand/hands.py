"""Show Hand's hands. A card's number already orders it by rank, then ♠ ♥ ♣ ♦."""

from teahouse.betting.hands import Cards, HandValue, Ladder
from teahouse.rules.cards import ACE, DECK_52, JACK, rank_of, suit_of
from teahouse.v1 import betting_pb2 as pb

DECK = tuple(card for card in DECK_52 if rank_of(card) >= 8)

HIGH_CARD = pb.BETTING_HAND_KIND_HIGH_CARD
PAIR = pb.BETTING_HAND_KIND_PAIR
TWO_PAIR = pb.BETTING_HAND_KIND_TWO_PAIR
THREE_OF_A_KIND = pb.BETTING_HAND_KIND_THREE_OF_A_KIND
STRAIGHT = pb.BETTING_HAND_KIND_STRAIGHT
FLUSH = pb.BETTING_HAND_KIND_FLUSH
FULL_HOUSE = pb.BETTING_HAND_KIND_FULL_HOUSE
FOUR_OF_A_KIND = pb.BETTING_HAND_KIND_FOUR_OF_A_KIND
STRAIGHT_FLUSH = pb.BETTING_HAND_KIND_STRAIGHT_FLUSH

LADDER = Ladder(
    {
        HIGH_CARD: "乌龙",
        PAIR: "对子",
        TWO_PAIR: "两对",
        THREE_OF_A_KIND: "三条",
        STRAIGHT: "顺子",
        FLUSH: "同花",
        FULL_HOUSE: "葫芦",
        FOUR_OF_A_KIND: "铁支",
        STRAIGHT_FLUSH: "同花顺",
    }
)
_LOWEST_STRAIGHT = [ACE, JACK, 10, 9, 8]


def classify(cards: Cards) -> HandValue:
    """Values a hand, or part of one. Fewer than five cards make no straight or flush."""
    by_rank: dict[int, list[int]] = {}
    for card in sorted(cards, reverse=True):
        by_rank.setdefault(rank_of(card), []).append(card)
    groups = sorted(by_rank.values(), key=len, reverse=True)
    ranks = [rank_of(group[0]) for group in groups]
    best = groups[0][0]
    match [len(group) for group in groups]:
        case [4, *_]:
            return LADDER.hand(FOUR_OF_A_KIND, ranks[0])
        case [3, 2]:
            return LADDER.hand(FULL_HOUSE, ranks[0])
        case [3, *_]:
            return LADDER.hand(THREE_OF_A_KIND, ranks[0])
        case [2, 2, *_]:
            return LADDER.hand(TWO_PAIR, *ranks, suit_of(best))
        case [2, *_]:
            return LADDER.hand(PAIR, best)
    flush = len(cards) == 5 and len(set(map(suit_of, cards))) == 1
    if len(cards) == 5 and (ranks[0] - ranks[4] == 4 or ranks == _LOWEST_STRAIGHT):
        top = by_rank[JACK][0] if ranks == _LOWEST_STRAIGHT else best
        return LADDER.hand(STRAIGHT_FLUSH if flush else STRAIGHT, top)
    return LADDER.hand(FLUSH, *ranks, suit_of(best)) if flush else LADDER.hand(HIGH_CARD, best)
