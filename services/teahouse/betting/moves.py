"""The form of a betting move, and the moves that a prompt offers."""

from collections.abc import Sequence
from typing import TypeAlias

from teahouse.rules.amounts import some_amounts
from teahouse.rules.parsing.errors import Refusal, check_amount, malformed_move
from teahouse.rules.parsing.text import enum_word
from teahouse.v1.betting_pb2 import BettingChoices, BettingMove, BettingVerb
from teahouse.v1.cards_pb2 import Card
from teahouse.v1.errors_pb2 import Reason

Verb: TypeAlias = BettingVerb.ValueType

FOLD = BettingVerb.BETTING_VERB_FOLD
LEAVE = BettingVerb.BETTING_VERB_LEAVE
LOOK = BettingVerb.BETTING_VERB_LOOK
CALL = BettingVerb.BETTING_VERB_CALL
RAISE = BettingVerb.BETTING_VERB_RAISE
COMPARE = BettingVerb.BETTING_VERB_COMPARE
CHECK = BettingVerb.BETTING_VERB_CHECK
SHOW_HAND = BettingVerb.BETTING_VERB_SHOW_HAND
BASKET = BettingVerb.BETTING_VERB_BASKET
ANTE = BettingVerb.BETTING_VERB_ANTE
PASS = BettingVerb.BETTING_VERB_PASS
REST = BettingVerb.BETTING_VERB_REST
ALL_IN = BettingVerb.BETTING_VERB_ALL_IN
SPLIT = BettingVerb.BETTING_VERB_SPLIT
GRAB = BettingVerb.BETTING_VERB_GRAB
BET = BettingVerb.BETTING_VERB_BET
SHOW = BettingVerb.BETTING_VERB_SHOW
RESIGN = BettingVerb.BETTING_VERB_RESIGN

# The verbs that take an amount, and what a refusal calls it.
AMOUNT_NAMES = {RAISE: "a raise", BASKET: "a basket", ANTE: "an ante", BET: "a bet"}
TOO_MUCH_GOLD = 2**63 - 1  # stands for any amount that the field can't hold
_CARDS = frozenset(Card.values()) - {Card.CARD_UNSPECIFIED}


def verb_word(verb: Verb) -> str:
    return enum_word(BettingVerb.DESCRIPTOR, verb)


def check_form(move: BettingMove, verbs: Sequence[Verb]) -> None:
    if move.verb not in verbs:
        raise malformed_move(f"this game's moves are {', '.join(map(verb_word, verbs))}")
    if move.amount_gold and move.verb not in AMOUNT_NAMES:
        raise malformed_move(f"{verb_word(move.verb)} takes no amount")
    if move.cards and move.verb != SPLIT:
        raise malformed_move(f"{verb_word(move.verb)} takes no cards")
    if move.HasField("opponent") != (move.verb == COMPARE):
        raise malformed_move("compare names an opponent, and no other move does")
    if not _CARDS.issuperset(move.cards):
        raise malformed_move("each card of a split must be a real one")


def check_range(move: BettingMove, least: int, most: int) -> None:
    what = AMOUNT_NAMES[move.verb]
    if move.amount_gold == TOO_MUCH_GOLD:
        message = f"{what} must be from {least} to {most}, not a number that long"
        raise Refusal(Reason.REASON_AMOUNT_OUT_OF_RANGE, message, min=least, max=most)
    check_amount(what, move.amount_gold, least, most)


def offered_moves(choices: BettingChoices) -> list[BettingMove]:
    return [move for verb in choices.verbs for move in _moves_with(verb, choices)]


def amount_move(verb: Verb, wanted_gold: int, choices: BettingChoices) -> BettingMove:
    """A move with the allowed amount that is nearest to the one wanted."""
    amount = max(choices.min_amount_gold, min(wanted_gold, choices.max_amount_gold))
    return BettingMove(verb=verb, amount_gold=amount)


def _moves_with(verb: Verb, choices: BettingChoices) -> list[BettingMove]:
    if verb in AMOUNT_NAMES:
        amounts = some_amounts(choices.min_amount_gold, choices.max_amount_gold)
        return [BettingMove(verb=verb, amount_gold=amount) for amount in amounts]
    if verb == COMPARE:
        return [BettingMove(verb=verb, opponent=seat) for seat in choices.opponents]
    if verb == SPLIT:
        return [BettingMove(verb=verb, cards=split.cards) for split in choices.splits]
    return [BettingMove(verb=verb)]
