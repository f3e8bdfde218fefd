"""Simple players for `teahouse arena` to measure the bots against."""

from teahouse.climbing.moves import BID, CALL, GRAB, LOOK, PASS, PLAY, playing
from teahouse.rules.shuffle import RandomStream
from teahouse.rules.strategy import Strategy
from teahouse.v1.climbing_pb2 import ClimbingChoices, ClimbingMove, ClimbingView


def lowest(view: ClimbingView, choices: ClimbingChoices, stream: RandomStream) -> ClimbingMove:
    """Makes its lowest play, with as many cards as it can. It opens the bidding, never raising."""
    if PLAY in choices.verbs and choices.hints:
        rank = choices.hints[0].rank
        alike = [hint for hint in choices.hints if hint.rank == rank]
        return playing(max(alike, key=lambda hint: (not hint.wilds, len(hint.cards))))
    if 1 in choices.bids:
        return ClimbingMove(verb=BID, bid=1)
    return ClimbingMove(verb=next(v for v in (LOOK, CALL, GRAB, PASS) if v in choices.verbs))


BASELINES: dict[str, Strategy] = {"lowest": lowest}
