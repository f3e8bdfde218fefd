"""Compares the ledger's holds and matchmaking's seats with the tables' logs."""

import asyncio
import time
from typing import NamedTuple

from teahouse.internal.v1.checks_pb2 import KnownTable, SeatsAnswer, SeatsRequest, TableReport
from teahouse.platform.base.errors import Unavailable
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus
from teahouse.platform.nats.stream_reads import stream_info, taken_up_to
from teahouse.platform.recovery.reconciler import Faults, for_each
from teahouse.platform.recovery.seat_faults import seat_faults
from teahouse.platform.recovery.table_reports import table_report, tables_on_patrol
from teahouse.platform.sql.database import Database
from teahouse.settlement.ledger.audit import FAULTS_OF_A_KIND
from teahouse.settlement.recovery.hold_faults import (
    LedgerView,
    hold_faults,
    ledger_view,
    open_tables,
)
from teahouse.v1.ledger_admin_pb2 import AuditResponse

_LOOKS = 3


class _Stored(NamedTuple):
    ledger: LedgerView
    seats: KnownTable | None  # None if matchmaking can't be asked


class TableAudit:
    """One audit of the open tables.

    A table is judged only if the databases stood still while its log was read.
    """

    # How long it waits for the notices that are on their way.
    patience_seconds: float = 5

    def __init__(self, bus: Bus, database: Database) -> None:
        self._bus = bus
        self._database = database
        self._has_seats = True
        self._faults: dict[str, list[str]] = {}
        self._unchecked: dict[str, str] = {}

    async def report(self, table_id: str) -> TableReport:
        return await table_report(self._bus, table_id)

    async def seats(self, request: SeatsRequest) -> SeatsAnswer:
        return await self._bus.call(subjects.SEATS, request, SeatsAnswer)

    async def add_to(self, response: AuditResponse) -> None:
        try:
            table_ids = await tables_on_patrol(self._bus)
            table_ids.update(await self._database.transact(open_tables), await self._with_seats())
            for _ in range(_LOOKS):
                table_ids = await self._look_at(table_ids)
        except Unavailable as error:
            response.unchecked.append(f"the tables' logs: {error}")
        if not self._has_seats:
            response.unchecked.append("the seats: matchmaking did not answer")
        faults = [f"table {key}: {each}" for key, some in self._faults.items() for each in some]
        unchecked = [f"table {key}: {cause}" for key, cause in self._unchecked.items()]
        response.faults.extend(sorted(faults)[:FAULTS_OF_A_KIND])
        response.unchecked.extend(sorted(unchecked)[:FAULTS_OF_A_KIND])
        response.balanced = not response.faults

    async def _with_seats(self) -> list[str]:
        found = [""]
        try:
            while page := (await self.seats(SeatsRequest(tables_after=found[-1]))).table_ids:
                found += page
        except Unavailable:
            self._has_seats = False
        return found[1:]

    async def _look_at(self, table_ids: set[str]) -> set[str]:
        """Compares the tables. Returns those that must be compared again."""
        unclear: dict[str, tuple[_Stored, TableReport]] = {}
        again = set()

        async def look(table_id: str) -> None:
            self._unchecked.pop(table_id, None)
            try:
                stored, report = await self._stored(table_id), await self.report(table_id)
            except Unavailable as error:
                self._unchecked[table_id] = str(error)
            else:
                if _compare(stored, report, set()) != []:
                    unclear[table_id] = stored, report

        await for_each(table_ids, look)
        caught_up = await self._readers_caught_up() if unclear else set()
        for table_id, (stored, report) in unclear.items():
            if await self._stored(table_id) != stored:
                again.add(table_id)
            elif (faults := _compare(stored, report, caught_up)) is None:
                self._unchecked[table_id] = "it has notices that have yet to be taken"
                again.add(table_id)
            else:
                self._faults[table_id] = faults
        return again

    async def _stored(self, table_id: str) -> _Stored:
        ledger = await self._database.transact(ledger_view, table_id)
        if not self._has_seats:
            return _Stored(ledger, None)
        return _Stored(ledger, (await self.seats(SeatsRequest(table_id=table_id))).table)

    async def _readers_caught_up(self) -> set[str]:
        """The services that have taken every notice sent before this call."""
        last = (await stream_info(self._bus, subjects.NOTICE_STREAM)).state.last_seq
        readers = subjects.NOTICE_READERS[: 1 + self._has_seats]
        give_up = time.monotonic() + self.patience_seconds
        while True:
            done = {each for each in readers if await taken_up_to(self._bus, each, last) >= last}
            if len(done) == len(readers) or time.monotonic() >= give_up:
                return done
            await asyncio.sleep(0.1)


def _compare(stored: _Stored, report: TableReport, caught_up: set[str]) -> Faults:
    found = [hold_faults(stored.ledger, report, "settlement" in caught_up)]
    if stored.seats is not None:
        found.append(seat_faults(stored.seats, report, "matchmaking" in caught_up))
    faults = [fault for some in found for fault in some or ()]
    return faults if faults or None not in found else None
