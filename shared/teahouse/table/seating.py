"""Who is at a table, with what gold, and what the other services have still to be told."""

from collections.abc import Iterable
from typing import Any

from teahouse.internal.v1.calls_pb2 import Arrival, HoldRequest
from teahouse.internal.v1.log_pb2 import Sitter, Snapshot
from teahouse.internal.v1.notices_pb2 import Notice, SeatFreed, TableClosed
from teahouse.platform.notices import NOTICE_FORMAT_VERSION
from teahouse.table.scores import Scores
from teahouse.v1.table_pb2 import Ready, ReadyPrompt, ScoreSheet, StandUpReason


class Seating:
    def __init__(self, snapshot: Snapshot) -> None:
        self.table_id = snapshot.table_id
        self.settings = snapshot.settings
        self.room = snapshot.settings.room
        self.last_arrival = snapshot.last_arrival
        self.last_notice = snapshot.last_notice
        self.bot_count = snapshot.bot_count
        self.short_since_ms = snapshot.short_since_ms
        self.bot_refused_ms = snapshot.bot_refused_ms
        self.vote_called_ms = snapshot.vote_called_ms
        self.epoch = snapshot.epoch
        self.round_suffix = snapshot.round_suffix
        self.private = snapshot.settings.HasField("private")
        self.scores = Scores(snapshot.score_sheet, snapshot.settings.private.rounds)
        self.sitters: dict[int, Sitter] = {}
        for sitter in snapshot.sitters:
            # A copy, since the entry is folded again after a rollback.
            self.sitters.setdefault(sitter.arrival, Sitter()).CopyFrom(sitter)
        self.departed: dict[int, StandUpReason.ValueType] = {}
        self.outbox: list[Notice] = []
        self.changed_ms = 0
        self.last_arrival_ms = 0
        self.waited_for_bots = False
        self.closing = StandUpReason.STAND_UP_REASON_UNSPECIFIED  # why no more rounds are dealt
        self.last_person_left = StandUpReason.STAND_UP_REASON_UNSPECIFIED
        self.lost = StandUpReason.STAND_UP_REASON_UNSPECIFIED  # why it was ended from outside

    def snapshot(self) -> Snapshot:
        return Snapshot(
            table_id=self.table_id,
            settings=self.settings,
            sitters=self.by_chair(),
            last_arrival=self.last_arrival,
            last_notice=self.last_notice,
            bot_count=self.bot_count,
            short_since_ms=self.short_since_ms,
            bot_refused_ms=self.bot_refused_ms,
            vote_called_ms=self.vote_called_ms,
            epoch=self.epoch,
            round_suffix=self.round_suffix,
            score_sheet=self.scores.kept if self.private else None,
        )

    @property
    def closed(self) -> bool:
        return bool(self.lost) or (self.last_arrival > 0 and not self.sitters)

    @property
    def people(self) -> list[Sitter]:
        return [sitter for sitter in self.sitters.values() if not sitter.player.bot]

    @property
    def bots(self) -> list[Sitter]:
        return [sitter for sitter in self.sitters.values() if sitter.player.bot]

    @property
    def expects_people(self) -> bool:
        """Whether matchmaking may send more."""
        most = self.settings.max_people or self.room.max_seats
        return not self.private and len(self.people) < most

    def by_chair(self) -> list[Sitter]:
        """A bot comes before the person who waits for its chair."""
        return sorted(self.sitters.values(), key=lambda s: (s.chair, not s.player.bot))

    def find(self, player_id: str) -> Sitter | None:
        return next((s for s in self.sitters.values() if s.player.id == player_id), None)

    def score_sheet(self) -> ScoreSheet | None:
        return self.scores.ranked(final=self._ending) if self.private else None

    def admit(self, arrivals: Iterable[Arrival], waited_for_bots: bool, time_ms: int) -> None:
        if not self.last_arrival:
            self.short_since_ms = time_ms
        for arrival in arrivals:
            self._sit_down(arrival, time_ms)
            self.last_arrival = arrival.number
        self.waited_for_bots |= waited_for_bots
        self.changed_ms = self.last_arrival_ms = time_ms

    def seat_bots(self, arrivals: Iterable[Arrival], time_ms: int) -> None:
        for arrival in arrivals:
            self._sit_down(arrival, time_ms).ready = True
            self.bot_count += 1

    def ready_prompt(self, sitter: Sitter) -> ReadyPrompt:
        return ReadyPrompt(
            min_top_up_gold=max(0, self.room.min_stack_gold - sitter.stack_gold),
            max_top_up_gold=max(0, self.room.max_stack_gold - sitter.stack_gold),
        )

    def ready_deadline_ms(self, sitter: Sitter) -> int | None:
        """Where rounds follow the clock, only a player who must top up has one."""
        settings, started_ms = self.settings, sitter.clock_started_ms
        if settings.by_the_clock:
            return None if self.can_afford(sitter) else started_ms + settings.gather_ms
        if self.resting:
            return self.changed_ms + settings.abandoned_ms
        return started_ms + (settings.gather_ms if sitter.absent else settings.ready_ms)

    @property
    def resting(self) -> bool:
        """Friends may take a break: their time to get ready runs from when the first one is."""
        by_readiness = self.private and not self.settings.by_the_clock
        return by_readiness and not any(person.ready for person in self.people)

    def get_ready(self, sitter: Sitter, ready: Ready, time_ms: int) -> None:
        if self.resting and not sitter.player.bot:
            for person in self.people:
                person.clock_started_ms = time_ms
        sitter.ready = True
        sitter.seat_bytes = ready.seat_bytes
        sitter.prompt_id += 1
        lacking = self.ready_prompt(sitter).min_top_up_gold
        if wanted := max(lacking, ready.top_up_gold):
            self._ask_hold(sitter, max(lacking, 1), wanted, time_ms)

    def add_held(self, sitter: Sitter, held_gold: int, time_ms: int) -> None:
        sitter.ClearField("pending_hold")
        sitter.stack_gold += held_gold
        sitter.clock_started_ms = time_ms

    def can_afford(self, sitter: Sitter) -> bool:
        return sitter.stack_gold >= self.room.min_stack_gold

    def stand_up(self, sitter: Sitter, reason: StandUpReason.ValueType, time_ms: int) -> None:
        del self.sitters[sitter.arrival]
        self.departed[sitter.arrival] = reason
        if not sitter.player.bot:
            self.changed_ms = self.short_since_ms = time_ms
            self.waited_for_bots = False
            self.last_person_left = reason
        if self.private and not self._ending:
            self.scores.line(sitter.player.id).left_early = True
        freed = SeatFreed(
            arrival=sitter.arrival,
            player_id=sitter.player.id,
            reason=reason,
            last_round=sitter.last_round if sitter.HasField("last_round") else None,
            bot=sitter.player.bot,
            for_score=self.private,
            score_sheet=None if sitter.player.bot else self.score_sheet(),
        )
        self.notify(seat_freed=freed)
        if not self.sitters:
            self.notify(table_closed=TableClosed())

    def notify(self, **news: Any) -> None:
        self.last_notice += 1
        self.outbox.append(
            Notice(
                format_version=NOTICE_FORMAT_VERSION,
                table_id=self.table_id,
                number=self.last_notice,
                **news,
            )
        )

    @property
    def _ending(self) -> bool:
        return bool(self.closing) or not self.people

    def _sit_down(self, arrival: Arrival, time_ms: int) -> Sitter:
        sitter = Sitter(arrival=arrival.number, player=arrival.player, chair=self._next_chair())
        sitter.prompt_id = 1
        sitter.active_ms = sitter.clock_started_ms = time_ms
        self.sitters[arrival.number] = sitter
        if self.private:
            sitter.stack_gold = self.room.max_stack_gold
            self.scores.add_line(sitter.player)
        else:
            least = arrival.buy_in_gold or self.room.min_stack_gold
            self._ask_hold(sitter, least, arrival.buy_in_gold or self.room.max_stack_gold, time_ms)
        return sitter

    def _next_chair(self) -> int:
        """An empty one, or else one whose bot will have to give way."""
        unclaimed = set(range(self.room.max_seats)) - {person.chair for person in self.people}
        return min(unclaimed - {bot.chair for bot in self.bots} or unclaimed)

    def _ask_hold(self, sitter: Sitter, min_gold: int, max_gold: int, time_ms: int) -> None:
        sitter.last_hold += 1
        sitter.clock_started_ms = time_ms
        sitter.pending_hold.CopyFrom(
            HoldRequest(
                table_id=self.table_id,
                arrival=sitter.arrival,
                number=sitter.last_hold,
                player_id=sitter.player.id,
                min_gold=min_gold,
                max_gold=max_gold,
                bot=sitter.player.bot,
            )
        )


def take_seat_back(sitter: Sitter) -> None:
    sitter.auto_play = sitter.auto_play_shown = sitter.leaving = sitter.absent = False
    sitter.missed_deadlines = 0


def keep_seat(sitter: Sitter) -> None:
    sitter.ready = sitter.absent = sitter.auto_play = sitter.auto_play_shown = True
    sitter.prompt_id += 1
