"""A climbing rulebook's hints, read back as a client would get them."""

from teahouse.climbing.hands import Hand, strength_of_rank
from teahouse.climbing.rulebook import Play
from teahouse.v1.climbing_pb2 import ClimbingChoices


def hinted_plays(rulebook, hand, last=None):
    return [
        Play(
            hint.kind,
            strength_of_rank(hint.rank),
            tuple(hint.cards),
            tuple((use.card, strength_of_rank(use.rank)) for use in hint.wilds),
        )
        for hint in ClimbingChoices.FromString(rulebook.hints(Hand(hand), last)).hints
    ]
