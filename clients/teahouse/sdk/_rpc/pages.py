"""Reads a paged list to its end."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any


async def every_item(
    ask: Callable[[Any, Any], Awaitable[Any]], method: object, request: Any, field: str
) -> AsyncIterator[Any]:
    """Asks for each page only when the one before is used up."""
    while True:
        page = await ask(method, request)
        for item in getattr(page, field):
            yield item
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token
