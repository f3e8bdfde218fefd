"""What a service with a database supplies, so that its database can catch up."""

from collections.abc import Sequence
from typing import Protocol

from sqlalchemy import Column, Connection, Table

from teahouse.internal.v1.journal_pb2 import JournalRecord
from teahouse.internal.v1.notices_pb2 import Notice
from teahouse.platform.recovery.rollbacks import Rollback

Item = Notice | JournalRecord


class Applier(Protocol):
    """Applies a service's notices and journal records to its database a second time."""

    name: str
    bookmark_table: Table
    # When each row of the service's main table was made. It dates a database that has no bookmark.
    creation_ms_column: Column[int]
    # Only settlement starts epochs. Matchmaking just moves past the last epoch that it knew.
    starts_epochs: bool

    def seal(self, record: JournalRecord) -> None:
        """Encrypts what other services must not read."""

    async def redo(self, items: Sequence[Item]) -> None:
        """Applies the items in order. Most will have been applied already."""

    def after_rollback(self, sql: Connection, rollback: Rollback, restored_ms: int) -> None:
        """Runs in the transaction that records the rollback. A restore is dated by NATS's clock."""
