"""What each player and spectator is sent."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from teahouse.internal.v1.log_pb2 import Sitter
from teahouse.platform.clock import timestamp
from teahouse.rules.round import Told
from teahouse.rules.shuffle import commitment
from teahouse.table import vote
from teahouse.table.dealt_round import DealtRound, log_fault
from teahouse.table.seating import Seating
from teahouse.table.state import TableState
from teahouse.v1 import table_pb2
from teahouse.v1.table_pb2 import TableView

SPECTATOR = 0  # in place of an arrival


class Feed:
    """One player's updates. It gets one only when something that it may see has changed."""

    def __init__(self, arrival: int, update_type: Any) -> None:
        self.arrival = arrival
        self._update_type = update_type
        self._number = 0
        self._last = b""

    def next_update(
        self, state: TableState, table: TableView, told: Sequence[Told], frame: int | None = None
    ) -> Any:
        update = self._update_type(table=table)
        sitter = state.seating.sitters.get(self.arrival)
        seat = state.round.seats.get(self.arrival) if state.round else None
        if seat is not None:
            update.table.seat = seat
        if is_crowded(state):
            _add_own_part(update.table, state, sitter, seat)
        if sitter is not None:
            _add_prompt(update.prompt, state, sitter, seat)
            if sitter.auto_play != sitter.auto_play_shown:  # its own is never kept from it
                [own] = (p for p in update.table.players if p.player.id == sitter.player.id)
                own.auto_play = sitter.auto_play
            if sitter.muted.ByteSize():
                update.table.muted.CopyFrom(sitter.muted)
        if state.round is not None:
            _add_game(update, state.round, seat, frame, prompted=sitter is not None)
        content = update.SerializeToString(deterministic=True)
        events = [event for event, audience in told if audience is None or seat in audience]
        if content == self._last and not events:
            return None
        self._last = content
        self._number += 1
        update.number = self._number
        update.events.extend(events)
        return update


def table_view(state: TableState) -> TableView:
    """The part that is the same for everybody."""
    seating, round_ = state.seating, state.round
    view = TableView(
        table_id=seating.table_id,
        room_id=seating.room.id,
        game_id=seating.room.game_id,
        rate_gold=seating.room.rate_gold,
        player_count=len(seating.sitters),
        fee_gold=seating.room.fee_gold,
        closing=bool(seating.closing),
    )
    crowded = is_crowded(state)
    if seating.private:
        with_sheet = not (crowded or state.playing)
        view.private_table.CopyFrom(_private_view(seating, with_sheet))
    if not crowded:
        view.players.extend(table_player(sitter, state) for sitter in seating.by_chair())
        for earlier, later in pairwise(view.players):
            later.waiting_for_chair = later.chair == earlier.chair
    if state.secret and (game := state.game) and not game.by_the_clock:
        view.next_commitment.secret_hash = commitment(state.secret)
        options = game.options_type.FromString(seating.settings.options)
        view.next_commitment.plan.CopyFrom(game.plan(options))
    if round_ is None:
        return view
    view.round_id = round_.id
    view.playing = round_.playing
    if not round_.playing:
        view.result.CopyFrom(_result(round_, crowded))
    elif round_.rules:
        if not round_.rules.step.secret:
            view.deadline.CopyFrom(timestamp(round_.deadline_ms))
        if round_.rules.open_plan is not None:
            view.open_commitment.secret_hash = commitment(round_.chance.secret)
            view.open_commitment.plan.CopyFrom(round_.rules.open_plan)
    return view


def is_crowded(state: TableState) -> bool:
    return state.game is not None and state.game.crowded


def shuffle_proof(round_: DealtRound) -> table_pb2.ShuffleProof:
    revealed = round_.game is not None and not round_.game.secret_waits
    secret = round_.chance.secret if revealed else b""
    return table_pb2.ShuffleProof(secret=secret, seat_bytes=round_.chance.seat_bytes)


def _private_view(seating: Seating, with_sheet: bool) -> table_pb2.PrivateView:
    terms = seating.settings.private
    return table_pb2.PrivateView(
        code=terms.code,
        host_player_id=terms.host_player_id,
        rounds=terms.rounds,
        rounds_played=seating.scores.kept.rounds_played,
        vote=vote.view(seating),
        score_sheet=seating.score_sheet() if with_sheet else None,
    )


def _add_own_part(
    table: TableView, state: TableState, sitter: Sitter | None, seat: int | None
) -> None:
    round_ = state.round
    if sitter is not None:
        table.players.append(table_player(sitter, state))
    if round_ and not round_.playing and seat is not None:
        table.result.seats.append(_seat_result(round_, seat))


def table_player(sitter: Sitter, state: TableState) -> table_pb2.TablePlayer:
    seating, round_ = state.seating, state.round
    seat = round_.seats.get(sitter.arrival) if round_ else None
    stack_gold = sitter.stack_gold
    if round_ and round_.playing and round_.rules and seat is not None:
        stack_gold += round_.rules.stacks.gold[seat] - round_.rules.stacks.at_start[seat]
    return table_pb2.TablePlayer(
        player=sitter.player,
        chair=sitter.chair,
        seat=seat,
        stack_gold=stack_gold,
        ready=sitter.ready,
        auto_play=sitter.auto_play_shown,
        leaving=sitter.leaving,
        score=seating.scores.line(sitter.player.id).score if seating.private else 0,
    )


def _result(round_: DealtRound, crowded: bool) -> table_pb2.RoundResult:
    assert round_.outcome is not None
    result = table_pb2.RoundResult(void=round_.outcome.void, proof=shuffle_proof(round_))
    if crowded:
        result.proof.ClearField("seat_bytes")
    else:
        result.seats.extend(_seat_result(round_, seat) for seat in round_.seats.values())
    return result


def _seat_result(round_: DealtRound, seat: int) -> table_pb2.SeatResult:
    assert round_.outcome is not None
    return table_pb2.SeatResult(
        seat=seat,
        player=round_.players[seat],
        gold=round_.outcome.gold[seat],
        points=round_.outcome.points[seat],
        fee_gold=round_.fees_gold.get(seat, 0),
    )


def _add_prompt(
    prompt: table_pb2.Prompt, state: TableState, sitter: Sitter, seat: int | None
) -> None:
    prompt.id = sitter.prompt_id
    if state.is_asked_if_ready(sitter):
        prompt.ready.CopyFrom(state.seating.ready_prompt(sitter))
        if (deadline_ms := state.seating.ready_deadline_ms(sitter)) is not None:
            prompt.deadline.CopyFrom(timestamp(deadline_ms))
    elif state.round and state.round.rules and seat in state.round.rules.step.waiting:
        prompt.deadline.CopyFrom(timestamp(state.round.deadline_ms))


def _add_game(
    update: Any, round_: DealtRound, seat: int | None, frame: int | None, prompted: bool
) -> None:
    if round_.rules is None:
        return
    try:
        rules = round_.rules
        update.view.CopyFrom(rules.view(seat) if frame is None else rules.frame_view(seat, frame))
        if prompted and seat is not None and (choices := round_.rules.choices(seat)) is not None:
            update.choices.CopyFrom(choices)
            update.choices.SetInParent()
    except Exception as error:  # the round goes on by its deadlines, so nobody gains a void
        log_fault("could not draw a view", round_.id, error)
