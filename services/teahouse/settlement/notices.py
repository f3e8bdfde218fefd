"""Applies what tables report, in each table's own order."""

from collections.abc import Sequence
from enum import Enum, auto

from sqlalchemy import Connection

from teahouse.internal.v1.notices_pb2 import Notice
from teahouse.platform.settings import Settings
from teahouse.settlement import holds, ledger, progress, results, wallets
from teahouse.settlement.history import parts, rounds


class Turn(Enum):
    """Where a notice stands in its table's order."""

    NEXT = auto()
    REPEAT = auto()
    EARLY = auto()  # an earlier notice must come first
    CLOSED = auto()  # its table has closed


def apply_notices(
    sql: Connection, notices: Sequence[Notice], settings: Settings
) -> tuple[list[Turn], list[str]]:
    """Gives each notice's turn, and the players whose gold may have changed.

    A part of an archive is in no table's order, so it is always next.
    """
    parts.keep(sql, [notice.archive_part for notice in notices if notice.HasField("archive_part")])
    ordered = [notice for notice in notices if not notice.HasField("archive_part")]
    turns, player_ids = _apply_in_order(sql, ordered, settings)
    given = iter(turns)
    return [Turn.NEXT if n.HasField("archive_part") else next(given) for n in notices], player_ids


def _apply_in_order(
    sql: Connection, notices: Sequence[Notice], settings: Settings
) -> tuple[list[Turn], list[str]]:
    """The rounds go first, then the seats freed, then the tables closed.

    That comes to the same as their own order, since no round has a seat that was freed before it.
    """
    turns = _take_turns(sql, notices)
    taken = list(zip(notices, turns, strict=True))
    player_ids = _lock_purses(sql, [notice for notice, turn in taken if turn is Turn.NEXT])
    # A repeat is applied too: the ledger then checks it against the first, and posts nothing.
    due = [notice for notice, turn in taken if turn in (Turn.NEXT, Turn.REPEAT)]
    results.settle(sql, [notice for notice in due if notice.HasField("round_ended")], settings)
    for notice in due:
        if notice.HasField("seat_freed") and not (freed := notice.seat_freed).for_score:
            player_id = None if freed.bot else freed.player_id
            holds.release(sql, notice.table_id, freed.arrival, player_id)
    for notice in due:
        if notice.HasField("table_closed"):
            player_ids += close_table(sql, notice.table_id)
    return turns, player_ids


def close_table(sql: Connection, table_id: str) -> list[str]:
    """No later notice or hold of the table counts. Gives the players whose holds it has returned.

    A table that closes itself has freed its seats already, but one that was lost has not.
    """
    progress.close(sql, table_id)
    rounds.unseal(sql, table_id)
    return holds.release_all(sql, table_id)


def _take_turns(sql: Connection, notices: Sequence[Notice]) -> list[Turn]:
    table_ids = {notice.table_id for notice in notices}
    before = progress.last_notices(sql, table_ids)
    closed = progress.closed_among(sql, table_ids)
    after, turns = dict(before), []
    for notice in notices:
        table_id, last = notice.table_id, after.get(notice.table_id, 0)
        if table_id in closed:
            turns.append(Turn.CLOSED)
        elif notice.number > last + 1:
            turns.append(Turn.EARLY)
        elif not notice.WhichOneof("news"):
            raise ValueError(f"notice {notice.number} of table {table_id} is of an unknown kind")
        elif notice.number <= last:
            turns.append(Turn.REPEAT)
        else:
            turns.append(Turn.NEXT)
            after[table_id] = notice.number
            if notice.HasField("table_closed"):
                closed.add(table_id)
    just_closed = progress.advance(sql, before, after)
    taken = zip(notices, turns, strict=True)
    return [Turn.CLOSED if notice.table_id in just_closed else turn for notice, turn in taken]


def _lock_purses(sql: Connection, notices: Sequence[Notice]) -> list[str]:
    """All before any other account, so that no two batches deadlock. Gives the wallets' players."""
    played = [n.round_ended for n in notices if n.HasField("round_ended")]
    freed = [n.seat_freed for n in notices if n.HasField("seat_freed")]
    people = {s.player_id for each in played if not each.for_score for s in each.seats if not s.bot}
    people |= {seat.player_id for seat in freed if not (seat.for_score or seat.bot)}
    wallets.touch(sql, people)
    if any(seat.bot and not seat.for_score for seat in freed):
        ledger.lock(sql, ledger.HOUSE_BOTS)
    return sorted(people)
