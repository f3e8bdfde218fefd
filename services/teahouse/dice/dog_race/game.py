"""The dog race: its deal, and its bot."""

from collections.abc import Mapping
from typing import ClassVar

from teahouse.dice.dog_race import notation, odds
from teahouse.dice.dog_race.crowd import RaceCrowd
from teahouse.dice.dog_race.odds import DOGS
from teahouse.dice.dog_race.round import DogRaceRound, RacePosition
from teahouse.rules.amounts import some_amounts
from teahouse.rules.game import Carry, Deadline, Game
from teahouse.rules.options import MAX_OPTION
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.fields import within
from teahouse.rules.round import Position, Setup
from teahouse.rules.shuffle import RandomStream
from teahouse.v1.dice_pb2 import (
    DiceChoices,
    DiceEvent,
    DiceMove,
    DiceOptions,
    DiceView,
    DogBet,
)
from teahouse.v1.table_pb2 import DealPlan

_BOT_BETS = 2


class DogRace(Game[DiceOptions, DiceMove, DiceEvent, DiceView, DiceChoices]):
    id = "dog_race"
    seats = range(1, 101)
    deadlines: ClassVar[Mapping[str, Deadline]] = {
        "betting": Deadline(20, hurried_seconds=3),
        "race": Deadline(12, hurried_seconds=0.5),
    }
    default_options: ClassVar[Mapping[str, object]] = {"max_total": 1000, "return_rate": 0.95}
    bot_takes_over = False
    crowd = RaceCrowd()
    against_house = True
    options_type = DiceOptions
    move_type = DiceMove

    def check_options(self, options: DiceOptions) -> None:
        within("the option max_total", options.max_total, 1, MAX_OPTION)
        if not 0.5 <= options.return_rate <= 1:
            raise Unreadable(
                f"the option return_rate must be from 0.5 to 1, not {options.return_rate}"
            )

    def plan(self, options: DiceOptions) -> DealPlan:
        """Each race adds its strengths, as the weights."""
        return DealPlan(deck=DOGS)

    def deal(self, setup: Setup[DiceOptions], carry: Carry) -> Position:
        strengths = odds.draw_strengths(RandomStream(carry.seed_apart, "strengths"))
        posted = odds.odds_hundredths(strengths, setup.options.return_rate)
        return RacePosition(seats=len(setup.stacks_gold), odds=posted, strengths=strengths)

    def start(self, setup: Setup[DiceOptions], position: Position) -> DogRaceRound:
        assert isinstance(position, RacePosition)
        return DogRaceRound(setup, position)

    def offered_moves(self, view: DiceView, choices: DiceChoices) -> list[DiceMove]:
        amounts = some_amounts(choices.dog_race.min_gold, choices.dog_race.max_gold)
        return [
            DiceMove(bet=DogBet(pair=market.pair, gold=gold))
            for market in view.dog_race.markets
            for gold in amounts
        ]

    def bot_move(
        self, view: DiceView, choices: DiceChoices, stream: RandomStream
    ) -> DiceMove | None:
        """Every pair returns the same on average, so it has a small flutter on a couple."""
        unbacked = [market for market in view.dog_race.markets if not market.own_gold]
        if len(view.dog_race.markets) - len(unbacked) >= _BOT_BETS or not unbacked:
            return None
        offer = choices.dog_race
        gold = min(offer.min_gold * (1 + stream.below(5)), offer.max_gold)
        return DiceMove(bet=DogBet(pair=stream.choice(unbacked).pair, gold=gold))

    read_position = staticmethod(notation.read_position)
    write_position = staticmethod(notation.write_position)
    read_move = staticmethod(notation.read_move)
    write_move = staticmethod(notation.write_move)
    narrate = staticmethod(notation.narrate)
