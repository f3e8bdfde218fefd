"""What the SDK needs to know of a family of games."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from teahouse.v1.table_pb2 import Prompt, TableView


class Update(Protocol):
    """What every family's update has, beside its own `events`, `view` and `choices`."""

    @property
    def table(self) -> TableView: ...

    @property
    def prompt(self) -> Prompt: ...


UpdateT = TypeVar("UpdateT", bound=Update)
MoveT = TypeVar("MoveT")


class Sighting(NamedTuple):
    """Cards or tiles that a player was shown, and where in the deal they must have come from."""

    pieces: tuple[int, ...]
    seats: tuple[int, ...] = ()
    stock: bool = False
    places: tuple[int, ...] = ()  # where in the stock each of them lay, if the player was told


@dataclass(frozen=True)
class Family(Generic[UpdateT, MoveT]):
    """A family's stub and messages, such as `MAHJONG`, with which a client opens a table."""

    name: str
    stub_type: Any
    request_type: Any
    update_type: type[UpdateT]
    move_type: type[MoveT]
    sightings: Callable[[UpdateT], Iterable[Sighting]]
    # In a game that takes the player's bytes with a move: the part of the move that has the field
    # `seat_bytes`, if this is the move to carry them.
    seat_bytes_carrier: Callable[[UpdateT, MoveT], Any] = lambda update, move: None
