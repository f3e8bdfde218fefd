"""Xuezhan (血战到底), for four seats and for six."""

from collections.abc import Mapping
from typing import ClassVar

from teahouse.mahjong.bots import bot
from teahouse.mahjong.hands import tiles
from teahouse.mahjong.round import moves
from teahouse.mahjong.round.deal import WallDeal, draw_swap_offset
from teahouse.mahjong.round.round import XuezhanRound
from teahouse.mahjong.text import narration, notation, verdicts
from teahouse.rules.game import Carry, Deadline, Game, Verdict
from teahouse.rules.parsing.fields import Fields
from teahouse.rules.round import Position, Setup
from teahouse.rules.shuffle import RandomStream
from teahouse.v1.mahjong_pb2 import (
    MahjongChoices,
    MahjongEvent,
    MahjongMove,
    MahjongOptions,
    MahjongView,
)
from teahouse.v1.table_pb2 import DealPlan


class Xuezhan(Game[MahjongOptions, MahjongMove, MahjongEvent, MahjongView, MahjongChoices]):
    """Sichuan mahjong for four seats, in which play goes on after a win."""

    id = "xuezhan"
    seats = range(4, 5)
    hand_size = 13
    deadlines: ClassVar[Mapping[str, Deadline]] = {
        "swap": Deadline(20),
        "void": Deadline(15),
        "turn": Deadline(20),
        "claim": Deadline(15),
    }
    default_options: ClassVar[Mapping[str, object]] = {
        "max_multiplier": 0,
        "discard_kong_pays": 1,
        "kong_refund": True,
        "pig_pays": 16,
        "swap_three": False,
        "declare_void": False,
    }
    options_type = MahjongOptions
    move_type = MahjongMove

    def plan(self, options: MahjongOptions) -> DealPlan:
        return DealPlan(deck=tiles.DECK, hand_size=self.hand_size)

    def deal(self, setup: Setup[MahjongOptions], carry: Carry) -> WallDeal:
        position = super().deal(setup, carry)
        offset = None
        if setup.options.swap_three:
            offset = draw_swap_offset(position.seats, setup.chance.stream("swap"))
        return WallDeal(**vars(position), swap_offset=offset)

    def start(self, setup: Setup[MahjongOptions], position: Position) -> XuezhanRound:
        assert isinstance(position, WallDeal)
        return XuezhanRound(setup, position)

    def bot_move(
        self, view: MahjongView, choices: MahjongChoices, stream: RandomStream
    ) -> MahjongMove:
        return bot.choose(view, choices)

    def read_position(self, fields: Fields, options: MahjongOptions) -> WallDeal:
        return notation.read_deal(fields, self.seats[0], self.hand_size, options.swap_three)

    offered_moves = staticmethod(moves.offered_moves)
    write_position = staticmethod(notation.write_deal)
    read_move = staticmethod(notation.read_move)
    write_move = staticmethod(notation.write_move)
    narrate = staticmethod(narration.narrate)

    def judge(self, hand: str, against: str | None, options: MahjongOptions) -> Verdict:
        return verdicts.judge(hand, against, self.hand_size)


class XuezhanSix(Xuezhan):
    """Xuezhan for six. A win has eight tiles: two sets and a pair, and never seven pairs."""

    id = "xuezhan_six"
    seats = range(6, 7)
    hand_size = 7
