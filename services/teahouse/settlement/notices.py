"""Applies what tables report, in each table's own order."""

from sqlalchemy import Connection

from teahouse.internal.v1.notices_pb2 import Notice
from teahouse.platform.settings import Settings
from teahouse.settlement import holds, progress, results
from teahouse.settlement.history import rounds


def apply_notice(sql: Connection, notice: Notice, settings: Settings) -> list[str] | None:
    """Gives the players that it was about, or None if an earlier notice must come first."""
    last = progress.last_notice(sql, notice.table_id)
    if progress.has_closed(sql, notice.table_id):
        return []
    if notice.number > last + 1:
        return None
    if notice.number > last:
        progress.advance(sql, notice.table_id, notice.number)
    # A repeat is applied too: the ledger then checks it against the first, and posts nothing.
    player_ids = _apply(sql, notice, settings)
    return player_ids if notice.number > last else []


def close_table(sql: Connection, table_id: str) -> list[str]:
    """No later notice or hold of the table counts. Gives the players whose holds it has returned.

    A table that closes itself has freed its seats already, but one that was lost has not.
    """
    progress.close(sql, table_id)
    rounds.unseal(sql, table_id)
    return holds.release_all(sql, table_id)


def _apply(sql: Connection, notice: Notice, settings: Settings) -> list[str]:
    table_id, freed = notice.table_id, notice.seat_freed
    match notice.WhichOneof("news"):
        case "round_ended":
            results.settle(sql, table_id, notice.round_ended, settings)
            return [seat.player_id for seat in notice.round_ended.seats]
        case "seat_freed":
            if not freed.for_score:
                holds.release(sql, table_id, freed.arrival, None if freed.bot else freed.player_id)
            return [freed.player_id]
        case "table_closed":
            return close_table(sql, table_id)
    raise ValueError(f"notice {notice.number} of table {table_id} is of an unknown kind")
