"""What is taken off prizes: by each room's daily cap, and by the hall's settings."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from teahouse.internal.v1.notices_pb2 import RoundEnded, SeatShare
from teahouse.platform.base.clock import DAY_MS
from teahouse.settlement.ledger import budgets, ledger
from teahouse.settlement.settings import GoldSettings
from teahouse.settlement.store import by_key, days
from teahouse.settlement.store.schema.ledger import daily_prizes
from teahouse.settlement.wallets import profiles
from teahouse.v1.wallet_pb2 import PrizeCut

DAYS_KEPT = 7
_PAID = select(daily_prizes.c.paid_gold).where(
    *(key == bindparam(key.name) for key in daily_prizes.primary_key)
)


class PrizeReduction(NamedTuple):
    """The gold that was taken off a prize, and why."""

    gold: int
    cause: PrizeCut.ValueType


NO_CUT = PrizeReduction(0, PrizeCut.PRIZE_CUT_UNSPECIFIED)


def wins_one(ended: RoundEnded, seat: SeatShare) -> bool:
    return seat.gold > 0 and ended.HasField("daily_prize_cap_gold")


def cuts(
    sql: Connection, played: Sequence[RoundEnded], settings: GoldSettings
) -> list[dict[str, PrizeReduction]]:
    """Each round's cuts, by player. The rest of a prize counts as paid. Lock the wallets first."""
    found: list[dict[str, PrizeReduction]] = [{} for _ in played]
    won = [
        (ended, seat, cuts_by_player)
        for ended, cuts_by_player in zip(played, found, strict=True)
        if ended.HasField("daily_prize_cap_gold") and not ended.for_score
        for seat in ended.seats
        if wins_one(ended, seat) and not seat.bot
    ]
    left_gold = sum(seat.gold for _, seat, _ in won)
    if won and (budget_gold := settings.daily_prize_budget_gold) is not None:
        left_gold = budgets.left_today(sql, ledger.HOUSE_PRIZES, budget_gold)
    for ended, seat, cuts_by_player in won:
        cut = cuts_by_player[seat.player_id] = _cut(sql, ended, seat, left_gold, settings)
        left_gold -= seat.gold - cut.gold
    return found


def _cut(
    sql: Connection, ended: RoundEnded, seat: SeatShare, left_gold: int, settings: GoldSettings
) -> PrizeReduction:
    key = {"day": _day_counted(ended), "player_id": seat.player_id, "room_id": ended.room_id}
    paid_gold = sql.scalar(_PAID, key) or 0
    barred = settings.prizes_need_link and not profiles.is_linked(sql, seat.player_id)
    limits = [
        (seat.gold, PrizeCut.PRIZE_CUT_UNSPECIFIED),
        (0 if barred else seat.gold, PrizeCut.PRIZE_CUT_LINK_REQUIRED),
        (max(0, ended.daily_prize_cap_gold - paid_gold), PrizeCut.PRIZE_CUT_DAILY_CAP),
        (left_gold, PrizeCut.PRIZE_CUT_BUDGET_SPENT),
    ]
    gold, cause = min(limits, key=lambda limit: limit[0])
    by_key.add(sql, daily_prizes, [{**key, "paid_gold": gold}])
    return PrizeReduction(seat.gold - gold, cause)


def _day_counted(ended: RoundEnded) -> int:
    """The day on which the round ended, or today if that day's count may have been deleted."""
    day = ended.ended_ms // DAY_MS
    return day if day > days.today() - DAYS_KEPT else days.today()
