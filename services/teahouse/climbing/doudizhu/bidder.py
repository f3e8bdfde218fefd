"""What the Dou Dizhu bot says before play starts, from its seat's view alone."""

from teahouse.climbing.doudizhu.worth import hand_worth, tally
from teahouse.climbing.hands import TWO, strength
from teahouse.climbing.moves import BID, CALL, DOUBLE, GRAB, LOOK, PASS, ROB, SHOW
from teahouse.v1 import climbing_pb2 as pb

# The least `hand_strength` with which the bot makes each bid, claim, show or double.
_TO_BID = {1: -26.0, 2: -13.0, 3: -3.0}
_TO_CLAIM = {CALL: -26.0, GRAB: -22.0, ROB: -7.0}
_TO_SHOW = 25.0
_TO_DOUBLE_AS_FARMER = -6.0
_TO_DOUBLE_AS_LANDLORD = 0.0
_FOR_EACH_DOUBLE_AGAINST = 8.0
# Two passes say that the good cards are here or in the kitty, and a third would void the round.
_AFTER_TWO_PASSES = 20.0
_TOP_CARD_WORTH = 3.0
_WHOLE_HAND = 17


def speak(view: pb.ClimbingView, choices: pb.ClimbingChoices) -> pb.ClimbingMove | None:
    if view.phase == pb.CLIMBING_PHASE_DEALING:
        shows = len(view.hand) >= _WHOLE_HAND and hand_strength(view) >= _TO_SHOW
        return pb.ClimbingMove(verb=SHOW) if shows else None
    if not view.seats[view.seat].asked:
        return None
    if LOOK in choices.verbs:
        return pb.ClimbingMove(verb=LOOK)
    if BID in choices.verbs:
        bids = [bid for bid in choices.bids if _claim(view) >= _TO_BID[bid]]
        # With nobody left to outbid, only the hand itself is a reason to raise the stakes.
        sound = [bid for bid in bids if hand_strength(view) >= _TO_BID[bid]]
        if bids:
            return pb.ClimbingMove(verb=BID, bid=max(sound, default=bids[0]))
        return pb.ClimbingMove(verb=PASS)
    [verb] = (verb for verb in choices.verbs if verb != PASS)
    return pb.ClimbingMove(verb=verb if PASS not in choices.verbs or _dares(view, verb) else PASS)


def hand_strength(view: pb.ClimbingView) -> float:
    """The hand's worth, plus a bonus for each 2 or joker, since the others then lack it."""
    top_cards = sum(strength(card) >= TWO for card in view.hand)
    return hand_worth(tally(view.hand)) + _TOP_CARD_WORTH * top_cards


def _claim(view: pb.ClimbingView) -> float:
    passes = sum(seat.last_move.verb == PASS for seat in view.seats)
    return hand_strength(view) + (_AFTER_TWO_PASSES if passes == 2 else 0)


def _dares(view: pb.ClimbingView, verb: pb.ClimbingVerb.ValueType) -> bool:
    if verb == SHOW:
        return hand_strength(view) >= _TO_SHOW
    if verb != DOUBLE:
        return _claim(view) >= _TO_CLAIM[verb]
    is_landlord = view.seat == view.landlord
    against = sum(
        bool(factor.only_seats) and (factor.seat == view.landlord) != is_landlord
        for factor in view.factors
    )
    least = _TO_DOUBLE_AS_LANDLORD if is_landlord else _TO_DOUBLE_AS_FARMER
    return hand_strength(view) >= least + _FOR_EACH_DOUBLE_AGAINST * against
