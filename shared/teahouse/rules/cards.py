"""Playing cards, as the numbers of the contract's Card enum, and their notation."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.text import quoted, words
from teahouse.v1.cards_pb2 import Card, Rank

JACK, QUEEN, KING, ACE = 11, 12, 13, 14
SMALL_JOKER, BIG_JOKER, WILD = 16, 17, 18
DIAMONDS, CLUBS, HEARTS, SPADES = SUITS = 1, 2, 3, 4

RANK_NAMES = {
    **dict(enumerate("23456789TJQKA", start=2)),
    SMALL_JOKER: "BJ",
    BIG_JOKER: "RJ",
    WILD: "W",
}
_RANKS = {name: rank for rank, name in RANK_NAMES.items()}
_RANKS |= {"10": 10, "小王": SMALL_JOKER, "大王": BIG_JOKER}
_SUIT_LETTERS = dict(zip(SUITS, "dchs", strict=True))
_SUITS = {sign: suit for signs in ("DCHS", "♦♣♥♠", "♢♧♡♤") for suit, sign in enumerate(signs, 1)}


def card(rank: int, suit: int = 0) -> Card.ValueType:
    """A card's number. An ordinary rank with no suit is in no deck until `from_deck` adds one."""
    return Card.ValueType(rank * 10 + suit)


def rank_of(card: int) -> Rank.ValueType:
    return Rank.ValueType(card // 10)


def suit_of(card: int) -> int:
    return card % 10


DECK_52 = tuple(card(rank, suit) for rank in range(2, ACE + 1) for suit in SUITS)
DECK_54 = (*DECK_52, card(SMALL_JOKER), card(BIG_JOKER))


def read_card(word: str) -> Card.ValueType:
    name = word.upper()
    if name in _RANKS:
        return card(_RANKS[name])
    rank, suit = _RANKS.get(name[:-1]), _SUITS.get(name[-1:])
    if rank is None or suit is None or rank > ACE:
        raise Unreadable(f"{quoted(word)} is not a card")
    return card(rank, suit)


def read_cards(text: str) -> list[Card.ValueType]:
    return [read_card(word) for word in words(text)]


@cache
def write_card(card: int) -> str:
    return RANK_NAMES[rank_of(card)] + _SUIT_LETTERS.get(suit_of(card), "")


def write_cards(cards: Iterable[int]) -> str:
    return " ".join(map(write_card, cards))


@cache
def write_rank(card: int) -> str:
    return RANK_NAMES[rank_of(card)]


def write_ranks(cards: Iterable[int]) -> str:
    return " ".join(map(write_rank, cards))


def from_deck(
    piles: Sequence[Sequence[int]], deck: Sequence[int], *, suits_count: bool
) -> list[tuple[int, ...]]:
    """Checks that one deck holds all the piles. Where suits don't count, it fills them in."""
    left = Counter(deck)
    every_card = [card for pile in piles for card in pile]
    suitless = {card for card in every_card if rank_of(card) <= ACE and not suit_of(card)}
    if suitless and suits_count:
        raise Unreadable(f"{write_card(min(suitless))} needs a suit: s, h, c or d")

    def take(wanted: int, candidates: Sequence[int]) -> int:
        for candidate in candidates:
            if left[candidate]:
                left[candidate] -= 1
                return candidate
        if any(candidate in deck for candidate in candidates):
            raise Unreadable(f"more copies of {write_card(wanted)} than the deck has")
        raise Unreadable(f"this game's deck has no {write_card(wanted)}")

    for named in every_card:
        if named not in suitless:
            take(named, [named])
    return [
        tuple(take(c, [c + suit for suit in SUITS]) if c in suitless else c for c in pile)
        for pile in piles
    ]
