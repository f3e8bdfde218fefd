"""Che Xuan's deck, the order of its halves, and the ways to split four cards."""

from functools import cache
from typing import NamedTuple

from teahouse.betting.hands import Cards, HandValue, Ladder
from teahouse.rules import cards
from teahouse.v1 import betting_pb2 as pb
from teahouse.v1.cards_pb2 import Card

DECK = tuple(
    sorted(
        cards.read_cards(
            "Qh Qd 2h 2d Js Jc 5s 5c 9s 9c 3h RJ "
            "4s 4h 4c 4d 6s 6h 6c 6d 7s 7h 7c 7d 8s 8h 8c 8d Ts Th Tc Td"
        )
    )
)

POINTS = [pb.BettingHandKind.Value(f"BETTING_HAND_KIND_POINTS_{points}") for points in range(10)]
LADDER = Ladder(
    {
        **{kind: f"{digit}点" for kind, digit in zip(POINTS, "零一二三四五六七八九", strict=True)},
        pb.BETTING_HAND_KIND_EARTH_GANG: "地杠",
        pb.BETTING_HAND_KIND_HEAVEN_GANG: "天杠",
        pb.BETTING_HAND_KIND_NAI_GOU: "奶狗",
        pb.BETTING_HAND_KIND_PLAIN_PAIR: "对子",
        pb.BETTING_HAND_KIND_LOW_PAIR: "下四对",
        pb.BETTING_HAND_KIND_MIDDLE_PAIR: "中三对",
        pb.BETTING_HAND_KIND_HARMONY: "和牌",
        pb.BETTING_HAND_KIND_HUMAN: "人牌",
        pb.BETTING_HAND_KIND_EARTH: "地牌",
        pb.BETTING_HAND_KIND_HEAVEN: "天牌",
        pb.BETTING_HAND_KIND_DING_HUANG: "丁皇",
    }
)
# The faces from low to high, each row under the kind that a pair of one of them makes.
_ROWS = {
    pb.BETTING_HAND_KIND_PLAIN_PAIR: ("b5", "b7", "b8", "b9", "r3", "RJ"),
    pb.BETTING_HAND_KIND_LOW_PAIR: ("bJ", "rT", "r6", "r7"),
    pb.BETTING_HAND_KIND_MIDDLE_PAIR: ("bT", "b4", "b6"),
    pb.BETTING_HAND_KIND_HARMONY: ("r4",),
    pb.BETTING_HAND_KIND_HUMAN: ("r8",),
    pb.BETTING_HAND_KIND_EARTH: ("r2",),
    pb.BETTING_HAND_KIND_HEAVEN: ("rQ",),
}
_PAIR_KINDS = {face: kind for kind, row in _ROWS.items() for face in row}
_ODD_COUPLES = {
    frozenset({3, cards.BIG_JOKER}): pb.BETTING_HAND_KIND_DING_HUANG,
    frozenset({cards.QUEEN, 9}): pb.BETTING_HAND_KIND_NAI_GOU,
    frozenset({cards.QUEEN, 8}): pb.BETTING_HAND_KIND_HEAVEN_GANG,
    frozenset({2, 8}): pb.BETTING_HAND_KIND_EARTH_GANG,
}
_FLOWERS = {
    pb.BETTING_HAND_KIND_THREE_FLOWERS_TEN: ("rT", "bT", "bJ"),
    pb.BETTING_HAND_KIND_THREE_FLOWERS_SIX: ("r6", "b6", "RJ"),
}


class Split(NamedTuple):
    """A hand's two halves. Splits sort in the order in which they collect: by tail, then head."""

    tail: HandValue
    head: HandValue

    def beats(self, other: "Split") -> bool:
        return self != other and self.tail >= other.tail and self.head >= other.head


class Flowers(NamedTuple):
    """Three cards that let a seat take its stake back and leave the round."""

    kind: pb.BettingHandKind.ValueType
    cards: Cards


def face(card: int) -> str:
    """Its colour and rank, such as r8: the suit matters no further."""
    name = cards.RANK_NAMES[cards.rank_of(card)]
    if name == "RJ":
        return name
    return ("r" if cards.suit_of(card) in (cards.HEARTS, cards.DIAMONDS) else "b") + name


@cache
def classify(one: int, other: int) -> HandValue:
    if face(one) == face(other):
        return LADDER.hand(_PAIR_KINDS[face(one)])
    ranks = [cards.rank_of(one), cards.rank_of(other)]
    if kind := _ODD_COUPLES.get(frozenset(ranks)):
        return LADDER.hand(kind)
    # The last digits of J and Q, ranks 11 and 12, are already the 1 and 2 that they count.
    total = sum(6 if rank == cards.BIG_JOKER else rank for rank in ranks)
    higher_card = max(LADDER.levels[_PAIR_KINDS[face(card)]] for card in (one, other))
    return LADDER.hand(POINTS[total % 10], higher_card)


def arrange(held: Cards, half: Cards) -> list[Card.ValueType]:
    """Orders the four cards head first, in a way that does not show which half was named."""
    rest = [card for card in held if card not in half]
    tail, head = sorted([list(half), rest], key=lambda pair: (classify(*pair), max(pair)))
    return head + tail


def split_of(arranged: Cards) -> Split:
    return Split(tail=classify(*arranged[2:]), head=classify(*arranged[:2]))


def arrangements(held: Cards) -> list[list[Card.ValueType]]:
    """All three ways to split the cards, ordered by the highest tail, then the highest head."""
    ways = [arrange(held, [held[0], partner]) for partner in held[1:]]
    return sorted(ways, key=split_of, reverse=True)


def three_flowers(held: Cards) -> Flowers | None:
    """Finds three flowers. Of two cards that would do, it takes the later, which may be face up."""
    by_face = {face(card): card for card in held}
    for kind, faces in _FLOWERS.items():
        if all(wanted in by_face for wanted in faces):
            return Flowers(kind, [by_face[wanted] for wanted in faces])
    return None
