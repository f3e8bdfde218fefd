"""Settles a round: its gold, fees and prizes, and all that is counted from them."""

from collections import Counter

from sqlalchemy import Connection

from teahouse.internal.v1.notices_pb2 import RoundEnded, SeatShare
from teahouse.platform.clock import timestamp
from teahouse.platform.settings import Settings
from teahouse.settlement import feed, ledger, pairs, prizes, statements, wallets
from teahouse.settlement.history import rounds
from teahouse.settlement.ranking import records
from teahouse.v1.studio_pb2 import FeedEvent, FeedRound, FeedSeat, OperationKind
from teahouse.v1.wallet_pb2 import StatementKind, StatementLine

Lines = dict[str, StatementLine]  # by player


def settle(sql: Connection, table_id: str, ended: RoundEnded, settings: Settings) -> None:
    def move_gold() -> ledger.Posting:
        rounds.keep_round(sql, table_id, ended)
        lines = {} if ended.for_score else _enter_for_people(sql, ended, settings)
        feed.append(sql, FeedEvent(round=_as_fed(ended, lines)))
        return ledger.Posting({} if ended.for_score else _changes(table_id, ended, lines))

    operation = ledger.Operation(
        f"round:{ended.round_id}",
        OperationKind.OPERATION_KIND_ROUND,
        # Without the archive, which two releases may write differently.
        [[s.arrival, s.player_id, s.gold, s.points, s.fee_gold] for s in ended.seats],
        ended.round_id,
        ended.room_id,
    )
    ledger.once(sql, operation, move_gold)


def _enter_for_people(sql: Connection, ended: RoundEnded, settings: Settings) -> Lines:
    people = [seat for seat in ended.seats if not seat.bot]
    # All of them before anything else is locked, and in one order, so that no rounds deadlock.
    for player_id in sorted(seat.player_id for seat in people):
        wallets.touch(sql, player_id)
    cuts = prizes.cuts(sql, ended, [s for s in people if _wins_prize(ended, s)], settings)
    lines = {}
    for seat in people:
        cut = cuts.get(seat.player_id, prizes.NO_CUT)
        line = lines[seat.player_id] = StatementLine(
            kind=StatementKind.STATEMENT_KIND_ROUND,
            change_gold=seat.gold - cut.gold - seat.fee_gold,
            round_id=ended.round_id,
            game_id=ended.game_id,
            points=seat.points,
            prize_cut_gold=cut.gold,
            prize_cut=cut.cause,
            fee_gold=seat.fee_gold,
        )
        statements.add_line(sql, seat.player_id, line)
    records.count_round(sql, ended, {who: line.change_gold for who, line in lines.items()})
    pairs.count_round(sql, ended)
    return lines


def _wins_prize(ended: RoundEnded, seat: SeatShare) -> bool:
    return seat.gold > 0 and ended.HasField("daily_prize_cap_gold")


def _changes(table_id: str, ended: RoundEnded, lines: Lines) -> Counter[ledger.Account]:
    """What the house pays for games cancels out when the seats only pay each other."""
    changes: Counter[ledger.Account] = Counter()
    for seat in ended.seats:
        stack = ledger.hold(table_id, seat.arrival, None if seat.bot else seat.player_id)
        assert not (seat.bot and seat.fee_gold), "only people pay fees"
        changes.update({stack: -seat.fee_gold, ledger.HOUSE_FEES: seat.fee_gold})
        if not _wins_prize(ended, seat):
            changes.update({stack: seat.gold, ledger.HOUSE_GAMES: -seat.gold})
        elif not seat.bot:
            gold = seat.gold - lines[seat.player_id].prize_cut_gold
            changes.update({ledger.wallet(seat.player_id): gold, ledger.HOUSE_PRIZES: -gold})
    return changes


def _as_fed(ended: RoundEnded, lines: Lines) -> FeedRound:
    return FeedRound(
        round_id=ended.round_id,
        game_id=ended.game_id,
        room_id=ended.room_id,
        end_time=timestamp(ended.ended_ms),
        void=ended.void,
        for_score=ended.for_score,
        seats=[
            FeedSeat(
                player_id=seat.player_id,
                bot=seat.bot,
                gold=seat.gold,
                points=seat.points,
                fee_gold=seat.fee_gold,
                prize_cut_gold=lines.get(seat.player_id, StatementLine()).prize_cut_gold,
            )
            for seat in ended.seats
        ],
    )
