"""The moves of the climbing games: their form, and those that a prompt offers."""

from teahouse.rules.parsing.errors import malformed_move
from teahouse.rules.parsing.text import enum_word
from teahouse.v1.climbing_pb2 import ClimbingChoices, ClimbingMove, ClimbingVerb, Combination

PASS = ClimbingVerb.CLIMBING_VERB_PASS
PLAY = ClimbingVerb.CLIMBING_VERB_PLAY
BID = ClimbingVerb.CLIMBING_VERB_BID
DOUBLE = ClimbingVerb.CLIMBING_VERB_DOUBLE
LOOK = ClimbingVerb.CLIMBING_VERB_LOOK
GRAB = ClimbingVerb.CLIMBING_VERB_GRAB
SHOW = ClimbingVerb.CLIMBING_VERB_SHOW
CALL = ClimbingVerb.CLIMBING_VERB_CALL
ROB = ClimbingVerb.CLIMBING_VERB_ROB
_VERBS = frozenset(ClimbingVerb.values()) - {ClimbingVerb.CLIMBING_VERB_UNSPECIFIED}


def verb_word(verb: int) -> str:
    return enum_word(ClimbingVerb.DESCRIPTOR, verb)


def check_form(move: ClimbingMove) -> None:
    if (verb := move.verb) not in _VERBS:
        raise malformed_move(f"a move needs a verb, and {verb} is none")
    if verb != BID and move.bid:
        raise malformed_move(f"{verb_word(verb)} takes no bid")
    if verb != PLAY and (move.cards or move.wilds):
        raise malformed_move(f"{verb_word(verb)} takes no cards")


def playing(hint: Combination) -> ClimbingMove:
    return ClimbingMove(verb=PLAY, cards=hint.cards, wilds=hint.wilds)


def offered_moves(choices: ClimbingChoices) -> list[ClimbingMove]:
    return [
        *(ClimbingMove(verb=verb) for verb in choices.verbs if verb not in (BID, PLAY)),
        *(ClimbingMove(verb=BID, bid=bid) for bid in choices.bids),
        *map(playing, choices.hints),
    ]
