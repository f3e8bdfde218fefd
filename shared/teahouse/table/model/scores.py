"""A private table's score sheet."""

from collections.abc import Iterable

from teahouse.internal.v1.notices_pb2 import SeatShare
from teahouse.v1.accounts_pb2 import Player
from teahouse.v1.table_pb2 import ScoreLine, ScoreSheet


class Scores:
    def __init__(self, so_far: ScoreSheet, rounds: int) -> None:
        self.kept = ScoreSheet()
        self.kept.CopyFrom(so_far)
        self.kept.rounds = rounds

    @property
    def complete(self) -> bool:
        return self.kept.rounds_played >= self.kept.rounds

    def line(self, player_id: str) -> ScoreLine:
        return next(line for line in self.kept.lines if line.player.id == player_id)

    def add_line(self, player: Player) -> None:
        self.kept.lines.add(player=player, round_scores=[0] * self.kept.rounds_played)

    def add_round(self, shares: Iterable[SeatShare]) -> None:
        by_player = {share.player_id: share for share in shares}
        self.kept.rounds_played += 1
        for line in self.kept.lines:
            share = by_player.get(line.player.id, SeatShare())
            line.round_scores.append(share.gold)
            line.score += share.gold
            line.points += share.points

    def ranked(self, final: bool) -> ScoreSheet:
        lines = sorted(self.kept.lines, key=lambda line: -line.score)
        sheet = ScoreSheet(
            rounds=self.kept.rounds,
            rounds_played=self.kept.rounds_played,
            lines=lines,
            is_final=final,
        )
        places: dict[int, int] = {}
        for place, line in enumerate(sheet.lines, start=1):
            line.place = places.setdefault(line.score, place)
        return sheet
