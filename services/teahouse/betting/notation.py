"""Betting moves as records write them."""

import re
from collections.abc import Sequence

from teahouse.betting.moves import AMOUNT_NAMES, COMPARE, SPLIT, TOO_MUCH_GOLD, Verb, verb_word
from teahouse.rules import cards
from teahouse.rules.parsing.fields import within
from teahouse.rules.parsing.text import check_no_arguments, unknown, whole_number
from teahouse.rules.records.card_notation import with_suit
from teahouse.v1.betting_pb2 import BettingMove

_LAST_SEAT = 5


def read_move(
    word: str, arguments: str, verbs: Sequence[Verb], *, suits_count: bool
) -> BettingMove:
    known = {verb_word(verb): verb for verb in verbs}
    if (verb := known.get(word)) is None:
        raise unknown("verb", word, known)
    if verb in AMOUNT_NAMES:
        return BettingMove(verb=verb, amount_gold=_read_amount(arguments))
    if verb == COMPARE:
        opponent = within("a seat", whole_number(arguments), 0, _LAST_SEAT)
        return BettingMove(verb=verb, opponent=opponent)
    if verb == SPLIT:
        named = [with_suit(card, suits_count=suits_count) for card in cards.read_cards(arguments)]
        return BettingMove(verb=verb, cards=named)
    check_no_arguments(word, arguments)
    return BettingMove(verb=verb)


def write_move(move: BettingMove) -> str:
    word = verb_word(move.verb)
    if move.verb in AMOUNT_NAMES:
        return f"{word} {move.amount_gold}"
    if move.verb == COMPARE:
        return f"{word} {move.opponent}"
    return f"{word} {cards.write_cards(move.cards)}" if move.cards else word


def _read_amount(word: str) -> int:
    """An amount too long for its field is passed on as too much, so the refusal gives the range."""
    return TOO_MUCH_GOLD if re.fullmatch("-?[1-9][0-9]{18,}", word) else whole_number(word)
