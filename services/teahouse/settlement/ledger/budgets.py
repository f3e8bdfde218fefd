"""The most that one of the house's accounts gives away in a day."""

from sqlalchemy import Connection

from teahouse.settlement.ledger import flows, ledger


def left_today(sql: Connection, house: ledger.Account, budget_gold: int) -> int:
    """It locks the account, so that no other transaction spends the same gold."""
    ledger.lock(sql, house)
    return max(0, budget_gold - int(sql.execute(flows.lost_today(house.source)).scalar_one()))
