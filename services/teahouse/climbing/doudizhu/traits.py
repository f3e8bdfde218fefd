"""What the Dou Dizhu bot notices about a play, as numbers for weights.py to weigh."""

from math import prod, tanh

from teahouse.climbing.doudizhu.counting import hidden_hands
from teahouse.climbing.doudizhu.shortlist import PlayOption, option_of
from teahouse.climbing.doudizhu.worth import BOMB_WIDTH, TURN, Group, divide, tally
from teahouse.climbing.hands import LOWEST, TWO
from teahouse.v1.climbing_pb2 import ClimbingView

Traits = dict[str, float]
LEADING, OVER_AN_OPPONENT, OVER_THE_PARTNER = range(3)


class Situation:
    """The table as the bot sees it in its turn, from which each move's traits are measured.

    A play `holds` if no opponent can beat it in kind, so that its player leads again.
    """

    def __init__(self, view: ClimbingView, carries_pairs: bool) -> None:
        self._hand = tally(view.hand)
        self._widest_carried = 2 if carries_pairs else 1
        others, following = hidden_hands(view), (view.seat + 1) % len(view.seats)
        self._is_landlord = view.seat == view.landlord
        self._before_landlord = following == view.landlord
        partner = None if self._is_landlord else next(s for s in others if s != view.landlord)
        self._partner = None if partner is None else others.pop(partner)
        self._opponents = list(others.values())
        self._fewest_cards = min(opponent.size for opponent in self._opponents)
        self._danger = 1 / self._fewest_cards
        self._partner_near = 1 / self._partner.size if self._partner else 0.0
        self._holds: dict[Group, float] = {}
        self.kind, self._last = LEADING, None
        if view.HasField("to_beat"):
            player = view.to_beat.seat
            self.kind = OVER_THE_PARTNER if player == partner else OVER_AN_OPPONENT
            self._last = option_of(view.to_beat.combination)
            self._last_word = player == following
            self._player_near = 1 / view.seats[player].card_count

    def of_passing(self) -> Traits:
        assert self._last
        traits = self._of_hand(self._hand)[0]
        if self.kind == OVER_THE_PARTNER and not self._last_word:
            traits["lets_opponent_out"] = self._lets_opponent_out(self._last)
        return traits

    def of_playing(self, option: PlayOption) -> Traits:
        traits, groups = self._of_hand(self._hand - tally(option.hint.cards))
        top, width, length = option.group
        holds, height = self._chance_to_hold(option.group), _height(top)
        small = option.size <= 2 and not option.is_bomb
        retakes = [
            self._chance_to_hold(g) for g in groups if g[0] > top and g[1:] == (width, length)
        ]
        traits |= {
            "height": height,
            "size": option.size / 5,
            "single": option.size == 1,
            "pair": small and width == 2,
            "holds": holds,
            "holds_and_runs_out": holds * traits["runs_out"],
            "holds_with_control": holds * traits["control"],
            "holds_in_danger": holds * self._danger,
            "can_retake": max(retakes, default=0),
            "bomb": option.is_bomb,
            "bomb_and_runs_out": option.is_bomb * traits["runs_out"],
            "bomb_with_control": option.is_bomb * traits["control"],
            "lets_opponent_out": self._lets_opponent_out(option),
            "lets_partner_out": self._lets_partner_out(option),
            "too_long_for_opponent": option.size > self._fewest_cards,
            "single_in_danger": (option.size == 1) * self._danger,
            "height_in_danger": height * self._danger,
            "height_as_landlord": height * self._is_landlord,
            "height_before_landlord": height * small * self._before_landlord,
            "height_with_partner_near": height * self._partner_near,
            "small_with_partner_near": small * self._partner_near,
        }
        if self._last:
            traits |= {
                "follows": 1,
                "follows_as_landlord": self._is_landlord,
                "follows_with_last_word": self._last_word,
                "follows_a_high_play": _height(self._last.group[0]),
                "follows_a_play_that_holds": self._chance_to_hold(self._last.group),
                "follows_a_player_near": self._player_near,
                "follows_with_partner_near": self._partner_near,
            }
        return traits

    def _of_hand(self, hand: int) -> tuple[Traits, list[Group]]:
        worth, divided = divide(hand)
        groups = self._without_carried(divided)
        holds = sorted(map(self._chance_to_hold, groups))
        bombs = sum(width == BOMB_WIDTH for _, width, _ in groups)
        weak_singles = sum(g[1] == g[2] == 1 and self._holds[g] < 0.5 for g in groups)
        losers = len(holds) - sum(holds)
        retakers = sum(self._holds[g] for g in groups if g[1] < 3 and g[2] == 1) + bombs
        return {
            "worth": worth / TURN,
            "worth_in_danger": worth / TURN * self._danger,
            "worth_with_partner_near": worth / TURN * self._partner_near,
            "plays_left": len(groups) - bombs,
            "nearly_out": 1 / max(1, len(groups)),
            "losers": losers,
            "retakers": retakers,
            "bombs": bombs,
            "control": tanh((retakers - losers + 2) / 2),
            "runs_out": prod(holds[1:]),  # the last play need not hold
            "singles_in_danger": min(3, weak_singles) * self._danger,
        }, groups

    def _without_carried(self, groups: tuple[Group, ...]) -> list[Group]:
        """Leaves out the lowest singles or pairs, one for each trio that can carry them."""
        room = sum(length for _, width, length in groups if width == 3)
        kept = []
        for group in groups:
            if room and group[2] == 1 and group[1] <= self._widest_carried and group[0] < TWO:
                room -= 1
            else:
                kept.append(group)
        return kept

    def _chance_to_hold(self, group: Group) -> float:
        if group not in self._holds:
            self._holds[group] = prod(1 - each.chance_to_beat(group) for each in self._opponents)
        return self._holds[group]

    def _lets_opponent_out(self, option: PlayOption) -> float:
        able = [each for each in self._opponents if each.size == option.size]
        return max((each.chance_to_beat(option.group) for each in able), default=0)

    def _lets_partner_out(self, option: PlayOption) -> float:
        if self._partner is None or self._partner.size != option.size:
            return 0
        return self._partner.chance_to_beat(option.group)


def _height(top: int) -> float:
    return (top - LOWEST) / (TWO - LOWEST)
