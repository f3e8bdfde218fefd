"""The events that every turn has. They are cached and shared by all rounds, so never change one."""

from functools import cache

from teahouse.mahjong.hands.tiles import Tile
from teahouse.v1 import mahjong_pb2 as pb


@cache
def drew(seat: int, replacement: bool) -> pb.MahjongEvent:
    return pb.MahjongEvent(drew=pb.MahjongDrew(seat=seat, replacement=replacement))


@cache
def offered(seat: int, tile: Tile, added_to_pung: bool) -> pb.MahjongEvent:
    offer = pb.MahjongOffer(seat=seat, tile=tile, added_to_pung=added_to_pung)
    return pb.MahjongEvent(offered=offer)
