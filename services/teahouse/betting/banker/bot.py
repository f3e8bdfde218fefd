"""The bot of Niu Niu and Ma Gu, which asks for the bank, and bets the least when it has not got it.

Every decision that matters comes before the cards, and ties go to the banker, so the bank is the
only edge.
"""

from teahouse.betting.moves import BET, GRAB, SHOW, SPLIT
from teahouse.rules.shuffle import RandomStream
from teahouse.v1.betting_pb2 import BettingChoices, BettingMove, BettingView


def choose(view: BettingView, choices: BettingChoices, stream: RandomStream) -> BettingMove | None:
    if view.seat not in view.waiting:
        return None
    if GRAB in choices.verbs:
        return BettingMove(verb=GRAB)
    if BET in choices.verbs:
        return BettingMove(verb=BET, amount_gold=choices.min_amount_gold)
    if SPLIT in choices.verbs:
        return BettingMove(verb=SPLIT, cards=choices.splits[0].cards)
    return BettingMove(verb=SHOW)
