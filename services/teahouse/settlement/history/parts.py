"""Keeps the parts of archives that are too long for one message."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, exists, select

from teahouse.internal.v1.notices_pb2 import ArchivePart
from teahouse.settlement.history import names
from teahouse.settlement.store import by_key
from teahouse.settlement.store.schema.history import archive_parts, round_mentions, rounds

_DELETED_AT_A_TIME = 20
_FIELDS = ("round_id", "digest", "position", "ended_ms", "archive")
_parts = archive_parts.c


def keep(sql: Connection, parts: Sequence[ArchivePart]) -> None:
    """Stores parts, before or after their round. A repeat can't bring an erased name back."""
    by_key.insert_new(
        sql, archive_parts, [{name: getattr(p, name) for name in _FIELDS} for p in parts]
    )


def read(sql: Connection, round_id: str, digest: str, positions: range) -> list[bytes]:
    """The parts that have arrived, in order, and without deleted players' names."""
    query = select(_parts.archive).filter_by(round_id=round_id, digest=digest)
    query = query.where(_parts.position >= positions.start, _parts.position < positions.stop)
    return [
        names.without(data, names.deleted_among(sql, names.people_in(data)))
        for data in sql.scalars(query.order_by(_parts.position)).all()
    ]


def delete_some(sql: Connection, ended_before_ms: int) -> int:
    """Deletes old parts whose rounds are gone or never arrived. Returns how many."""
    has_round = exists().where(rounds.c.id == _parts.round_id)
    old = select(*archive_parts.primary_key).where(_parts.ended_ms < ended_before_ms, ~has_round)
    keys = [row._asdict() for row in sql.execute(old.limit(_DELETED_AT_A_TIME))]
    if keys:
        by_key.drop(sql, archive_parts, keys)
        round_ids = {key["round_id"] for key in keys}
        sql.execute(delete(round_mentions).where(round_mentions.c.round_id.in_(round_ids)))
    return len(keys)
