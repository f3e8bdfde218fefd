"""Pages through numbered rows, from the highest number down."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Column, Connection, Row, Select

from teahouse.platform.input import paging


def newest_first(
    sql: Connection, name: str, query: Select[Any], number: Column[int], size: int, token: str
) -> tuple[Sequence[Row[Any]], str]:
    """Returns the next page's token too, which only the list of that `name` takes."""
    count = paging.page_size(size)
    if (before := paging.page_position(name, token)) is not None:
        query = query.where(number < before)
    rows = sql.execute(query.order_by(number.desc()).limit(count + 1)).all()
    if len(rows) <= count:
        return rows, ""
    return rows[:count], paging.page_token(name, getattr(rows[count - 1], number.name))
