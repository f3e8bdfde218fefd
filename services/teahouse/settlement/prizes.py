"""What is taken off prizes: by each room's daily cap, and by the hall's settings."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from teahouse.internal.v1.notices_pb2 import RoundEnded, SeatShare
from teahouse.platform.clock import DAY_MS
from teahouse.platform.settings import Settings
from teahouse.settlement import budgets, by_key, days, ledger, profiles
from teahouse.settlement.schema.ledger import daily_prizes
from teahouse.v1.wallet_pb2 import PrizeCut

DAYS_KEPT = 7


class Cut(NamedTuple):
    gold: int
    cause: PrizeCut.ValueType


NO_CUT = Cut(0, PrizeCut.PRIZE_CUT_UNSPECIFIED)


def cuts(
    sql: Connection, ended: RoundEnded, winners: Sequence[SeatShare], settings: Settings
) -> dict[str, Cut]:
    """By player. It counts the rest of each prize as paid. Lock the wallets first."""
    budget_gold = settings.daily_prize_budget_gold
    left_gold = sum(seat.gold for seat in winners)
    if winners and budget_gold is not None:
        left_gold = budgets.left_today(sql, ledger.HOUSE_PRIZES, budget_gold)
    found = {}
    for seat in winners:
        key = {"day": _day_counted(ended), "player_id": seat.player_id, "room_id": ended.room_id}
        paid_gold = sql.scalar(select(daily_prizes.c.paid_gold).filter_by(**key)) or 0
        barred = settings.prizes_need_link and not profiles.is_linked(sql, seat.player_id)
        limits = [
            (seat.gold, PrizeCut.PRIZE_CUT_UNSPECIFIED),
            (0 if barred else seat.gold, PrizeCut.PRIZE_CUT_LINK_REQUIRED),
            (max(0, ended.daily_prize_cap_gold - paid_gold), PrizeCut.PRIZE_CUT_DAILY_CAP),
            (left_gold, PrizeCut.PRIZE_CUT_BUDGET_SPENT),
        ]
        gold, cause = min(limits, key=lambda limit: limit[0])
        by_key.add(sql, daily_prizes, [{**key, "paid_gold": gold}])
        left_gold -= gold
        found[seat.player_id] = Cut(seat.gold - gold, cause)
    return found


def _day_counted(ended: RoundEnded) -> int:
    """The day on which it ended, unless that day's count may be gone, and its cap with it."""
    day = ended.ended_ms // DAY_MS
    return day if day > days.today() - DAYS_KEPT else days.today()
