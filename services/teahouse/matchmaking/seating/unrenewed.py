"""Finds the waits that nobody renews, without trusting any wall clock."""

from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, select, tuple_

from teahouse.platform.base.clock import steady_ms

_MAX_AT_ONCE = 5000


class UnrenewedRows:
    """Finds rows whose renewal time has stayed the same for too long, by the steady clock.

    The count starts with the process, since nobody could renew anything while it was down.
    """

    def __init__(
        self,
        key: Column[Any],
        renewed_ms: Column[Any],
        waiting: ColumnElement[bool],
        keep_seconds: float,
    ) -> None:
        self._columns = key, renewed_ms
        self._waiting = waiting
        self._keep_ms = round(keep_seconds * 1000)
        self._first_seen_ms: dict[tuple[str, int], int] = {}

    def look(self, sql: Connection) -> ColumnElement[bool]:
        """Returns a condition that matches the stale rows, unless they are renewed meanwhile."""
        rows = sql.execute(select(*self._columns).where(self._waiting))
        now, earlier = steady_ms(), self._first_seen_ms
        self._first_seen_ms = {(key, ms): earlier.get((key, ms), now) for key, ms in rows}
        stale = [row for row, ms in self._first_seen_ms.items() if now >= ms + self._keep_ms]
        return tuple_(*self._columns).in_(stale[:_MAX_AT_ONCE])
