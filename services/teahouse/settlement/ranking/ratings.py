"""The skill rating: openskill's Plackett-Luce model, on the order in which a round's people end."""

from collections.abc import Mapping
from typing import NamedTuple

from openskill.models import PlackettLuce

from teahouse.internal.v1.notices_pb2 import RoundEnded, SeatShare

FIRST_RATING = 1000
_POINTS_FOR_A_UNIT = 40
_MODEL = PlackettLuce()


class Skill(NamedTuple):
    """The estimate of a player's skill: its mean and its uncertainty."""

    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def rating(self) -> int:
        """What the player is almost surely worth, so that a few lucky rounds top no board."""
        return FIRST_RATING + round(_POINTS_FOR_A_UNIT * (self.mu - 3 * self.sigma))


def outcome(seat: SeatShare) -> int:
    """1 for a win, -1 for a loss, and 0 for neither."""
    deciding = seat.gold or seat.points
    return (deciding > 0) - (deciding < 0)


def rate(ended: RoundEnded, before: Mapping[str, Skill]) -> dict[str, Skill]:
    """The new skills by player, or none if the round tells nothing of them.

    Bots are left out, so that beating them earns nothing. People who all won, or all lost, were
    not playing each other.
    """
    people = [seat for seat in ended.seats if not seat.bot]
    if ended.void or ended.against_house or len(set(map(outcome, people))) < 2:
        return {}
    results = [(seat.gold, seat.points) for seat in people]
    ranks = [float(sum(other > own for other in results)) for own in results]
    teams = [[_MODEL.rating(*before.get(seat.player_id, Skill()))] for seat in people]
    return {
        seat.player_id: Skill(after.mu, after.sigma)
        for seat, [after] in zip(people, _MODEL.rate(teams, ranks=ranks), strict=True)
    }
