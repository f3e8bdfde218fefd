"""Simple players for `teahouse arena` to measure the bots against."""

from teahouse.betting.moves import (
    ALL_IN,
    BASKET,
    BET,
    CALL,
    CHECK,
    COMPARE,
    FOLD,
    GRAB,
    LOOK,
    PASS,
    RAISE,
    REST,
    SHOW,
    SPLIT,
    Verb,
    amount_move,
    offered_moves,
)
from teahouse.rules.cards import rank_of, suit_of
from teahouse.rules.shuffle import RandomStream
from teahouse.rules.strategy import Strategy
from teahouse.v1.betting_pb2 import BettingChoices, BettingMove, BettingView

_STAYING_IN = CHECK, REST, CALL, COMPARE, ALL_IN, BASKET, PASS, BET, SHOW, SPLIT


def calling(view: BettingView, choices: BettingChoices, stream: RandomStream) -> BettingMove:
    """Never folds or raises, and stakes the least that it may."""
    return _first_offered(choices, *_STAYING_IN)


def raising(view: BettingView, choices: BettingChoices, stream: RandomStream) -> BettingMove:
    """Stakes the most that it may whatever it holds, and always wants the bank."""
    for verb in RAISE, BET, BASKET:
        if verb in choices.verbs:
            return amount_move(verb, choices.max_amount_gold, choices)
    return _first_offered(choices, GRAB, *_STAYING_IN)


def tight(view: BettingView, choices: BettingChoices, stream: RandomStream) -> BettingMove:
    """Raises with a pair, or with a flush in Zha Jin Hua. With less, it folds to any bet."""
    if LOOK in choices.verbs:
        return BettingMove(verb=LOOK)
    if FOLD not in choices.verbs:
        return calling(view, choices, stream)
    paired = len(set(map(rank_of, view.cards))) < len(view.cards)
    flush = bool(view.unit_gold) and len(set(map(suit_of, view.cards))) == 1
    if paired or flush:
        return raising(view, choices, stream)
    return _first_offered(choices, CHECK, REST, FOLD)


def _first_offered(choices: BettingChoices, *verbs: Verb) -> BettingMove:
    verb = next(verb for verb in verbs if verb in choices.verbs)
    return next(move for move in offered_moves(choices) if move.verb == verb)


BASELINES: dict[str, Strategy] = {"calling": calling, "raising": raising, "tight": tight}
