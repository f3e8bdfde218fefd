"""What each player and spectator is sent.

Protobuf reads messages written end to end as one, so shared parts are encoded once, and joined.
"""

from collections.abc import Iterable, Sequence
from functools import cache

from teahouse.internal.v1.log_pb2 import Sitter as Occupant
from teahouse.internal.v1.play_pb2 import EncodedUpdate
from teahouse.platform.base.clock import timestamp
from teahouse.rules.round import Told
from teahouse.table.faults import log_fault
from teahouse.table.model.dealt_round import DealtRound
from teahouse.table.model.state import TableState
from teahouse.table.views.table_view import add_own_part, has_own_part, table_view
from teahouse.v1.table_pb2 import Prompt, TableView, Unchanged

# How often a crowded table, or one in a stage with frames, draws its views.
TICK_SECONDS = 0.25
SPECTATOR = 0  # A spectator has this in place of an arrival's number.
# An update's table without its deadline, that deadline, the view, the prompt and the choices.
Content = tuple[bytes, bytes, bytes | None, bytes | None, bytes | None]


class Drawing:
    """The table at one moment, encoded for each of these arrivals.

    `table` is the encoded `table_view`, if the caller already has it.
    """

    def __init__(
        self,
        state: TableState,
        arrivals: Iterable[int],
        told: Sequence[Told] = (),
        frame: int | None = None,
        table: bytes | None = None,
        wall_ahead_ms: int = 0,
    ) -> None:
        self.state = state
        self._wall_ahead_ms = wall_ahead_ms
        self._table = table or table_view(state, wall_ahead_ms).SerializeToString()
        self._events = [(event.SerializeToString(), audience) for event, audience in told]
        self._seats: dict[int, int] = {}
        self._views: dict[int | None, bytes] = {}
        self._choices: dict[int | None, bytes] = {}
        self._waiting: Sequence[int] = ()
        self._table_deadline = b""
        if (round_ := state.round) is None:
            return
        self._seats = round_.seats
        if round_.playing and round_.rules:
            self._waiting = round_.rules.step.waiting
            self._deadline = timestamp(round_.deadline_ms + wall_ahead_ms)
            if not round_.rules.step.secret:
                self._table_deadline = TableView(deadline=self._deadline).SerializeToString()
        if round_.rules:
            self._draw_game(round_, list({self._seats.get(arrival) for arrival in arrivals}), frame)

    def content(self, arrival: int) -> Content:
        occupant, seat = self.state.seating.occupants.get(arrival), self._seats.get(arrival)
        table = self._table + _encoded_seat(seat)
        if has_own_part(self.state, occupant):
            own = TableView.FromString(table)
            add_own_part(own, self.state, occupant, seat)
            table = own.SerializeToString()
        if occupant is None:
            return table, self._table_deadline, self._views.get(seat), None, None
        prompt = self._prompt(occupant, seat).SerializeToString()
        return table, self._table_deadline, self._views.get(seat), prompt, self._choices.get(seat)

    def events(self, arrival: int) -> list[bytes]:
        seat = self._seats.get(arrival)
        return [event for event, audience in self._events if audience is None or seat in audience]

    def _draw_game(self, round_: DealtRound, seats: list[int | None], frame: int | None) -> None:
        rules, crowd = round_.rules, round_.crowd
        assert rules
        try:
            if frame is None or crowd is None:
                views = rules.views(seats)
            else:
                views = [crowd.frame_view(rules, seat, frame).SerializeToString() for seat in seats]
            self._views.update(zip(seats, views, strict=True))
            for seat in seats:
                if seat is not None and (choices := rules.choices(seat)) is not None:
                    self._choices[seat] = choices.SerializeToString()
        except Exception as error:  # The round goes on, so that nobody can force a void this way.
            if len(seats) <= 1:
                log_fault("could not draw a view", round_.id, error)
                return
            for seat in seats:  # Drawn one by one, only the seat with the fault has no view.
                self._draw_game(round_, [seat], frame)

    def _prompt(self, occupant: Occupant, seat: int | None) -> Prompt:
        if not self.state.is_asked_if_ready(occupant):
            deadline = self._deadline if seat in self._waiting else None
            return Prompt(id=occupant.prompt_id, deadline=deadline)
        seating = self.state.seating
        deadline_ms = seating.ready_deadline_ms(occupant)
        deadline = None if deadline_ms is None else timestamp(deadline_ms + self._wall_ahead_ms)
        return Prompt(
            id=occupant.prompt_id, deadline=deadline, ready=seating.ready_prompt(occupant)
        )


class Feed:
    """Numbers one player's updates, and makes one only when what it may see has changed."""

    def __init__(self, arrival: int, omit_unchanged: bool = False) -> None:
        self.arrival = arrival
        self._omit_unchanged = omit_unchanged
        self._number = 0
        self._last: Content | None = None

    def next_update(self, drawing: Drawing) -> EncodedUpdate | None:
        content, events = drawing.content(self.arrival), drawing.events(self.arrival)
        if content == self._last and not events:
            return None
        last, self._last, unchanged = self._last, content, None
        table, deadline, view, prompt, choices = content
        if last and self._omit_unchanged:
            unchanged = Unchanged(
                table=table == last[0],
                view=view is not None and view == last[2],
                prompt=prompt is not None and prompt == last[3],
                choices=choices is not None and choices == last[4],
            )
            table = b"" if unchanged.table else table
            view = None if unchanged.view else view
            prompt = None if unchanged.prompt else prompt
            choices = None if unchanged.choices else choices
        self._number += 1
        return EncodedUpdate(
            number=self._number,
            events=events,
            table=table + deadline,
            view=view,
            prompt=prompt,
            choices=choices,
            unchanged=unchanged,
        )


@cache
def _encoded_seat(seat: int | None) -> bytes:
    return TableView(seat=seat).SerializeToString()
