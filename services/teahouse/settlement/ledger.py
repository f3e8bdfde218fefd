"""The double-entry ledger: accounts, and operations that happen once."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, insert, select, update

from teahouse.platform.clock import now_ms
from teahouse.settlement import feed, flows
from teahouse.settlement.schema.ledger import accounts, entries, operations
from teahouse.v1.ledger_admin_pb2 import GoldSource
from teahouse.v1.studio_pb2 import FeedEvent, LedgerOperation, OperationKind

_FIND_OPERATION = select(operations).where(operations.c.id == bindparam("id"))
_ADD_GOLD = (
    update(accounts)
    .where(accounts.c.id == bindparam("account_id"))
    .values(gold=accounts.c.gold + bindparam("change_gold"))
)


class Account(NamedTuple):
    id: str
    kind: str
    player_id: str | None = None
    table_id: str | None = None
    source: GoldSource.ValueType | None = None  # if the gold is the house's


def house(source: GoldSource.ValueType) -> Account:
    name = GoldSource.Name(source).removeprefix("GOLD_SOURCE_").lower()
    return Account(f"house:{name}", "house", source=source)


def wallet(player_id: str) -> Account:
    return Account(f"wallet:{player_id}", "wallet", player_id)


def hold(table_id: str, arrival: int, player_id: str | None) -> Account:
    """A bot's has no player."""
    hold_id = f"hold:{table_id}:{arrival}"
    if player_id is None:
        return Account(hold_id, "bot", None, table_id, GoldSource.GOLD_SOURCE_BOTS)
    return Account(hold_id, "hold", player_id, table_id)


# Made by the first migration.
HOUSE_STARTING = house(GoldSource.GOLD_SOURCE_STARTING)
HOUSE_RELIEF = house(GoldSource.GOLD_SOURCE_RELIEF)
HOUSE_PRIZES = house(GoldSource.GOLD_SOURCE_PRIZES)
HOUSE_GAMES = house(GoldSource.GOLD_SOURCE_GAMES)
HOUSE_BOTS = house(GoldSource.GOLD_SOURCE_BOTS)
HOUSE_FEES = house(GoldSource.GOLD_SOURCE_FEES)
HOUSE_OPERATORS = house(GoldSource.GOLD_SOURCE_OPERATORS)
HOUSE_STUDIO = house(GoldSource.GOLD_SOURCE_STUDIO)


class ConflictingOperation(Exception):
    """An operation's id has been used before, with other contents."""


class Operation(NamedTuple):
    id: str
    kind: OperationKind.ValueType
    contents: object = None  # as JSON can write it: what a repeat must match
    reference: str = ""
    room_id: str = ""


class Posting(NamedTuple):
    changes_gold: Mapping[Account, int]  # summing to 0
    answer: int = 0


def open_account(sql: Connection, account: Account) -> None:
    row = {name: getattr(account, name) for name in ("id", "kind", "player_id", "table_id")}
    sql.execute(insert(accounts), {**row, "gold": 0, "closed": False, "revision": 0})


def lock(sql: Connection, account: Account) -> int:
    """Gives its gold, which no other transaction can change until this one ends."""
    gold = select(accounts.c.gold).where(accounts.c.id == account.id)
    return int(sql.execute(gold.with_for_update(key_share=True)).scalar_one())


def has_happened(sql: Connection, operation_id: str) -> bool:
    return sql.execute(_FIND_OPERATION, {"id": operation_id}).first() is not None


def once(sql: Connection, operation: Operation, decide: Callable[[], Posting]) -> int:
    """Posts what `decide` gives, the first time. Every time, it gives the first answer."""
    contents_hash = hashlib.sha256(json.dumps(operation.contents).encode()).digest()
    earlier = sql.execute(_FIND_OPERATION, {"id": operation.id}).first()
    if earlier is not None:
        if earlier.contents_hash != contents_hash:
            raise ConflictingOperation(operation.id)
        return int(earlier.answer)
    changes_gold, answer = decide()
    assert sum(changes_gold.values()) == 0
    row = {"id": operation.id, "kind": operation.kind, "contents_hash": contents_hash}
    sql.execute(insert(operations), {**row, "answer": answer, "time_ms": now_ms()})
    # In one order, so that two operations can't deadlock.
    if changes := sorted((account, gold) for account, gold in changes_gold.items() if gold):
        _post(sql, operation, changes)
    return answer


def _post(sql: Connection, operation: Operation, changes: list[tuple[Account, int]]) -> None:
    rows = [{"account_id": account.id, "change_gold": gold} for account, gold in changes]
    sql.execute(insert(entries), [{**row, "operation_id": operation.id} for row in rows])
    feed.append(sql, FeedEvent(operation=_as_fed(operation, changes)))
    # Last, since every other round waits for the house's rows.
    sql.execute(_ADD_GOLD, rows)
    house_gains: Counter[GoldSource.ValueType] = Counter()
    for account, gold in changes:
        if account.source:
            house_gains[account.source] += gold
    flows.record(sql, operation.room_id, house_gains)


def _as_fed(operation: Operation, changes: list[tuple[Account, int]]) -> LedgerOperation:
    fed = LedgerOperation(id=operation.id, kind=operation.kind, reference=operation.reference)
    for account, gold in changes:
        entry = fed.entries.add(
            account_id=account.id, held=bool(account.table_id), change_gold=gold
        )
        if account.player_id:
            entry.player_id = account.player_id
        elif account.source:
            entry.house = account.source
    return fed
