"""A liar's dice player that goes by the odds of the other cups, and by what their owners bid."""

from functools import cache
from math import comb

from teahouse.dice.liars import bids
from teahouse.dice.liars.bids import DICE_IN_A_CUP, FULL_CUP_COUNT
from teahouse.rules.shuffle import Stream
from teahouse.v1.dice_pb2 import DiceMove, LiarsBid, LiarsChoices, LiarsView

# A double adds as much to a loss as to a win, so it pays whenever the bid is more likely false.
_TO_DOUBLE = 0.4
_TO_DOUBLE_OUT_OF_TURN = 0.06
# Its liking for a bid varies by up to this, so that its bids don't simply name its dice.
_BLUFF = 0.12
# How often it expects a false bid of its own to be challenged.
_CHALLENGED = 0.75
# How likely a seat is to name a face, by its cup's count for that face. Some bids are bluffs.
_NAMES_IT = 1.0, 1.2, 1.8, 2.6, 3.0, 3.0, 3.0


def choose(view: LiarsView, choices: LiarsChoices, stream: Stream) -> DiceMove | None:
    last_holds = chance_of(view, view.bids[-1].bid) if view.bids else 1.0
    if view.turn != view.cup.seat:
        sure = choices.HasField("double_open") and last_holds < _TO_DOUBLE_OUT_OF_TURN
        return DiceMove(double_open=choices.double_open) if sure else None
    # It skips the bids that are so low that nobody would doubt them.
    candidates = [_worth_making(view, bid, choices.max_count) for bid in choices.lowest_bids]
    likings = [chance_of(view, bid) + _BLUFF * stream.below(100) / 100 for bid in candidates]
    best = candidates[likings.index(max(likings))] if candidates else None
    doubles = last_holds < _TO_DOUBLE
    # In units of what losing costs. Bidding loses only if it is both false and challenged.
    stakes = (view.seat_count - 1) / view.seat_count
    risk_of_opening = last_holds - doubles * stakes * (1 - 2 * last_holds)
    if best and (not view.bids or _CHALLENGED * (1 - chance_of(view, best)) <= risk_of_opening):
        return DiceMove(bid=best)
    return DiceMove(double_open=choices.double_open) if doubles else DiceMove(open=choices.open)


def _worth_making(view: LiarsView, lowest: LiarsBid, max_count: int) -> LiarsBid:
    bid = lowest
    while bid.count < max_count:
        higher = LiarsBid(count=bid.count + 1, face=bid.face)
        if chance_of(view, higher) < 0.9:
            break
        bid = higher
    return bid


def chance_of(view: LiarsView, bid: LiarsBid) -> float:
    ones_wild = view.ones_wild and bid.face != 1
    needed = bid.count - bids.cup_count(view.cup.dice, bid.face, ones_wild)
    named_it = {made.seat for made in view.bids if made.bid.face == bid.face} - {view.cup.seat}
    return sum(_count_chances(view.seat_count - 1, len(named_it), ones_wild)[max(0, needed) :])


@cache
def _count_chances(cups: int, named_it: int, ones_wild: bool) -> tuple[float, ...]:
    """The chance of each total for a face, over so many cups, some of whose owners bid on it."""
    if not cups:
        return (1.0,)
    faces = 2 if ones_wild else 1
    rolls: list[float] = [
        comb(DICE_IN_A_CUP, hits) * faces**hits * (6 - faces) ** (DICE_IN_A_CUP - hits)
        for hits in range(DICE_IN_A_CUP + 1)
    ]
    rolls[DICE_IN_A_CUP] -= faces
    rolls.append(faces)  # five alike count as six
    if named_it:
        rolls = [ways * likelihood for ways, likelihood in zip(rolls, _NAMES_IT, strict=True)]
    totals = [0.0] * (FULL_CUP_COUNT * cups + 1)
    for total, chance in enumerate(_count_chances(cups - 1, max(0, named_it - 1), ones_wild)):
        for count, ways in enumerate(rolls):
            totals[total + count] += chance * ways / sum(rolls)
    return tuple(totals)
