"""What chance decides before a round, and dealing its hidden part again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from teahouse.mahjong.round.seat_tiles import SeatTiles
from teahouse.mahjong.round.wall import Wall
from teahouse.rules.round import Position
from teahouse.rules.shuffle import RandomStream


@dataclass(frozen=True, kw_only=True)
class WallDeal(Position):
    """A mahjong position. Its hands are all one size: the dealer's extra tile heads the stock."""

    swap_offset: int | None = None  # only in a room that swaps


def draw_swap_offset(seats: int, stream: RandomStream) -> int:
    return 1 + stream.below(seats - 1)


def redeal(
    deal: WallDeal,
    players: Sequence[SeatTiles],
    wall: Wall,
    viewer: int | None,
    stream: RandomStream,
) -> WallDeal:
    """Shuffles the wall with the tiles that the other seats in play have not shown."""
    piles = [list(pile) for pile in (*deal.hands, deal.stock)]
    places = [(-1, index) for index in range(wall.drawn_count, len(deal.stock))]
    # A winner's pattern is public, and so is every win that the last tiles did not force.
    for player in () if wall.in_last_tiles else players:
        if player.seat != viewer and not player.has_won:
            places += _unshown_places(player, piles)
    tiles = stream.shuffled([piles[pile][index] for pile, index in places])
    for (pile, index), tile in zip(places, tiles, strict=True):
        piles[pile][index] = tile
    if deal.swap_offset and not players[0].received:
        deal = replace(deal, swap_offset=draw_swap_offset(deal.seats, stream))
    return replace(deal, hands=tuple(map(tuple, piles[:-1])), stock=tuple(piles[-1]))


def _unshown_places(player: SeatTiles, piles: Sequence[Sequence[int]]) -> Iterator[tuple[int, int]]:
    """Where in the deal the seat's concealed tiles came from, as (pile, index).

    Of equal tiles, it is taken to have kept the last to come. Tiles from the swap are left out.
    """
    held: Counter[int] = Counter(player.hand.concealed)
    held.subtract(player.received)
    dealt = [(player.seat, index) for index in range(len(piles[player.seat]))]
    for pile, index in reversed(dealt + [(-1, index) for index in player.draws]):
        if held[piles[pile][index]] > 0:
            held[piles[pile][index]] -= 1
            yield pile, index
