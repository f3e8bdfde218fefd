"""The operator's reports on gold."""

from sqlalchemy import Connection

from teahouse.platform.base.clock import DAY_MS, timestamp
from teahouse.platform.base.errors import checked_id, invalid_field
from teahouse.settlement.ledger import flows
from teahouse.settlement.ledger.audit import gold_by_kind
from teahouse.settlement.rounds import pair_gold
from teahouse.settlement.store import days
from teahouse.v1 import ledger_admin_pb2 as pb

_MAX_DAYS = 10_000


def gold_report(sql: Connection, request: pb.GetGoldReportRequest) -> pb.GetGoldReportResponse:
    first_day = _first_day(request.days, _MAX_DAYS)
    gold = gold_by_kind(sql)
    return pb.GetGoldReportResponse(
        start_time=timestamp(first_day * DAY_MS),
        flows=flows.since(sql, first_day, request.by_room),
        available_gold=gold["wallet"],
        held_gold=gold["hold"],
    )


def one_way_report(
    sql: Connection, request: pb.GetOneWayReportRequest
) -> pb.GetOneWayReportResponse:
    first_day = _first_day(request.days, pair_gold.DAYS_KEPT)
    if not 50 < (min_percent := request.min_percent or 90) <= 100:
        raise invalid_field("min_percent", "be from 51 to 100")
    min_rounds = min(request.min_rounds or 3, 2**31 - 1)
    player_id = request.player_id and checked_id("player_id", request.player_id)
    return pb.GetOneWayReportResponse(
        start_time=timestamp(first_day * DAY_MS),
        pairs=pair_gold.one_way(sql, first_day, min_rounds, min_percent, player_id),
    )


def _first_day(asked_days: int, max_days: int) -> int:
    if asked_days > max_days:
        raise invalid_field("days", f"be at most {max_days}")
    return days.today() + 1 - (asked_days or 7)
