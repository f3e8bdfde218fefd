"""Settlement's copy of what matchmaking knows of each player."""

from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from teahouse.internal.v1.news_pb2 import PlayerChanged
from teahouse.platform import bulk
from teahouse.settlement import by_key, feed
from teahouse.settlement.ranking import stale
from teahouse.settlement.schema.players import profiles
from teahouse.v1.studio_pb2 import FeedEvent, FeedPlayer

_NEVER_MS = 2**63 - 1
_FIND = select(profiles).where(profiles.c.player_id == bindparam("id"))
_LOCK = _FIND.with_for_update()


def find(sql: Connection, player_id: str) -> Row[*tuple[Any, ...]] | None:
    return sql.execute(_FIND, {"id": player_id}).first()


def is_linked(sql: Connection, player_id: str) -> bool:
    profile = find(sql, player_id)
    return profile is not None and profile.linked


def copy(sql: Connection, changed: PlayerChanged) -> None:
    """The highest revision stands, in whatever order they come."""
    player_id = changed.player.id
    known = sql.execute(_LOCK, {"id": player_id}).first()
    if known is not None and known.revision >= changed.revision:
        return
    row = {
        "player_id": player_id,
        "revision": changed.revision,
        "name": "" if changed.deleted else changed.player.name,
        "linked": changed.linked,
        "studio_account_id": "" if changed.deleted else changed.studio_account_id,
        "banned_until_ms": changed.banned_until_ms,
        "deleted": changed.deleted,
    }
    player = FeedPlayer(player_id=player_id)
    if known is None:
        bulk.insert(sql, profiles, [row])  # of two replicas that race, one fails and tries again
        feed.append(sql, FeedEvent(sign_up=player))
    else:
        by_key.put(sql, profiles, [row])
        if row["studio_account_id"] not in ("", known.studio_account_id):
            feed.append(sql, FeedEvent(studio_link=player))
    if changed.deleted and not (known and known.deleted):
        feed.append(sql, FeedEvent(deletion=player))
    stale.mark(sql, [player_id])
    if 0 < changed.banned_until_ms < _NEVER_MS:
        stale.mark(sql, [player_id], due_ms=changed.banned_until_ms)
