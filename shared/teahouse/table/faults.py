"""Logs and counts faults in a game's rules, which the pure model only notes."""

import traceback

import structlog

from teahouse.internal.v1.log_pb2 import Entry
from teahouse.platform.telemetry import metrics
from teahouse.rules.round import Told
from teahouse.table.model import schedule
from teahouse.table.model.state import TableState

log = structlog.get_logger()


def fold(state: TableState, entry: Entry, *, stored: bool) -> list[Told]:
    """Applies the entry, and logs any fault in the rules that the table survived."""
    try:
        return state.apply(entry, stored=stored)
    finally:
        log_noted_fault(state)


def next_job_or_void(state: TableState) -> schedule.Job | None:
    """If the rules fail while the job is worked out, they are dropped, and the job is a void."""
    try:
        return schedule.next_job(state)
    except schedule.RulesFailed as failure:
        assert state.round
        state.round.fail(failure.error)
    log_noted_fault(state)
    return schedule.next_job(state)


def log_noted_fault(state: TableState) -> None:
    """Logs the fault that the table's round has noted, if it has one, and clears it."""
    if (round_ := state.round) and (error := round_.fault) is not None:
        round_.fault = None
        log_fault("the rules failed", round_.id, error)


def log_fault(event: str, round_id: str, error: Exception) -> None:
    """Logs where the error was raised but not its message, which could name hidden cards."""
    metrics.RULES_FAULTS.inc()
    frames = traceback.extract_tb(error.__traceback__)
    where = [f"{frame.filename}:{frame.lineno}" for frame in frames[-4:]]
    log.error(event, round=round_id, error=type(error).__name__, where=where)
