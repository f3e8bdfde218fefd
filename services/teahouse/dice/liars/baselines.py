"""Simple players of liar's dice, for `teahouse arena` to measure the bot against."""

from teahouse.dice.liars.bids import DICE_IN_A_CUP, cup_count
from teahouse.rules.shuffle import RandomStream
from teahouse.rules.strategy import Strategy
from teahouse.v1.dice_pb2 import DiceChoices, DiceMove, DiceView, LiarsBid, LiarsView


def lowest(view: DiceView, choices: DiceChoices, stream: RandomStream) -> DiceMove:
    """Makes the lowest bid, and challenges only when there is none left."""
    offer = choices.liars_dice
    if not offer.lowest_bids:
        return DiceMove(open=offer.open)
    return DiceMove(bid=min(offer.lowest_bids, key=lambda bid: bid.count))


def calling(view: DiceView, choices: DiceChoices, stream: RandomStream) -> DiceMove:
    """Challenges every bid."""
    offer = choices.liars_dice
    return DiceMove(open=offer.open) if offer.HasField("open") else lowest(view, choices, stream)


def honest(view: DiceView, choices: DiceChoices, stream: RandomStream) -> DiceMove:
    """Bids only what it expects to be there, and challenges when it has no such bid."""
    offer = choices.liars_dice
    best = max(offer.lowest_bids, key=lambda bid: _to_spare(view.liars_dice, bid), default=None)
    if best is None or (offer.HasField("open") and _to_spare(view.liars_dice, best) < 0):
        return DiceMove(open=offer.open)
    return DiceMove(bid=best)


def _to_spare(view: LiarsView, bid: LiarsBid) -> float:
    ones_wild = view.ones_wild and bid.face != 1
    elsewhere = DICE_IN_A_CUP * (view.seat_count - 1) * (1 + ones_wild) / 6
    return cup_count(view.cup.dice, bid.face, ones_wild) + elsewhere - bid.count


BASELINES: dict[str, Strategy] = {"lowest": lowest, "calling": calling, "honest": honest}
