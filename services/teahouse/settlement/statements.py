"""A player's statement: a line for each change to its balance."""

from sqlalchemy import Connection, bindparam, insert, select

from teahouse.platform import paging
from teahouse.platform.clock import now_ms, timestamp
from teahouse.settlement.ranking import stale
from teahouse.settlement.schema.ledger import statement_lines
from teahouse.v1.wallet_pb2 import StatementLine

_lines = statement_lines.c
# The columns that are a StatementLine's fields.
_FIELDS = [column.name for column in _lines if column.name not in ("player_id", "time_ms")]
_NEWEST_FIRST = (
    select(statement_lines)
    .where(_lines.player_id == bindparam("player_id"), _lines.number < bindparam("before"))
    .order_by(_lines.number.desc())
    .limit(bindparam("count"))
)


def add_line(sql: Connection, player_id: str, line: StatementLine) -> int:
    """Gives its number. Lock the wallet first."""
    [last] = lines(sql, player_id, before=None, count=1) or [StatementLine()]
    row = {name: getattr(line, name) for name in _FIELDS}
    row |= {"number": last.number + 1, "balance_gold": last.balance_gold + line.change_gold}
    sql.execute(insert(statement_lines), {**row, "player_id": player_id, "time_ms": now_ms()})
    stale.mark(sql, player_id)
    return last.number + 1


def line_numbered(sql: Connection, player_id: str, number: int) -> StatementLine:
    return lines(sql, player_id, number + 1, 1)[0]


def lines(sql: Connection, player_id: str, before: int | None, count: int) -> list[StatementLine]:
    before = 2**63 - 1 if before is None else before
    rows = sql.execute(_NEWEST_FIRST, {"player_id": player_id, "before": before, "count": count})
    return [
        StatementLine(time=timestamp(row["time_ms"]), **{name: row[name] for name in _FIELDS})
        for row in rows.mappings()
    ]


def page(
    sql: Connection, player_id: str, page_size: int, page_token: str
) -> tuple[list[StatementLine], str]:
    """Gives the next page's token too."""
    query_name = f"statement {player_id}"
    before = paging.page_position(query_name, page_token)
    found = lines(sql, player_id, before, paging.page_size(page_size))
    more = found and found[-1].number > 1
    return found, paging.page_token(query_name, found[-1].number) if more else ""
