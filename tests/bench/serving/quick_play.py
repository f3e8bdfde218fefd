"""Players that cost next to nothing, since they share the machine with what is measured."""

from collections import Counter

from teahouse.v1 import climbing_pb2, mahjong_pb2
from teahouse.v1.climbing_pb2 import ClimbingMove
from teahouse.v1.mahjong_pb2 import MahjongMove

_TAKEN = mahjong_pb2.MAHJONG_VERB_WIN, mahjong_pb2.MAHJONG_VERB_PUNG


def doudizhu(view, choices, rng):
    """Leads as many cards as it can, and beats an opponent as cheaply as it can."""
    if choices.bids:
        return ClimbingMove(verb=climbing_pb2.CLIMBING_VERB_BID, bid=rng.choice(choices.bids))
    leading = not view.HasField("to_beat")
    if not choices.hints or not (leading or view.landlord in (view.seat, view.to_beat.seat)):
        return ClimbingMove(verb=climbing_pb2.CLIMBING_VERB_PASS)
    hint = max(choices.hints, key=lambda hint: len(hint.cards)) if leading else choices.hints[0]
    return ClimbingMove(verb=climbing_pb2.CLIMBING_VERB_PLAY, cards=hint.cards)


def xuezhan(view, choices, rng):
    """Takes every win and pung, gets ready when it can, and else drops its loneliest tile."""
    for verb in _TAKEN:
        if verb in choices.verbs:
            return MahjongMove(verb=verb)
    if not choices.discards:
        return choices.default_move
    held = Counter(view.hand)
    tiles = [ready.tile for ready in choices.ready_discards] or choices.discards
    tile = min(tiles, key=lambda tile: 2 * held[tile] + held[tile - 1] + held[tile + 1])
    return MahjongMove(verb=mahjong_pb2.MAHJONG_VERB_DISCARD, tile=tile)
