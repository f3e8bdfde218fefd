"""Limits on how often something may be tried, which hold across replicas."""

from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update

from teahouse.matchmaking.store.digest import digest
from teahouse.matchmaking.store.schema.accounts import attempts
from teahouse.platform.base.clock import now_ms
from teahouse.platform.base.rate_limit import rate_limited


class Allowance(NamedTuple):
    """A limit on attempts in a window of time, which begins with a key's first attempt."""

    what: str
    max_attempts: int
    window_ms: int


def take(sql: Connection, allowance: Allowance, key: str) -> None:
    """To count guesses, commit this before looking at the guess, and give a right one back."""
    key_hash, now = digest(allowance.what, key), now_ms()
    own = attempts.c.key_hash == key_hash
    row = sql.execute(select(attempts).where(own).with_for_update()).first()
    fresh = {"taken": 1, "expires_ms": now + allowance.window_ms}
    if row is None:
        sql.execute(insert(attempts), {"key_hash": key_hash, **fresh})
    elif row.expires_ms <= now:
        sql.execute(update(attempts).where(own).values(fresh))
    elif row.taken < allowance.max_attempts:
        sql.execute(update(attempts).where(own).values(taken=row.taken + 1))
    else:
        raise rate_limited(allowance.what, row.expires_ms - now)


def give_back(sql: Connection, allowance: Allowance, key: str) -> None:
    own = attempts.c.key_hash == digest(allowance.what, key)
    sql.execute(
        update(attempts).where(own, attempts.c.taken > 0).values(taken=attempts.c.taken - 1)
    )
