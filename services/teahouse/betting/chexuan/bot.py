"""Bets by how its cards fare when it imagines the rest of the deal."""

from typing import NamedTuple

from teahouse.betting.chexuan.halves import DECK, Split, classify
from teahouse.betting.hands import Cards
from teahouse.betting.imagining import filled, holdings_to_choose_from, rivals, unseen_cards
from teahouse.betting.moves import (
    ALL_IN,
    BASKET,
    CALL,
    FOLD,
    PASS,
    RAISE,
    REST,
    SPLIT,
    Verb,
    amount_move,
)
from teahouse.rules.shuffle import RandomStream
from teahouse.v1.betting_pb2 import BettingChoices, BettingMove, BettingSeat, BettingView
from teahouse.v1.cards_pb2 import Card

_HAND_SIZE = 4
_HANDS_IMAGINED = 72
# Two face-down cards vary widely, so the better of two imagined holdings is already strong.
_MAX_HOLDINGS = 2
# What it must expect to gain on each coin that is staked and matched.
_TO_BET = 0.1
_TO_RAISE = 0.4
_BLUFF_ONE_IN = 8


class _Prospects(NamedTuple):
    gain: float  # in stakes, if every rival matches its own
    collects_first: float  # the chance, which is also that of taking what folded seats left


def choose(view: BettingView, choices: BettingChoices, stream: RandomStream) -> BettingMove | None:
    if view.seat not in view.waiting:
        return None
    if BASKET in choices.verbs:
        return amount_move(BASKET, choices.min_amount_gold * (2 + stream.below(3)), choices)
    if PASS in choices.verbs:
        return BettingMove(verb=PASS)
    if SPLIT in choices.verbs:
        return BettingMove(verb=SPLIT, cards=choices.splits[0].cards)
    prospects, others = _prospects(view, stream), rivals(view)
    if REST in choices.verbs:
        bluffs = len(others) <= 2 and not stream.below(_BLUFF_ONE_IN)
        return _raise(view, choices) if prospects.gain >= _TO_BET or bluffs else _say(REST)
    if prospects.gain >= _TO_RAISE:
        return _raise(view, choices)
    stake_gold = view.seats[view.seat].stake_gold
    folded_gold = view.pot_gold - stake_gold - sum(rival.stake_gold for rival in others)
    called_gold = stake_gold + (choices.call_gold or choices.all_in_gold)
    if called_gold * prospects.gain + folded_gold * prospects.collects_first < -stake_gold:
        return _say(FOLD)
    return _say(CALL if CALL in choices.verbs else ALL_IN)


def _say(verb: Verb) -> BettingMove:
    return BettingMove(verb=verb)


def _raise(view: BettingView, choices: BettingChoices) -> BettingMove:
    """Raises by the size of the pot whatever it holds, so that the amount gives nothing away."""
    if RAISE not in choices.verbs:
        return _say(ALL_IN)
    return amount_move(RAISE, view.pot_gold, choices)


def _prospects(view: BettingView, stream: RandomStream) -> _Prospects:
    unseen, others = unseen_cards(view, DECK), rivals(view)
    deals, gain, firsts = _HANDS_IMAGINED // (1 + len(others)), 0, 0
    for _ in range(deals):
        left = list(unseen)
        own = _best_split(filled(view.cards, _HAND_SIZE, left, stream))
        splits = [_imagine(rival, view, left, stream) for rival in others]
        # A loser's stake goes to the first in the order of those that beat it.
        earlier = [split for split in splits if split > own]
        gain += sum(own.beats(s) and not any(e.beats(s) for e in earlier) for s in splits)
        gain -= any(split.beats(own) for split in earlier)
        firsts += not earlier
    return _Prospects(gain / deals, firsts / deals)


def _imagine(
    rival: BettingSeat, view: BettingView, left: list[Card.ValueType], stream: RandomStream
) -> Split:
    tries = min(_MAX_HOLDINGS, holdings_to_choose_from(rival, view, stream))
    face_up = list(rival.face_up)
    hands = [filled(face_up, _HAND_SIZE, list(left), stream) for _ in range(tries)]
    split, hand = max((_best_split(hand), hand) for hand in hands)
    for card in hand[len(face_up) :]:
        left.remove(card)
    return split


def _best_split(held: Cards) -> Split:
    a, b, c, d = held
    ways = [(classify(a, b), classify(c, d)), (classify(a, c), classify(b, d))]
    ways.append((classify(a, d), classify(b, c)))
    return Split(*max([way if way[0] < way[1] else way[::-1] for way in ways]))
