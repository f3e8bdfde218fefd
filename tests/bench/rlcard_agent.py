"""RLCard's Dou Dizhu rule agent, unchanged, as a player of a Teahouse round."""

from types import SimpleNamespace

import numpy as np
from rlcard.games.doudizhu.utils import get_gt_cards
from rlcard.models.doudizhu_rule_models import DouDizhuRuleAgentV1

from teahouse.climbing.hands import strength
from teahouse.climbing.moves import PASS, playing
from teahouse.v1.climbing_pb2 import ClimbingMove

LETTERS = dict(enumerate("3456789TJQKA2BR", start=3))
AGENT = DouDizhuRuleAgentV1()


def letters(cards):
    return "".join(LETTERS[each] for each in sorted(map(strength, cards)))


def trace(view):
    """The trick since its last play, which is all of the history that the agent reads."""
    if not view.HasField("to_beat"):
        return []
    player = view.to_beat.seat
    moves = [(player, letters(view.to_beat.combination.cards))]
    if (between := (player + 1) % 3) != view.seat:
        moves.append((between, "pass"))
    return moves


def answers(view):
    """As RLCard lists them, since the agent takes the first of equals."""
    hand = [SimpleNamespace(rank=letter) for letter in letters(view.hand)]
    last = letters(view.to_beat.combination.cards)
    return get_gt_cards(SimpleNamespace(current_hand=hand), SimpleNamespace(played_cards=last))


def rule_agent(view, choices, stream):
    moves = {"pass": ClimbingMove(verb=PASS)} if PASS in choices.verbs else {}
    moves |= {letters(hint.cards): playing(hint) for hint in choices.hints}
    actions = answers(view) if view.HasField("to_beat") else list(moves)
    assert set(actions) == set(moves), "RLCard and Teahouse allow different plays"
    state = {
        "self": view.seat,
        "landlord": view.landlord,
        "current_hand": letters(view.hand),
        "trace": trace(view),
        "actions": actions,
    }
    np.random.seed(stream.word())
    return moves[AGENT.step({"raw_obs": state})]
