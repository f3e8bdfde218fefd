"""Keeps finished rounds."""

from sqlalchemy import Connection, insert, update

from teahouse.internal.v1.notices_pb2 import RoundEnded
from teahouse.settlement.schema.history import rounds


def keep_round(sql: Connection, table_id: str, ended: RoundEnded) -> None:
    row = {
        "id": ended.round_id,
        "table_id": table_id,
        "family": ended.family,
        "game_id": ended.game_id,
        "room_id": ended.room_id,
        "ended_ms": ended.ended_ms,
        "void": ended.void,
        "sealed": ended.sealed,
        "archive": ended.archive,
    }
    sql.execute(insert(rounds), row)


def unseal(sql: Connection, table_id: str) -> None:
    sql.execute(update(rounds).where(rounds.c.table_id == table_id).values(sealed=False))
