"""The daily cap on what a room pays one player in prizes."""

from sqlalchemy import Connection, insert, select, update

from teahouse.internal.v1.notices_pb2 import RoundEnded
from teahouse.settlement.schema.ledger import daily_prizes

_DAY_MS = 86_400_000


def take_from_allowance(sql: Connection, player_id: str, won_gold: int, ended: RoundEnded) -> int:
    """Gives what may be paid, by the day on which the round ended. Lock the wallet first."""
    key = {"player_id": player_id, "room_id": ended.room_id, "day": ended.ended_ms // _DAY_MS}
    paid_gold = sql.scalar(select(daily_prizes.c.paid_gold).filter_by(**key))
    gold = max(0, min(won_gold, ended.daily_prize_cap_gold - int(paid_gold or 0)))
    if paid_gold is None:
        sql.execute(insert(daily_prizes), {**key, "paid_gold": gold})
    else:
        sql.execute(update(daily_prizes).filter_by(**key).values(paid_gold=paid_gold + gold))
    return gold
