"""A seat's own turn."""

from dataclasses import dataclass

from teahouse.mahjong.hands.patterns import Bonus
from teahouse.mahjong.hands.tiles import Tile
from teahouse.mahjong.round.payments import Kong
from teahouse.mahjong.round.seat_tiles import SeatTiles
from teahouse.mahjong.round.wall import Wall
from teahouse.v1 import mahjong_pb2 as pb


@dataclass(slots=True)
class OwnTurn:
    """The turn of a seat that has just drawn or punged, and must now discard, kong or win."""

    player: SeatTiles
    may_win: bool
    drawn: Tile | None = None  # none after a pung, or for the dealer's first move
    after_pung: bool = False
    after_kong: Kong | None = None

    def kongs(self, wall: Wall) -> list[Tile]:
        return self.player.kongs() if wall and not self.after_pung else []

    def bonuses(self, dealer: int) -> tuple[Bonus, ...]:
        """The bonuses that a self-drawn win would earn in this turn."""
        if self.after_kong:
            return (pb.MAHJONG_BONUS_REPLACEMENT_TILE,)
        if len(self.player.draws) > 1 or self.player.hand.melds:
            return ()
        is_dealer = self.player.seat == dealer
        return (pb.MAHJONG_BONUS_HEAVENLY_HAND if is_dealer else pb.MAHJONG_BONUS_EARTHLY_HAND,)

    @property
    def default_discard(self) -> Tile:
        allowed = self.player.may_discard()
        return self.drawn if self.drawn is not None and self.drawn in allowed else allowed[-1]
