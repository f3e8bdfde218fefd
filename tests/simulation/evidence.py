"""Reads from a simulated hall what the chaos run's checker wants."""

from collections import defaultdict
from contextlib import suppress

from teahouse.internal.v1.log_pb2 import Entry, RoundArchive
from teahouse.platform.nats import subjects
from teahouse.table.replica.table_log import Stored
from tests.chaos.evidence import ARCHIVES, LEFT_OVER, QUEUES, Evidence
from tests.chaos.waits import until

# A table that never opened stays on patrol for ten minutes.
_FINISHING_SECONDS = 900


async def gather_evidence(patrons):
    """Sends the clients home, and gives the hall time to finish."""
    hall = patrons.stack
    await patrons.go_home()
    with suppress(TimeoutError):
        await until(lambda: not _left_over(hall), _FINISHING_SECONDS, pause_seconds=1)
    await patrons.read_wallets()
    logs = defaultdict(list)
    for stored in hall.nats.streams[subjects.LOG_STREAM].stored.values():
        entry = Entry.FromString(stored.message.data)
        logs[tuple(stored.message.subject.split(".")[-2:])].append(Stored(stored.sequence, entry))
    return Evidence(
        seen=patrons.seen,
        archives={key: RoundArchive.FromString(data) for key, data in hall.sql.rows(ARCHIVES)},
        postings=[dict(row) for row in hall.sql.rows("SELECT * FROM ledger_entries")],
        accounts={row["id"]: dict(row) for row in hall.sql.rows("SELECT * FROM accounts")},
        logs=dict(logs),
        left_over=_left_over(hall),
    )


def _left_over(hall):
    streams = hall.nats.streams
    found = [
        f"{what}: {row[0]}" for what, query in LEFT_OVER.items() for row in hall.sql.rows(query)
    ]
    found += [f"messages in {name}" for name in QUEUES if streams[name].stored]
    for name in subjects.NOTICE_READERS:
        reader = streams[subjects.NOTICE_STREAM].consumers[name]
        if reader.waiting or reader.unacknowledged:
            found.append(f"notices that {name} has not taken")
    return found
