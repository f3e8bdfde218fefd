"""How much of a long list a command shows."""

import sys
from collections.abc import AsyncIterator
from typing import Annotated, TypeVar

import typer

T = TypeVar("T")
USUAL_COUNT = 50
_HELP = f"How many to show; by default {USUAL_COUNT}."
# For a list that is newest first, and for any other.
Last = Annotated[int | None, typer.Option("--last", min=1, metavar="N", help=_HELP)]
Limit = Annotated[int | None, typer.Option("--limit", min=1, metavar="N", help=_HELP)]


async def first(count: int, items: AsyncIterator[T]) -> list[T]:
    taken = []
    async for item in items:
        taken.append(item)
        if len(taken) == count:
            break
    return taken


async def listed(
    items: AsyncIterator[T], flag: str, asked: int | None, usual: int = USUAL_COUNT
) -> list[T]:
    """Takes as many items as the flag asked for. With no flag, it says so if the list is cut."""
    if asked:
        return await first(asked, items)
    found = await first(usual + 1, items)
    if len(found) > usual:
        print(f"teahouse: there are more than these {usual}: give {flag} N", file=sys.stderr)
    return found[:usual]
