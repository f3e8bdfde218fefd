"""The gold that a seat has at its table."""

from sqlalchemy import Connection, false, select, update

from teahouse.internal.v1.calls_pb2 import HoldAnswer, HoldRequest
from teahouse.internal.v1.notices_pb2 import SeatFreed
from teahouse.settlement import ledger, wallets
from teahouse.settlement.schema.ledger import accounts


class _LastSeatUnreleased(Exception):
    """Leaves no trace in the ledger, since a refusal would be the answer for good."""


def hold(sql: Connection, request: HoldRequest, starting_gold: int) -> HoldAnswer:
    player_id = request.player_id
    hold_id = ledger.hold_id(request.table_id, request.arrival)
    assert 0 < request.min_gold <= request.max_gold
    wallets.open_wallet(sql, player_id, starting_gold)

    def move_gold() -> ledger.Posting:
        available_gold = _lock_wallet(sql, player_id)
        closed = sql.scalar(select(accounts.c.closed).where(accounts.c.id == hold_id))
        if closed:
            return ledger.Posting({})
        if closed is None and _has_open_hold(sql, player_id):
            raise _LastSeatUnreleased
        if (gold := min(request.max_gold, available_gold)) < request.min_gold:
            return ledger.Posting({})
        if closed is None:
            ledger.open_account(sql, hold_id, "hold", player_id)
        wallets.touch(sql, player_id)
        return ledger.Posting({ledger.wallet_id(player_id): -gold, hold_id: gold}, gold)

    contents = [player_id, request.min_gold, request.max_gold]
    try:
        held_gold = ledger.once(sql, f"{hold_id}:{request.number}", contents, move_gold)
    except _LastSeatUnreleased:
        return HoldAnswer(ask_again=True)
    return HoldAnswer(held_gold=held_gold)


def release(sql: Connection, table_id: str, freed: SeatFreed) -> None:
    """Returns what is left, and bars any hold for this seat that is still on its way."""
    hold_id = ledger.hold_id(table_id, freed.arrival)

    def move_gold() -> ledger.Posting:
        wallets.touch(sql, freed.player_id)
        gold = sql.scalar(select(accounts.c.gold).where(accounts.c.id == hold_id))
        if gold is None:
            ledger.open_account(sql, hold_id, "hold", freed.player_id)
        sql.execute(update(accounts).where(accounts.c.id == hold_id).values(closed=True))
        gold = gold or 0
        return ledger.Posting({hold_id: -gold, ledger.wallet_id(freed.player_id): gold}, gold)

    ledger.once(sql, f"release:{table_id}:{freed.arrival}", freed.player_id, move_gold)


def _lock_wallet(sql: Connection, player_id: str) -> int:
    wallet = select(accounts.c.gold).where(accounts.c.id == ledger.wallet_id(player_id))
    return int(sql.execute(wallet.with_for_update()).scalar_one())


def _has_open_hold(sql: Connection, player_id: str) -> bool:
    own = select(accounts.c.id).where(accounts.c.player_id == player_id, accounts.c.kind == "hold")
    return sql.execute(own.where(accounts.c.closed == false())).first() is not None
