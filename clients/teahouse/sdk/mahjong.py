"""The mahjong games."""

from collections.abc import Iterator

from teahouse.sdk.family import Family, Sighting
from teahouse.v1.mahjong_pb2 import (
    MAHJONG_PHASE_OVER,
    MahjongMove,
    MahjongServicePlayRequest,
    MahjongUpdate,
    MahjongView,
)
from teahouse.v1.mahjong_pb2_grpc import MahjongServiceStub


def _sightings(update: MahjongUpdate) -> Iterator[Sighting]:
    view = update.view
    for event in update.events:
        if event.HasField("dealt"):
            yield Sighting(tuple(event.dealt.tiles), (event.dealt.seat,))
        elif event.HasField("drew_tile"):
            yield Sighting(
                (event.drew_tile.tile,), stock=True, places=(event.drew_tile.stock_place,)
            )
    # The view says much of it again, for a player who missed the events while reconnecting.
    if view.drawn:
        yield Sighting((view.drawn,), stock=True, places=(view.drawn_count - 1,))
    if view.swap.received:
        giver = _giver(view, view.seat)
        yield Sighting(tuple(view.swap.received), (giver,), stock=giver == view.dealer)
    if view.hand:
        yield _held(view, view.seat, tuple(view.hand))
    if view.phase == MAHJONG_PHASE_OVER:
        for seat, public in enumerate(view.seats):
            yield _held(view, seat, (*public.shown_hand, *public.discards))


def _held(view: MahjongView, seat: int, tiles: tuple[int, ...]) -> Sighting:
    seats = seat, _giver(view, seat)
    # The dealer's extra tile is the first of the stock.
    return Sighting(tiles, seats, stock=view.dealer in seats or view.drawn_count > 1)


def _giver(view: MahjongView, seat: int) -> int:
    """The seat that passed tiles to this one in the swap, or this seat if there was no swap."""
    return (seat - view.swap_offset) % len(view.seats)


MAHJONG = Family(
    "mahjong",
    MahjongServiceStub,
    MahjongServicePlayRequest,
    MahjongUpdate,
    MahjongMove,
    _sightings,
)
