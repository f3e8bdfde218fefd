"""What a room may have before the first turn: the swap of three tiles, and the void suits.

The opening is over when `begin` or `hear` leaves the round waiting for no seat.
"""

from collections import Counter

from teahouse.mahjong.hands.tiles import Suit, Tiles, in_order, suit_of
from teahouse.mahjong.round import refusals
from teahouse.mahjong.round.moves import SWAP, SWAP_SIZE, VOID
from teahouse.mahjong.round.seat_tiles import SeatTiles
from teahouse.mahjong.round.state import RoundState
from teahouse.rules.parsing.errors import move_not_allowed
from teahouse.v1 import mahjong_pb2 as pb

STEPS = "swap", "void"


def begin(round_: RoundState) -> None:
    if round_.options.swap_three:
        round_.ask("swap", *range(round_.deal.seats))
    else:
        _after_swap(round_)


def hear(round_: RoundState, player: SeatTiles, move: pb.MahjongMove) -> None:
    if move.verb != (SWAP if round_.step.name == "swap" else VOID):
        raise move_not_allowed(f"every seat must first choose its {round_.step.name}")
    round_.check_asked(player.seat)
    if move.verb == SWAP:
        _choose_swap(round_, player, in_order(move.tiles))
    else:
        _name_void(round_, player, move.suit)


def _choose_swap(round_: RoundState, player: SeatTiles, tiles: Tiles) -> None:
    if len(tiles) != SWAP_SIZE or suit_of(tiles[0]) != suit_of(tiles[-1]):
        raise refusals.not_a_swap()
    if Counter(tiles) - Counter(player.hand.concealed):
        raise refusals.not_in_hand(player, tiles)
    player.given = tiles
    player.hold(player.hand.minus(*tiles))
    round_.step.waiting.remove(player.seat)
    if not round_.step.waiting:
        _pass_swaps_on(round_)


def _pass_swaps_on(round_: RoundState) -> None:
    offset = round_.deal.swap_offset
    assert offset is not None
    round_.table_top.view.swap_offset = offset
    round_.tell(pb.MahjongEvent(swapped=pb.MahjongSwapped(offset=offset)))
    for player in round_.players:
        player.received = round_.players[player.seat - offset].given
        player.hold(player.hand.plus(*player.received))
        swap = pb.MahjongSwap(given=player.given, received=player.received)
        round_.tell(pb.MahjongEvent(swapped_tiles=swap), only=[player.seat])
    _after_swap(round_)


def _after_swap(round_: RoundState) -> None:
    if round_.options.declare_void:
        round_.ask("void", *range(round_.deal.seats))


def _name_void(round_: RoundState, player: SeatTiles, suit: Suit) -> None:
    player.name_void(suit)
    round_.step.waiting.remove(player.seat)
    if round_.step.waiting:
        return
    suits = [player.void_suit for player in round_.players]
    for public, named in zip(round_.table_top.view.seats, suits, strict=True):
        public.void_suit = named
    round_.tell(pb.MahjongEvent(voids_shown=pb.MahjongVoidsShown(suits=suits)))
