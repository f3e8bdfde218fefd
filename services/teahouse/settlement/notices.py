"""Applies what tables report, in each table's own order."""

from collections import Counter

from sqlalchemy import Connection, insert, select, update

from teahouse.internal.v1.notices_pb2 import Notice, RoundEnded, SeatShare
from teahouse.settlement import holds, ledger, prizes, wallets
from teahouse.settlement.history import rounds
from teahouse.settlement.schema.ledger import table_progress
from teahouse.v1.wallet_pb2 import StatementKind


def apply_notice(sql: Connection, notice: Notice) -> list[str] | None:
    """Gives the players whose gold it has touched, or None if an earlier notice must come first."""
    table_id = notice.table_id
    this_table = table_progress.c.table_id == table_id
    last = sql.scalar(select(table_progress.c.last_notice).where(this_table).with_for_update())
    if notice.number > (last or 0) + 1:
        return None
    if last is None:
        sql.execute(insert(table_progress), {"table_id": table_id, "last_notice": notice.number})
    elif notice.number > last:
        sql.execute(update(table_progress).where(this_table).values(last_notice=notice.number))
    # A repeat is applied too: the ledger then checks it against the first, and posts nothing.
    player_ids = _apply(sql, notice)
    return player_ids if notice.number > (last or 0) else []


def _apply(sql: Connection, notice: Notice) -> list[str]:
    table_id = notice.table_id
    match notice.WhichOneof("news"):
        case "round_ended":
            _settle(sql, table_id, notice.round_ended)
            return [seat.player_id for seat in notice.round_ended.seats]
        case "seat_freed":
            holds.release(sql, table_id, notice.seat_freed)
            return [notice.seat_freed.player_id]
        case "table_closed":
            rounds.unseal(sql, table_id)
            return []
    raise ValueError(f"notice {notice.number} of table {table_id} is of an unknown kind")


def _settle(sql: Connection, table_id: str, ended: RoundEnded) -> None:
    def move_gold() -> ledger.Posting:
        rounds.keep_round(sql, table_id, ended)
        changes: Counter[str] = Counter()
        for seat in sorted(ended.seats, key=lambda seat: seat.player_id):
            changes.update(_settle_seat(sql, table_id, ended, seat))
        return ledger.Posting(changes)

    # Without the archive, which two releases may write differently.
    contents = [[seat.arrival, seat.player_id, seat.gold, seat.points] for seat in ended.seats]
    ledger.once(sql, f"round:{ended.round_id}", contents, move_gold)


def _settle_seat(
    sql: Connection, table_id: str, ended: RoundEnded, seat: SeatShare
) -> dict[str, int]:
    """Gives the changes to post. The house's cancel out when the seats only pay each other."""
    wallets.touch(sql, seat.player_id)
    if seat.gold > 0 and ended.HasField("daily_prize_cap_gold"):
        gold = prizes.take_from_allowance(sql, seat.player_id, seat.gold, ended)
        account, house = ledger.wallet_id(seat.player_id), ledger.HOUSE_PRIZES
    else:
        gold = seat.gold
        account, house = ledger.hold_id(table_id, seat.arrival), ledger.HOUSE_GAMES
    wallets.add_points(sql, seat.player_id, ended.game_id, seat.points)
    wallets.add_line(
        sql,
        seat.player_id,
        StatementKind.STATEMENT_KIND_ROUND,
        gold,
        round_id=ended.round_id,
        game_id=ended.game_id,
        points=seat.points,
        prize_cut_gold=seat.gold - gold,
    )
    return {account: gold, house: -gold}
