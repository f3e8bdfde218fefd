"""How the Dou Dizhu bot plays its cards, from its seat's view alone."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from teahouse.climbing.doudizhu.rulebook import DoudizhuRulebook
from teahouse.climbing.doudizhu.shapes import TRIO_PAIR
from teahouse.climbing.doudizhu.shortlist import shortlist
from teahouse.climbing.doudizhu.traits import OVER_THE_PARTNER, Situation, Traits
from teahouse.climbing.doudizhu.weights import WEIGHTS
from teahouse.climbing.moves import PASS, playing
from teahouse.v1.climbing_pb2 import ClimbingChoices, ClimbingMove, ClimbingView, Combination

_SURE = 0.9


class Candidate(NamedTuple):
    """A move that the bot is considering, with the traits by which it is scored."""

    hint: Combination | None  # None to pass
    traits: Traits

    @property
    def move(self) -> ClimbingMove:
        return ClimbingMove(verb=PASS) if self.hint is None else playing(self.hint)

    def score(self, weights: Mapping[str, Sequence[float]], situation: int) -> float:
        return sum(weights[name][situation] * amount for name, amount in self.traits.items())


def choose_play(
    view: ClimbingView, choices: ClimbingChoices, rulebook: DoudizhuRulebook
) -> ClimbingMove:
    situation, found = candidates(view, choices, rulebook)
    return max(found, key=lambda candidate: candidate.score(WEIGHTS, situation)).move


def candidates(
    view: ClimbingView, choices: ClimbingChoices, rulebook: DoudizhuRulebook
) -> tuple[int, list[Candidate]]:
    """The kind of situation, and the moves in it that are not plainly wrong."""
    if not choices.hints:
        return 0, [Candidate(None, {})]
    options = shortlist(view.hand, choices.hints)
    if going_out := [option for option in options if option.size == len(view.hand)]:
        # If any way to go out is a bomb, which doubles the payment, it is listed last.
        return 0, [Candidate(going_out[-1].hint, {})]
    situation = Situation(view, carries_pairs=TRIO_PAIR in rulebook.kinds)
    found = [Candidate(option.hint, situation.of_playing(option)) for option in options]
    if situation.kind == OVER_THE_PARTNER:
        found = [c for c in found if not c.traits["bomb"] or c.traits["runs_out"] > _SURE]
    if PASS in choices.verbs:
        found.append(Candidate(None, situation.of_passing()))
    return situation.kind, found
