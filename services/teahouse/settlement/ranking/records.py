"""Each player's record in each game: for all time, and by the week."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, select

from teahouse.internal.v1.notices_pb2 import RoundEnded, SeatShare
from teahouse.platform.errors import invalid_field
from teahouse.settlement import by_key, days
from teahouse.settlement.ranking import ratings
from teahouse.settlement.schema.players import game_records
from teahouse.v1.ranking_pb2 import GameStatistics, Period

_records = game_records.c


@dataclass
class Record:
    """A row of `game_records`."""

    player_id: str
    week: int
    game_id: str
    rounds: int = 0
    wins: int = 0
    losses: int = 0
    net_gold: int = 0
    best_win_gold: int = 0
    points: int = 0
    streak: int = 0
    best_streak: int = 0
    mu: float | None = None
    sigma: float | None = None

    @property
    def skill(self) -> ratings.Skill | None:
        return None if self.mu is None or self.sigma is None else ratings.Skill(self.mu, self.sigma)

    def count(self, seat: SeatShare, change_gold: int) -> None:
        outcome = ratings.outcome(seat)
        self.rounds += 1
        self.wins += outcome > 0
        self.losses += outcome < 0
        self.net_gold += change_gold
        self.best_win_gold = max(self.best_win_gold, change_gold)
        self.streak = self.streak + 1 if outcome > 0 else 0
        self.best_streak = max(self.best_streak, self.streak)

    def statistics(self) -> GameStatistics:
        return GameStatistics(
            game_id=self.game_id,
            rounds=self.rounds,
            wins=self.wins,
            losses=self.losses,
            net_gold=self.net_gold,
            best_win_gold=self.best_win_gold,
            points=self.points,
            best_streak=self.best_streak,
            rating=self.skill.rating if self.skill else None,
        )


def week_for(period: Period.ValueType) -> int:
    if period not in Period.values():
        raise invalid_field("period", "be all time, this week or last week")
    weeks_ago = {Period.PERIOD_THIS_WEEK: 0, Period.PERIOD_LAST_WEEK: 1}.get(period)
    return days.ALL_TIME if weeks_ago is None else days.this_week() - weeks_ago


def count_round(sql: Connection, ended: RoundEnded, changes_gold: Mapping[str, int]) -> None:
    """`changes_gold` is what it did to each person's balance. Lock their wallets first."""
    # A void round is no round, though the rules may give a point in one.
    seats = [seat for seat in ended.seats if not seat.bot and (seat.points or not ended.void)]
    week = days.week_of(ended.ended_ms)
    weeks = [days.ALL_TIME, week] if week >= days.oldest_kept_week() else [days.ALL_TIME]
    found = _find(sql, changes_gold.keys(), weeks, _records.game_id == ended.game_id)
    known = {(record.player_id, record.week): record for record in found}
    before = {r.player_id: r.skill for r in found if r.week == days.ALL_TIME and r.skill}
    skills = ratings.rate(ended, before)
    rows = []
    for seat in seats:
        for key in [(seat.player_id, week) for week in weeks]:
            record = known.get(key) or Record(*key, ended.game_id)
            record.points += seat.points
            if not ended.void:
                record.count(seat, changes_gold[seat.player_id])
            record.mu, record.sigma = skills.get(seat.player_id, (record.mu, record.sigma))
            rows.append(vars(record))
    by_key.put(sql, game_records, rows)


def of_player(sql: Connection, player_id: str, week: int = days.ALL_TIME) -> list[Record]:
    return sorted(_find(sql, [player_id], [week]), key=lambda record: record.game_id)


def of_players(
    sql: Connection, player_ids: Collection[str], weeks: Collection[int]
) -> dict[str, list[Record]]:
    by_player = defaultdict(list)
    for record in _find(sql, player_ids, weeks):
        by_player[record.player_id].append(record)
    return by_player


def _find(
    sql: Connection, player_ids: Collection[str], weeks: Collection[int], *also: ColumnElement[bool]
) -> list[Record]:
    # The weeks are picked here, since the index on them would lead a planner through everybody's.
    rows = sql.execute(select(game_records).where(_records.player_id.in_(list(player_ids)), *also))
    return [Record(*row) for row in rows if row.week in weeks]
