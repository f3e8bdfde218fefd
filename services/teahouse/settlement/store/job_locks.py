"""Locks for the jobs that only one replica may do at a time."""

from sqlalchemy import Connection

from teahouse.settlement.store import by_key
from teahouse.settlement.store.schema.ledger import job_locks


def lock(sql: Connection, job: str) -> None:
    """Waits for the job's lock, and holds it until this transaction ends."""
    by_key.add(sql, job_locks, [{"job": job, "taken": 1}])
