"""What a table has to do unasked, and when."""

from collections.abc import Iterator
from enum import IntEnum, auto
from operator import itemgetter
from typing import NamedTuple

from teahouse.internal.v1.calls_pb2 import HoldRequest
from teahouse.internal.v1.log_pb2 import Sitter
from teahouse.table import bots, vote
from teahouse.table.dealt_round import DealtRound
from teahouse.table.state import TableState

# How long a deal waits for settlement to answer a hold, when it could go on without.
HOLD_PATIENCE_MS = 3000


class Job(IntEnum):
    """Of two that are due at once, the earlier here is done first."""

    VOID = auto()
    NOTIFY = auto()
    CLOSE = auto()
    END_VOTE = auto()
    BOTS_GIVE_WAY = auto()
    SEAT_BOTS = auto()
    COMMIT = auto()
    DEAL = auto()
    LEAVE_ROUND = auto()
    AUTO_PLAY = auto()
    BOT_MOVE = auto()
    BOT_MOVE_IN_STAGE = auto()
    TIME_OUT = auto()
    END_STAGE = auto()
    STAND_UP_IDLE = auto()
    KEEP_SEAT = auto()
    STAND_UP_ALL = auto()
    ABANDON = auto()


class Chore(NamedTuple):
    due_ms: int
    job: Job
    arrival: int = 0
    # Set for a deadline: when it began to run. An outage since then starts it afresh.
    clock_started_ms: int | None = None


_ORDER = itemgetter(0, 1, 2)


def next_chore(state: TableState) -> Chore | None:
    now = state.time_ms
    chores = [c._replace(due_ms=now) if c.due_ms < now else c for c in _chores(state)]
    return min(chores, key=_ORDER, default=None)


def pending_holds(state: TableState) -> list[HoldRequest]:
    return [s.pending_hold for s in state.seating.sitters.values() if s.HasField("pending_hold")]


def due_ms(state: TableState, chore: Chore | None) -> int:
    """When the table next needs a replica; 0 if it never will."""
    if pending_holds(state):
        return state.time_ms
    assert chore or state.seating.closed, "an open table always has something to wait for"
    return chore.due_ms if chore else 0


def to_be_dealt(state: TableState) -> list[Sitter]:
    seating = state.seating
    return [
        s
        for s in seating.by_chair()
        if seating.can_afford(s) and (s.ready or seating.settings.by_the_clock)
    ]


def _chores(state: TableState) -> Iterator[Chore]:
    seating = state.seating
    if seating.outbox:
        yield Chore(0, Job.NOTIFY)
    if seating.vote_called_ms:
        yield Chore(vote.deadline_ms(seating), Job.END_VOTE, 0, seating.vote_called_ms)
    if state.round and state.round.playing:
        try:
            chores = list(_round_chores(state, state.round))
        except Exception as error:
            state.round.fail(error)
        yield from chores if state.round.rules else [Chore(0, Job.VOID)]
    elif not seating.sitters:
        return
    elif seating.closing:
        yield Chore(0, Job.CLOSE)
    elif bots.giving_way(seating):
        yield Chore(0, Job.BOTS_GIVE_WAY)
    else:
        yield from _chores_between_rounds(state)


def _round_chores(state: TableState, round_: DealtRound) -> Iterator[Chore]:
    if (rules := round_.rules) is None:
        return
    sitters, pause_ms = state.seating.sitters, state.seating.settings.auto_play_ms
    started, deadline = round_.step_started_ms, round_.deadline_ms
    for arrival, seat in round_.seats.items():
        if sitters[arrival].leaving and rules.leave_move(seat) is not None:
            yield Chore(0, Job.LEAVE_ROUND, arrival)
    for seat in rules.step.waiting:
        sitter = sitters[round_.arrivals[seat]]
        if sitter.player.bot or sitter.auto_play:
            job = Job.BOT_MOVE if sitter.player.bot else Job.AUTO_PLAY
            yield Chore(bots.move_due_ms(round_, seat, pause_ms), job, sitter.arrival)
        else:
            yield Chore(deadline, Job.TIME_OUT, sitter.arrival, started)
    if rules.step.waiting:
        return
    # Nobody loses anything if an outage eats into a stage that is only watched.
    yield Chore(deadline, Job.END_STAGE, 0, None if rules.step.frames else started)
    if state.seating.settings.by_the_clock:  # where nobody is ever asked to move
        for arrival, seat in round_.seats.items():
            idle_bot = sitters[arrival].player.bot and seat not in round_.bots_waiting
            if idle_bot and rules.choices(seat) is not None:
                due = bots.move_due_ms(round_, seat, pause_ms)
                yield Chore(due, Job.BOT_MOVE_IN_STAGE, arrival)


def _chores_between_rounds(state: TableState) -> Iterator[Chore]:
    seating = state.seating
    bots_due_ms = bots.due_ms(seating, has_dealt=state.round is not None)
    if bots_due_ms is not None:
        yield Chore(bots_due_ms, Job.SEAT_BOTS)
    if not state.secret:
        yield Chore(0, Job.COMMIT)
    elif seating.resting:
        started = seating.changed_ms
        yield Chore(started + seating.settings.abandoned_ms, Job.ABANDON, 0, started)
    else:
        unready = list(_ready_deadlines(state))
        yield from unready
        if len(seating.sitters) < seating.room.min_seats:
            if bots_due_ms is None or bots.are_refused(seating, state.time_ms):
                started = seating.changed_ms
                yield Chore(started + seating.settings.too_few_ms, Job.STAND_UP_ALL, 0, started)
        elif not unready and not seating.outbox and _has_enough_to_deal(state):
            yield Chore(_deal_ms(state), Job.DEAL)


def _ready_deadlines(state: TableState) -> Iterator[Chore]:
    job = Job.KEEP_SEAT if state.seating.private else Job.STAND_UP_IDLE
    for sitter in filter(state.is_asked_if_ready, state.seating.sitters.values()):
        if (deadline := state.seating.ready_deadline_ms(sitter)) is not None:
            yield Chore(deadline, job, sitter.arrival, sitter.clock_started_ms)


def _has_enough_to_deal(state: TableState) -> bool:
    sitters = to_be_dealt(state)
    only_bots = all(sitter.player.bot for sitter in sitters)
    return len(sitters) >= state.seating.room.min_seats and not only_bots


def _deal_ms(state: TableState) -> int:
    seating, gather_ms = state.seating, state.seating.settings.gather_ms
    if seating.settings.by_the_clock:
        return state.committed_ms + gather_ms
    sitters = seating.sitters.values()
    waits = [s.clock_started_ms + HOLD_PATIENCE_MS for s in sitters if s.HasField("pending_hold")]
    has_empty_chair = len(sitters) < seating.room.max_seats
    if has_empty_chair and seating.expects_people and not seating.waited_for_bots:
        waits.append(seating.last_arrival_ms + gather_ms)
    return max(waits, default=0)
