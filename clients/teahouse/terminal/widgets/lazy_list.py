"""A long list from the hall, read as far as the player has scrolled."""

from collections.abc import AsyncIterator
from typing import Generic, TypeVar

ItemT = TypeVar("ItemT")

_AHEAD = 50


class LazyList(Generic[ItemT]):
    """The items of a paged list that have been read so far."""

    def __init__(self, source: AsyncIterator[ItemT]) -> None:
        self.items: list[ItemT] = []
        self.is_whole = False
        self._source = source
        self._reading = False

    async def read_past(self, row: int) -> bool:
        """Gives whether anything has changed."""
        if self.is_whole or self._reading or row + _AHEAD // 2 < len(self.items):
            return False
        self._reading = True
        try:
            while len(self.items) < row + _AHEAD:
                self.items.append(await anext(self._source))
        except StopAsyncIteration:
            self.is_whole = True
        finally:
            self._reading = False
        return True
