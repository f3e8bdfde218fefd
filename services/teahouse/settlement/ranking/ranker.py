"""Brings the leaderboards up to date with the wallets and the records."""

from collections import Counter
from collections.abc import Collection, Iterator

from sqlalchemy import Connection, false, func, select

from teahouse.platform.clock import now_ms
from teahouse.settlement import by_key, days
from teahouse.settlement.ranking import counts, records, stale
from teahouse.settlement.ranking.boards import board_of
from teahouse.settlement.ranking.counts import Board
from teahouse.settlement.schema.ledger import accounts
from teahouse.settlement.schema.players import board_scores, profiles
from teahouse.v1.ranking_pb2 import Measure

MARKS_AT_A_TIME = 100
Scores = dict[tuple[str, Board], int]  # by player and board


def rank_some(sql: Connection, count: int = MARKS_AT_A_TIME) -> bool:
    """Gives whether more may be waiting."""
    if not (marked := stale.take(sql, count)):
        return False
    # Next week too, in which a table whose clock is ahead may have ended a round.
    this_week = days.this_week()
    weeks = {days.ALL_TIME, *range(days.oldest_kept_week(), this_week + 2)}
    old, new = _listed(sql, set(marked), weeks), _due(sql, set(marked), weeks)
    changed = [_key(*key) | {"score": s} for key, s in new.items() if old.get(key) != s]
    by_key.put(sql, board_scores, changed)
    by_key.drop(sql, board_scores, [_key(*key) for key in old if key not in new])
    players = Counter((board, score) for (_, board), score in new.items())
    players.subtract((board, score) for (_, board), score in old.items())
    counts.change(sql, players)
    return len(marked) == count


def _key(player_id: str, board: Board) -> dict[str, object]:
    return {"player_id": player_id, "week": board.week, "board": board.name}


def _listed(sql: Connection, player_ids: Collection[str], weeks: Collection[int]) -> Scores:
    rows = sql.execute(select(board_scores).where(board_scores.c.player_id.in_(player_ids)))
    return {(r.player_id, Board(r.week, r.board)): r.score for r in rows if r.week in weeks}


def _due(sql: Connection, player_ids: Collection[str], weeks: Collection[int]) -> Scores:
    balances = _balances_of_those_shown(sql, player_ids)
    richest = board_of(Measure.MEASURE_GOLD, "", days.ALL_TIME)
    scores = Counter({(player_id, richest): gold for player_id, gold in balances.items()})
    for player_id, own in records.of_players(sql, balances.keys(), weeks).items():
        for record in own:
            for board, score in _scores_from(record):
                scores[player_id, board] += score
    return scores


def _scores_from(record: records.Record) -> Iterator[tuple[Board, int]]:
    yield board_of(Measure.MEASURE_GOLD, record.game_id, record.week), record.net_gold
    yield board_of(Measure.MEASURE_POINTS, record.game_id, record.week), record.points
    if record.skill:
        yield board_of(Measure.MEASURE_RATING, record.game_id, record.week), record.skill.rating
    if record.week != days.ALL_TIME:
        yield board_of(Measure.MEASURE_GOLD, "", record.week), record.net_gold


def _balances_of_those_shown(sql: Connection, player_ids: Collection[str]) -> dict[str, int]:
    balance = select(func.sum(accounts.c.gold)).where(
        accounts.c.player_id == profiles.c.player_id, accounts.c.closed == false()
    )
    shown = select(profiles.c.player_id, balance.scalar_subquery()).where(
        profiles.c.player_id.in_(player_ids),
        profiles.c.deleted == false(),
        profiles.c.banned_until_ms <= now_ms(),
    )
    return {player_id: int(gold) for player_id, gold in sql.execute(shown) if gold is not None}
