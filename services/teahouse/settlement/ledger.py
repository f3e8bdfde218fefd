"""The double-entry ledger: accounts, and operations that happen once."""

import hashlib
import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update

from teahouse.platform.clock import now_ms
from teahouse.settlement.schema.ledger import accounts, entries, operations

# Made by the first migration.
HOUSE_GRANTS = "house:grants"
HOUSE_GAMES = "house:games"
HOUSE_PRIZES = "house:prizes"


class ConflictingOperation(Exception):
    """An operation's id has been used before, with other contents."""


class Posting(NamedTuple):
    changes_gold: Mapping[str, int]  # by account, summing to 0
    answer_gold: int = 0


def wallet_id(player_id: str) -> str:
    return f"wallet:{player_id}"


def hold_id(table_id: str, arrival: int) -> str:
    return f"hold:{table_id}:{arrival}"


def open_account(sql: Connection, account_id: str, kind: str, player_id: str) -> None:
    row = {"id": account_id, "kind": kind, "player_id": player_id}
    sql.execute(insert(accounts), {**row, "gold": 0, "closed": False, "revision": 0})


def once(
    sql: Connection, operation_id: str, contents: object, decide: Callable[[], Posting]
) -> int:
    """Posts what `decide` gives, the first time. Every time, it gives the first answer."""
    contents_hash = hashlib.sha256(json.dumps(contents).encode()).digest()
    earlier = sql.execute(select(operations).where(operations.c.id == operation_id)).first()
    if earlier is not None:
        if earlier.contents_hash != contents_hash:
            raise ConflictingOperation(operation_id)
        return int(earlier.answer_gold)
    changes_gold, answer_gold = decide()
    assert sum(changes_gold.values()) == 0
    row = {"id": operation_id, "contents_hash": contents_hash, "answer_gold": answer_gold}
    sql.execute(insert(operations), {**row, "time_ms": now_ms()})
    # In one order, so that two operations can't deadlock.
    for account_id, change in sorted(changes_gold.items()):
        if change:
            _post(sql, operation_id, account_id, change)
    return answer_gold


def _post(sql: Connection, operation_id: str, account_id: str, change_gold: int) -> None:
    entry = {"operation_id": operation_id, "account_id": account_id, "change_gold": change_gold}
    sql.execute(insert(entries), entry)
    this_account = update(accounts).where(accounts.c.id == account_id)
    sql.execute(this_account.values(gold=accounts.c.gold + change_gold))
