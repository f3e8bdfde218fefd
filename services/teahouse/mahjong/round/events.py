"""The events of every turn. They are few, so rounds share them, and none may be changed."""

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
