"""Climbing moves and positions as records write them."""

import re
from collections.abc import Iterable, Sequence

from teahouse.climbing.moves import verb_word
from teahouse.climbing.rulebook import Play, kind_word, wild_uses
from teahouse.rules import cards
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.fields import Fields, within
from teahouse.rules.parsing.text import (
    check_no_arguments,
    enum_words,
    plain,
    quoted,
    unknown,
    whole_number,
    words,
)
from teahouse.rules.records.card_notation import read_deal, with_suit
from teahouse.rules.round import Position
from teahouse.v1.cards_pb2 import Card
from teahouse.v1.climbing_pb2 import ClimbingMove, ClimbingVerb, WildUse

_VERBS = enum_words(ClimbingVerb.DESCRIPTOR)
_SPACED_EQUALS = re.compile(" ?= ?")


def read_position(fields: Fields, deck: Sequence[int]) -> Position:
    return read_deal(fields, deck, suits_count=False)


def write_position(position: Position) -> dict[str, object]:
    return {
        "hands": [cards.write_cards(hand) for hand in position.hands],
        "stock": cards.write_cards(position.stock),
    }


def read_move(verb: str, arguments: str) -> ClimbingMove:
    if verb not in _VERBS:
        raise unknown("verb", verb, _VERBS)
    move = ClimbingMove(verb=ClimbingVerb.ValueType(_VERBS[verb]))
    if verb == "play":
        named, uses = read_play(arguments)
        move.cards.extend(with_suit(card, suits_count=False) for card in named)
        move.wilds.extend(uses)
    elif verb == "bid":
        move.bid = within("a bid", whole_number(arguments), 1, 3)
    else:
        check_no_arguments(verb, arguments)
    return move


def write_move(move: ClimbingMove) -> str:
    verb = verb_word(move.verb)
    if verb == "play":
        return f"play {write_play(move.cards[:], move.wilds[:])}"
    return f"bid {move.bid}" if verb == "bid" else verb


def read_play(text: str) -> tuple[list[Card.ValueType], list[WildUse]]:
    """Cards, of which a wild one may say what it stands for: 5 5 W=5."""
    named, uses = [], []
    for word in words(_SPACED_EQUALS.sub("=", plain(text))):
        name, equals, stands_for = word.partition("=")
        if equals and not (name and stands_for):
            raise Unreadable(f"{quoted(word)} is not a card: a wild one is written like W=5")
        named.append(cards.read_card(name))
        if equals:
            uses.append(WildUse(card=named[-1], rank=cards.rank_of(cards.read_card(stands_for))))
    return named, uses


def write_play(played: Iterable[int], uses: Iterable[WildUse]) -> str:
    stands_for: dict[int, str] = {use.card: f"={cards.RANK_NAMES[use.rank]}" for use in uses}
    return " ".join([cards.write_rank(card) + stands_for.get(card, "") for card in played])


def write_reading(play: Play) -> str:
    return write_play(play.cards, wild_uses(play.wilds))


def write_readings(plays: Iterable[Play]) -> str:
    return " or ".join(f"{write_reading(play)} ({kind_word(play.kind)})" for play in plays)
