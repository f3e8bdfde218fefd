"""Keeps this replica's streams to one table up to date."""

import asyncio
from collections.abc import Sequence
from typing import TypeVar

from teahouse.internal.v1.log_pb2 import Entry, Sitter
from teahouse.platform.tasks import Tasks
from teahouse.rules.errors import Refusal
from teahouse.rules.round import Told
from teahouse.table.connection import Connection
from teahouse.table.state import TableState
from teahouse.table.table_clock import TOLERANCE_MS
from teahouse.table.table_copy import TableCopy
from teahouse.table.table_view import KeptTableView, shuffle_proof
from teahouse.table.updates import Drawing
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.table_pb2 import ChatMessage, StreamEndReason

# How often a crowded table, or one in a stage with frames, draws its views.
TICK_SECONDS = 0.25
KeyT = TypeVar("KeyT")


class Audience:
    """Call it under the table's lock."""

    def __init__(self, tasks: Tasks, copy: TableCopy) -> None:
        self.connections: dict[int, Connection] = {}  # by arrival
        self._spectators: dict[str, Connection] = {}  # by player
        self._tasks = tasks
        self._copy = copy
        self._gathered: list[Told] | None = None  # None when there is nothing new to draw
        self._ticking = False
        self._table_view = KeptTableView()
        # Clients are told every time by the wall clock, as on their other streams.
        self._wall_ahead_ms = 0

    @property
    def anybody(self) -> bool:
        return bool(self.connections or self._spectators)

    @property
    def everybody(self) -> list[Connection]:
        return [*self.connections.values(), *self._spectators.values()]

    def server_ms(self) -> int:
        """The time that goes with the deadlines that have been shown."""
        return self._copy.clock.now_ms() + self._wall_ahead_ms

    def follow_wall_clock(self) -> None:
        """If it has been stepped, everybody is sent the new time and the deadlines by it."""
        if self._note_wall_clock() and self.anybody and self._copy.state.game:
            self._draw(self._copy.state)

    def add(self, connection: Connection) -> None:
        _replace(self.connections, connection.arrival, connection)
        self._send_proofs(self._copy.state, [connection])
        self._greet(connection)

    def add_spectator(self, player_id: str, connection: Connection) -> None:
        most = self._copy.state.seating.settings.max_spectators
        if player_id not in self._spectators and len(self._spectators) >= most:
            message = f"this table takes {most or 'no'} spectators"
            raise Refusal(Reason.REASON_TABLE_FULL, message)
        _replace(self._spectators, player_id, connection)
        self._greet(connection)

    def remove(self, player_id: str, connection: Connection) -> None:
        if self.connections.get(connection.arrival) is connection:
            del self.connections[connection.arrival]
        if self._spectators.get(player_id) is connection:
            del self._spectators[player_id]

    def pass_on(self, message: ChatMessage) -> None:
        speaker_id = message.player.id
        for connection in self.everybody:
            listener = self._copy.state.seating.sitters.get(connection.arrival)
            if listener is None or not _has_muted(listener, speaker_id):
                connection.send_chat(message)

    def show(self, entry: Entry, told: Sequence[Told]) -> None:
        state = self._copy.state
        self._table_view.note(entry)
        if reason := state.seating.lost:
            for connection in self.everybody:
                connection.end_as_lost(reason)
            return
        if not self.anybody or entry.HasField("notified"):  # which changes nothing that is shown
            return
        if state.game is None:  # dealt under rules that this release lacks
            self.send_away()
            return
        self._note_wall_clock()
        self._gathered = self._gathered or []
        self._gathered += told
        # A result never waits, or the next deal could overtake it.
        if state.crowded and not entry.HasField("outcome"):
            self._answer_ahead(state, entry)
        else:
            self._draw(state, entry)
        self._tick_if_needed(state)

    def send_away(self) -> None:
        for connection in self.everybody:
            connection.end(StreamEndReason.STREAM_END_REASON_UNAVAILABLE)

    def _note_wall_clock(self) -> bool:
        ahead_ms = self._copy.clock.wall_ahead_ms()
        if abs(ahead_ms - self._wall_ahead_ms) <= TOLERANCE_MS:
            return False
        self._wall_ahead_ms = ahead_ms
        for connection in self.everybody:
            connection.tell_time_with_next()
        return True

    def _greet(self, connection: Connection) -> None:
        state = self._copy.state
        connection.show(self._drawing([connection]))
        self._tick_if_needed(state)

    def _answer_ahead(self, state: TableState, entry: Entry) -> None:
        connection = self.connections.get(entry.arrival)
        if connection and connection.is_waiting_for(entry):
            sitter = state.seating.sitters.get(entry.arrival)
            connection.acknowledge_ahead(sitter.prompt_id if sitter else 0)
        # The next deal forgets who has left, so they too are told at once.
        for arrival in state.seating.departed.keys() & self.connections.keys():
            self.connections[arrival].show(
                Drawing(state, [arrival], wall_ahead_ms=self._wall_ahead_ms)
            )

    def _draw(self, state: TableState, entry: Entry | None = None) -> None:
        told, self._gathered = self._gathered or [], None
        if entry is not None and entry.HasField("outcome"):
            self._send_proofs(state, list(self.connections.values()))
        everybody = self.everybody
        drawing = self._drawing(everybody, told)
        for connection in everybody:
            connection.show(drawing, entry is not None and connection.is_waiting_for(entry))

    def _drawing(self, connections: Sequence[Connection], told: Sequence[Told] = ()) -> Drawing:
        state, arrivals = self._copy.state, [connection.arrival for connection in connections]
        table = self._table_view.encoded(state, self._wall_ahead_ms)
        return Drawing(state, arrivals, told, self._frame(state), table, self._wall_ahead_ms)

    def _send_proofs(self, state: TableState, connections: Sequence[Connection]) -> None:
        if state.crowded and state.round and not state.playing:
            proof = shuffle_proof(state.round)
            for connection in connections:
                if connection.arrival in state.round.seats:
                    connection.send_proof(proof)

    def _tick_if_needed(self, state: TableState) -> None:
        if not self._ticking and (self._gathered is not None or self._frame(state) is not None):
            self._ticking = True
            self._tasks.spawn(self._tick())

    async def _tick(self) -> None:
        await asyncio.sleep(TICK_SECONDS)
        async with self._copy.lock:
            self._ticking = False
            self._draw(self._copy.state)
            if self.anybody:
                self._tick_if_needed(self._copy.state)

    def _frame(self, state: TableState) -> int | None:
        round_ = state.round
        has_frames = round_ and round_.rules and round_.rules.step.frames
        return round_.frame_at(self._copy.clock.now_ms()) if round_ and has_frames else None


def _replace(connections: dict[KeyT, Connection], key: KeyT, newer: Connection) -> None:
    if older := connections.get(key):
        older.end(StreamEndReason.STREAM_END_REASON_REPLACED)
    connections[key] = newer


def _has_muted(listener: Sitter, speaker_id: str) -> bool:
    muted = listener.muted
    return speaker_id in muted.player_ids or (muted.everybody and speaker_id != listener.player.id)
