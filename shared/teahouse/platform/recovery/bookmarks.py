"""How far a service's database has followed NATS, as each of the two remembers it."""

import hashlib

from nats.js import api
from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    LargeBinary,
    MetaData,
    Table,
    select,
    update,
)

from teahouse.internal.v1.journal_pb2 import Bookmark
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus, reaching_nats
from teahouse.platform.nats.stream_reads import last_message

# A rollback rounds the revision up to a multiple of this, so that every replica notices.
REVISIONS_TO_A_ROLLBACK = 2**40


def rollback_count(bookmark: Bookmark) -> int:
    return bookmark.revision // REVISIONS_TO_A_ROLLBACK


def bookmark_table(service: str, metadata: MetaData) -> Table:
    """The table of a service's bookmark. It has one row, which its migration made."""
    return Table(
        f"{service}_bookmark",
        metadata,
        Column("revision", BigInteger, primary_key=True, autoincrement=False),
        Column("bookmark", LargeBinary, nullable=False),
    )


def read(sql: Connection, table: Table) -> Bookmark:
    return Bookmark.FromString(sql.execute(select(table.c.bookmark)).scalar_one())


def replace(sql: Connection, table: Table, old: Bookmark, new: Bookmark) -> bool:
    """False if another replica has replaced it first."""
    values = {"revision": new.revision, "bookmark": new.SerializeToString()}
    return sql.execute(update(table).filter_by(revision=old.revision).values(values)).rowcount > 0


async def read_copy(bus: Bus, service: str) -> Bookmark:
    """Reads NATS's copy. Read it first, so the database's is older only after a rollback."""
    message = await last_message(bus, subjects.BOOKMARK_STREAM, subjects.bookmark(service))
    return Bookmark.FromString(message.data or b"") if message else Bookmark()


async def write_copy(bus: Bus, service: str, bookmark: Bookmark) -> None:
    with reaching_nats("copy a bookmark"):
        await bus.jetstream.publish(subjects.bookmark(service), bookmark.SerializeToString())


async def log_digest(bus: Bus, sequence: int) -> bytes:
    """Empty if the log has no such entry."""
    with reaching_nats(f"read {subjects.LOG_STREAM}"):
        found = await bus.log.read(sequence) if sequence else None
    return hashlib.sha256(found.data).digest()[:16] if found else b""


def log_is_new(bookmark: Bookmark, log: api.StreamInfo) -> bool:
    return bookmark.log_id not in ("", log.config.description)


async def log_is_behind(bus: Bus, bookmark: Bookmark, last_sequence: int) -> bool:
    """Whether the log lacks the entry that the database saw. Read the bookmark before the log."""
    if last_sequence < bookmark.log_sequence:
        return True
    digest = await log_digest(bus, bookmark.log_sequence)
    return bool(digest and bookmark.log_digest) and digest != bookmark.log_digest
