"""A player's wallet, statement and points."""

from typing import Any

from sqlalchemy import Connection, false, insert, select, update

from teahouse.platform.clock import now_ms, timestamp
from teahouse.settlement import ledger
from teahouse.settlement.schema.ledger import accounts, statement_lines
from teahouse.settlement.schema.players import points
from teahouse.v1.wallet_pb2 import StatementKind, StatementLine, Wallet


def open_wallet(sql: Connection, player_id: str, starting_gold: int) -> Wallet:
    """Reads the wallet. It is made at first use, so that signing in needs no settlement."""
    if wallet := _read(sql, player_id):
        return wallet

    def grant() -> ledger.Posting:
        ledger.open_account(sql, ledger.wallet_id(player_id), "wallet", player_id)
        touch(sql, player_id)
        add_line(sql, player_id, StatementKind.STATEMENT_KIND_STARTING_GOLD, starting_gold)
        return ledger.Posting(
            {ledger.HOUSE_GRANTS: -starting_gold, ledger.wallet_id(player_id): starting_gold}
        )

    ledger.once(sql, f"start:{player_id}", None, grant)
    return open_wallet(sql, player_id, starting_gold)


def touch(sql: Connection, player_id: str) -> None:
    """Call before changing a player's gold: it also locks the wallet for the transaction."""
    wallet = update(accounts).where(accounts.c.id == ledger.wallet_id(player_id))
    sql.execute(wallet.values(revision=accounts.c.revision + 1))


def add_line(
    sql: Connection, player_id: str, kind: StatementKind.ValueType, change_gold: int, **more: Any
) -> None:
    """`more` is the columns that only a round's line fills."""
    last = lines(sql, player_id, before=None, count=1)
    line = {
        "player_id": player_id,
        "number": last[0].number + 1 if last else 1,
        "time_ms": now_ms(),
        "kind": kind,
        "change_gold": change_gold,
        "balance_gold": (last[0].balance_gold if last else 0) + change_gold,
    }
    blank = {"round_id": "", "game_id": "", "points": 0, "prize_cut_gold": 0}
    sql.execute(insert(statement_lines), blank | line | more)


def lines(sql: Connection, player_id: str, before: int | None, count: int) -> list[StatementLine]:
    query = select(statement_lines).where(statement_lines.c.player_id == player_id)
    if before is not None:
        query = query.where(statement_lines.c.number < before)
    return [
        StatementLine(
            number=row.number,
            time=timestamp(row.time_ms),
            kind=row.kind,
            change_gold=row.change_gold,
            balance_gold=row.balance_gold,
            round_id=row.round_id,
            game_id=row.game_id,
            points=row.points,
            prize_cut_gold=row.prize_cut_gold,
        )
        for row in sql.execute(query.order_by(statement_lines.c.number.desc()).limit(count))
    ]


def wallet_and_news(
    sql: Connection, player_id: str, starting_gold: int, after: int | None
) -> tuple[Wallet, int, list[StatementLine]]:
    """Gives the wallet, its last line's number, and the lines after the given one, oldest first."""
    wallet = open_wallet(sql, player_id, starting_gold)
    last = lines(sql, player_id, None, 1)[0].number
    news = lines(sql, player_id, last + 1, last - after) if after and last > after else []
    return wallet, last, news[::-1]


def add_points(sql: Connection, player_id: str, game_id: str, change: int) -> None:
    own = update(points).where(points.c.player_id == player_id, points.c.game_id == game_id)
    if not sql.execute(own.values(points=points.c.points + change)).rowcount:
        sql.execute(insert(points), {"player_id": player_id, "game_id": game_id, "points": change})


def points_by_game(sql: Connection, player_id: str) -> dict[str, int]:
    rows = sql.execute(select(points).where(points.c.player_id == player_id))
    return {row.game_id: row.points for row in rows}


def _read(sql: Connection, player_id: str) -> Wallet | None:
    own = select(accounts).where(accounts.c.player_id == player_id, accounts.c.closed == false())
    rows = sql.execute(own).all()
    wallet = next((row for row in rows if row.kind == "wallet"), None)
    if wallet is None:
        return None
    held_gold = sum(row.gold for row in rows if row.kind == "hold")
    return Wallet(available_gold=wallet.gold, held_gold=held_gold, revision=wallet.revision)
