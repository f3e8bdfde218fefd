"""Dou Dizhu's tricks, and the payment that ends them."""

from typing import TypeVar

from teahouse.climbing.doudizhu import bot
from teahouse.climbing.doudizhu.round import DoudizhuRound
from teahouse.climbing.moves import PASS, playing
from teahouse.climbing.rulebook import Factor
from teahouse.climbing.tricks import Tricks
from teahouse.rules.parsing.errors import Refusal
from teahouse.rules.round import random_default
from teahouse.rules.shuffle import RandomStream
from teahouse.v1 import climbing_pb2 as pb
from teahouse.v1.errors_pb2 import Reason

RoundT = TypeVar("RoundT", bound=DoudizhuRound)
SPRING = Factor(pb.CLIMBING_FACTOR_KIND_SPRING, 2)
COUNTER_SPRING = Factor(pb.CLIMBING_FACTOR_KIND_COUNTER_SPRING, 2)


class DoudizhuTricks(Tricks[RoundT]):
    """The landlord leads, and plays against both farmers until any hand is empty."""

    def open(self) -> None:
        self.lead(self.round.landlord)

    def went_out(self, seat: int) -> None:
        round_ = self.round
        landlord, farmers = round_.landlord, sorted(round_.farmers)
        if seat == landlord:
            spring = not any(round_.play_counts[farmer] for farmer in farmers)
        else:
            spring = round_.play_counts[landlord] == 1
        if spring:
            round_.multiply(SPRING if seat == landlord else COUNTER_SPRING, seat)
        owed_gold = {farmer: round_.rate_gold * round_.multiplier(farmer) for farmer in farmers}
        if seat == landlord:
            for farmer in farmers:
                round_.pay(farmer, {landlord: owed_gold[farmer]})
        else:
            round_.pay(landlord, owed_gold)
        winners = [landlord] if seat == landlord else farmers
        round_.finish([(4 if spring else 2) if each in winners else 0 for each in round_.seats])

    def default_move(self, seat: int, stream: RandomStream | None) -> pb.ClimbingMove:
        choices = self.choices(seat)
        if not choices.verbs:  # only a record's position can give the leader nothing but W
            raise Refusal(Reason.REASON_WILD_LEFT_ALONE, "the leader holds only W, and can't play")
        if self.round.options.timeout_play == pb.TIMEOUT_PLAY_BOT:
            return bot.choose_play(self.round.view(seat), choices, self.round.rulebook)
        if stream is None:
            raise random_default()
        hint = stream.choice([*([None] if self.last else []), *choices.hints])
        return pb.ClimbingMove(verb=PASS) if hint is None else playing(hint)
