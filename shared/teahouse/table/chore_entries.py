"""The entry that does each chore."""

import secrets
from collections.abc import Callable, Collection, Sequence
from typing import Any

from teahouse.internal.v1 import log_pb2
from teahouse.internal.v1.log_pb2 import Entry, Mover
from teahouse.internal.v1.notices_pb2 import Notice
from teahouse.rules.shuffle import SECRET_BYTES
from teahouse.table import bots
from teahouse.table.chores import Chore, Job, to_be_dealt
from teahouse.table.state import TableState
from teahouse.v1.table_pb2 import StandUpReason

MakeEntry = Callable[[TableState], Entry]


def ways_to_do(
    chore: Chore, absent: Collection[int], notices_sent: Sequence[Notice]
) -> list[MakeEntry]:
    """To be tried in order: if a bot fails the default is played, and if that fails, a void."""
    arrival = chore.arrival
    match chore.job:
        case Job.VOID:
            return [void]
        case Job.NOTIFY:
            return [lambda _: Entry(notified=log_pb2.Notified(last_notice=notices_sent[-1].number))]
        case Job.CLOSE:
            return [lambda state: _stand_up(state.seating.sitters, state.seating.closing)]
        case Job.END_VOTE:
            return [lambda _: Entry(vote_expired=log_pb2.VoteExpired())]
        case Job.BOTS_GIVE_WAY:
            left = StandUpReason.STAND_UP_REASON_LEFT
            return [lambda state: _stand_up(bots.giving_way(state.seating), left)]
        case Job.SEAT_BOTS:
            return [_seat_bots]
        case Job.COMMIT:
            return [_commit]
        case Job.DEAL:
            return [_deal]
        case Job.LEAVE_ROUND:
            return [_moving(_leave_move, arrival, Mover.MOVER_AUTO_PLAY), void]
        case Job.AUTO_PLAY:
            choosers = _auto_play_move, _default_move
            return [*(_moving(choose, arrival, Mover.MOVER_AUTO_PLAY) for choose in choosers), void]
        case Job.BOT_MOVE:
            choosers = _bot_move, _default_move
            return [*(_moving(choose, arrival, Mover.MOVER_BOT) for choose in choosers), void]
        case Job.BOT_MOVE_IN_STAGE:
            return [lambda state: _bot_in_stage(state, arrival), lambda _: _bot_waits(arrival)]
        case Job.TIME_OUT:
            return [_moving(_default_move, arrival, Mover.MOVER_TIMEOUT, arrival in absent), void]
        case Job.END_STAGE:
            return [lambda _: Entry(stage_ended=log_pb2.StageEnded(absent_arrivals=absent)), void]
        case Job.STAND_UP_IDLE:
            return [lambda state: _stand_up_idle(state, arrival)]
        case Job.KEEP_SEAT:
            return [lambda _: Entry(arrival=arrival, seat_kept=log_pb2.SeatKept())]
        case Job.STAND_UP_ALL:
            too_few = StandUpReason.STAND_UP_REASON_TOO_FEW_PLAYERS
            return [lambda state: _stand_up(state.seating.sitters, too_few)]
        case Job.ABANDON:
            abandoned = StandUpReason.STAND_UP_REASON_ABANDONED
            return [lambda _: Entry(closing=log_pb2.Closing(reason=abandoned))]


def called_for(chore: Chore, state: TableState) -> list[int]:
    """The players of whom the chore needs to know whether they are connected."""
    if chore.job is Job.TIME_OUT:
        return [chore.arrival]
    round_ = state.round
    if chore.job is Job.END_STAGE and round_ and round_.rules and round_.rules.step.roll_call:
        return [a for a in round_.arrivals if not state.seating.sitters[a].player.bot]
    return []


def void(state: TableState) -> Entry:
    return Entry(voided=log_pb2.Voided())


def restart_clocks(state: TableState) -> Entry:
    return Entry(clocks_restarted=log_pb2.ClocksRestarted())


def _seat_bots(state: TableState) -> Entry:
    return Entry(bots_seated=log_pb2.BotsSeated(arrivals=bots.newcomers(state.seating)))


def _commit(state: TableState) -> Entry:
    secret, seed_apart = secrets.token_bytes(SECRET_BYTES), secrets.token_bytes(16)
    return Entry(committed=log_pb2.Committed(secret=secret, seed_apart=seed_apart))


def _deal(state: TableState) -> Entry:
    assert state.game is not None
    sitters = to_be_dealt(state)
    arrivals = [sitter.arrival for sitter in sitters]
    dealt = log_pb2.Dealt(
        snapshot=state.snapshot(),
        rules_version=state.game.rules_version,
        secret=state.secret,
        seed_apart=state.seed_apart,
        arrivals=arrivals,
    )
    if last := state.round:
        dealt.same_seats = last.arrivals == arrivals
        first = last.rules.next_first if last.rules else None
        if first is not None and last.arrivals[first] in arrivals:
            dealt.carried_first = arrivals.index(last.arrivals[first])
        elif last.rules and (after := last.rules.next_first_after) is not None:
            later = (seat for seat, s in enumerate(sitters) if s.chair > last.chairs[after])
            dealt.carried_first = next(later, 0)
    return Entry(dealt=dealt)


def _moving(
    choose: Callable[[TableState, int], Any],
    arrival: int,
    mover: Mover.ValueType,
    absent: bool = False,
) -> MakeEntry:
    def make(state: TableState) -> Entry:
        assert state.round is not None
        move = choose(state, state.round.seats[arrival]).SerializeToString()
        return Entry(arrival=arrival, moved=log_pb2.Moved(move=move, mover=mover, absent=absent))

    return make


def _leave_move(state: TableState, seat: int) -> Any:
    assert state.round and state.round.rules
    return state.round.rules.leave_move(seat)


def _default_move(state: TableState, seat: int) -> Any:
    round_ = state.round
    assert round_ and round_.rules
    return round_.rules.default_move(seat, round_.chance.stream(f"move-{len(round_.entries)}"))


def _auto_play_move(state: TableState, seat: int) -> Any:
    assert state.round and state.round.game
    return (_bot_move if state.round.game.bot_takes_over else _default_move)(state, seat)


def _bot_move(state: TableState, seat: int) -> Any:
    round_ = state.round
    assert round_ and round_.game and round_.rules
    stream = round_.chance.stream(f"move-{len(round_.entries)}")
    return round_.game.bot_move(round_.rules.view(seat), round_.rules.choices(seat), stream)


def _bot_in_stage(state: TableState, arrival: int) -> Entry:
    assert state.round
    if (move := _bot_move(state, state.round.seats[arrival])) is None:
        return _bot_waits(arrival)
    return _moving(lambda *_: move, arrival, Mover.MOVER_BOT)(state)


def _bot_waits(arrival: int) -> Entry:
    return Entry(arrival=arrival, bot_waited=log_pb2.BotWaited())


def _stand_up_idle(state: TableState, arrival: int) -> Entry:
    if state.seating.can_afford(state.seating.sitters[arrival]):
        return _stand_up([arrival], StandUpReason.STAND_UP_REASON_IDLE)
    return _stand_up([arrival], StandUpReason.STAND_UP_REASON_CANNOT_AFFORD)


def _stand_up(arrivals: Collection[int], reason: StandUpReason.ValueType) -> Entry:
    return Entry(stood_up=log_pb2.StoodUp(arrivals=list(arrivals), reason=reason))
