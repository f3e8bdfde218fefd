"""The dog race: its odds and its notation."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from teahouse.dice.dog_race import odds
from teahouse.dice.dog_race.odds import DOGS, Pair
from teahouse.dice.dog_race.round import BETTING, RUNNING, Race, RacePosition
from teahouse.rules import shuffle
from teahouse.rules.errors import Unreadable
from teahouse.rules.fields import Fields, typed, within
from teahouse.rules.game import Carry, Deadline, Game
from teahouse.rules.options import MAX_OPTION
from teahouse.rules.payments import narrate_transfer
from teahouse.rules.round import Position, Setup
from teahouse.rules.shuffle import Stream
from teahouse.rules.text import check_no_arguments, plain, quoted, unknown, whole_number
from teahouse.v1.dice_pb2 import (
    DiceChoices,
    DiceEvent,
    DiceMove,
    DiceOptions,
    DiceView,
    DogBet,
    DogPair,
)
from teahouse.v1.table_pb2 import DealPlan, Leave

_VERBS = ("bet", "leave")
_PAIR = r"([1-6])\s*-\s*([1-6])"
# Times the largest bet, this still fits 64 bits.
_MAX_ODDS_HUNDREDTHS = 100_000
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
    by_the_clock = True
    crowded = True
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
        strengths = odds.draw_strengths(Stream(carry.seed_apart, "strengths"))
        posted = odds.odds_hundredths(strengths, setup.options.return_rate)
        return RacePosition(seats=len(setup.stacks_gold), odds=posted, strengths=strengths)

    def deal_again(self, setup: Setup[DiceOptions], carry: Carry, recorded: Position) -> Position:
        """The strengths were posted before any bet; the odds and the finish follow from them."""
        assert isinstance(recorded, RacePosition)
        if not (strengths := recorded.strengths):
            raise Unreadable("the finish is drawn by the strengths, which the record does not give")
        posted = odds.odds_hundredths(strengths, setup.options.return_rate)
        finish = shuffle.deal(DealPlan(deck=DOGS, weights=strengths), setup.chance).stock
        return replace(recorded, odds=posted, finish=finish)

    def start(self, setup: Setup[DiceOptions], position: Position) -> Race:
        assert isinstance(position, RacePosition)
        return Race(setup, position)

    def offered_moves(self, view: DiceView, choices: DiceChoices) -> list[DiceMove]:
        least, most = choices.dog_race.min_gold, choices.dog_race.max_gold
        return [
            DiceMove(bet=DogBet(pair=market.pair, gold=gold))
            for market in view.dog_race.markets
            for gold in sorted({least, min(least + 1, most), (least + most) // 2, most})
        ]

    def bot_move(self, view: DiceView, choices: DiceChoices, stream: Stream) -> DiceMove | None:
        """Every pair returns the same on average, so it has a small flutter on a couple."""
        unbacked = [market for market in view.dog_race.markets if not market.own_gold]
        if len(view.dog_race.markets) - len(unbacked) >= _BOT_BETS or not unbacked:
            return None
        offer = choices.dog_race
        gold = min(offer.min_gold * (1 + stream.below(5)), offer.max_gold)
        return DiceMove(bet=DogBet(pair=stream.choice(unbacked).pair, gold=gold))

    def read_position(self, fields: Fields, options: DiceOptions) -> Position:
        finish = tuple(fields.list_of("finish", int))
        if sorted(finish) != list(DOGS):
            raise Unreadable(f"finish must have each of the dogs 1 to 6 once, not {quoted(finish)}")
        strengths = [
            within("a strength", n, 1, MAX_OPTION) for n in fields.list_of("strengths", int, [])
        ]
        if strengths and len(strengths) != len(DOGS):
            raise Unreadable(f"there are {len(DOGS)} dogs but {len(strengths)} strengths")
        return RacePosition(
            seats=fields.get("seats", int),
            odds=_read_odds(fields.get("odds", dict)),
            strengths=tuple(strengths),
            finish=finish,
        )

    def write_position(self, position: Position) -> dict[str, object]:
        assert isinstance(position, RacePosition)
        return {
            "seats": position.seats,
            "strengths": list(position.strengths),
            "odds": {f"{low}-{high}": value for (low, high), value in position.odds.items()},
            "finish": list(position.finish),
        }

    def read_move(self, verb: str, arguments: str) -> DiceMove:
        if verb not in _VERBS:
            raise unknown("verb", verb, _VERBS)
        if verb == "leave":
            check_no_arguments(verb, arguments)
            return DiceMove(leave=Leave())
        if not (parts := re.fullmatch(rf"{_PAIR}[\s,]+(\S+)", arguments)):
            raise Unreadable(
                f"a bet is two dogs and an amount, as in 2-5 100, not {quoted(arguments)}"
            )
        pair = DogPair(first_dog=int(parts[1]), second_dog=int(parts[2]))
        return DiceMove(bet=DogBet(pair=pair, gold=whole_number(parts[3])))

    def write_move(self, move: DiceMove) -> str:
        return (
            f"bet {_write_pair(move.bet.pair)} {move.bet.gold}" if move.HasField("bet") else "leave"
        )

    def narrate(self, event: DiceEvent) -> str:
        match event.WhichOneof("event"):
            case "bet_placed":
                bet = event.bet_placed
                return f"A bet of {bet.gold} is placed on dogs {_write_pair(bet.pair)}"
            case "phase_changed":
                finish = " ".join(map(str, event.phase_changed.finish))
                said = {BETTING: "The odds are posted", RUNNING: "The dogs are off"}
                return said.get(event.phase_changed.phase, f"The dogs finish in the order {finish}")
            case "withdrawn":
                return f"The seat withdraws, and gets {event.withdrawn.returned_gold} back"
            case _:
                return narrate_transfer(event.paid)


def _read_odds(table: Mapping[str, object]) -> dict[Pair, int]:
    posted = {}
    for key, value in table.items():
        dogs = re.fullmatch(_PAIR, plain(key))
        if not dogs or dogs[1] == dogs[2]:
            raise Unreadable(f'odds are keyed by two of the dogs, as in "2-5", not {quoted(key)}')
        if (pair := odds.pair_of(int(dogs[1]), int(dogs[2]))) in posted:
            raise Unreadable(f"the odds of {quoted(key)} are given twice")
        name = f"the odds of {quoted(key)}, in hundredths,"
        posted[pair] = within(name, typed(name, value, int), 1, _MAX_ODDS_HUNDREDTHS)
    return posted


def _write_pair(pair: DogPair) -> str:
    return f"{pair.first_dog}-{pair.second_dog}"
