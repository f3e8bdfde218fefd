"""The gold that a seat has at its table: a player's own, or the house's for a bot."""

from sqlalchemy import Connection, bindparam, false, func, select, update

from teahouse.internal.v1.calls_pb2 import HoldAnswer, HoldRequest
from teahouse.platform.settings import Settings
from teahouse.settlement import flows, ledger, progress, wallets
from teahouse.settlement.schema.ledger import accounts
from teahouse.v1.studio_pb2 import OperationKind

_IS_OPEN = accounts.c.closed == false()
_NAMED = accounts.c.id == bindparam("account_id")
_STACK = select(accounts.c.gold, accounts.c.closed).where(_NAMED)
_CLOSE = update(accounts).where(_NAMED).values(closed=True)
# With no test of `kind`, or SQLite would search every open hold by its index.
_KINDS_OWNED = select(accounts.c.kind).where(accounts.c.player_id == bindparam("id"), _IS_OPEN)


class _LastSeatUnreleased(Exception):
    """Leaves no trace in the ledger, since a refusal would be the answer for good."""


def hold(sql: Connection, request: HoldRequest, settings: Settings) -> HoldAnswer:
    assert 0 < request.min_gold <= request.max_gold
    player_id = None if request.bot else request.player_id
    stack, purse = ledger.hold(request.table_id, request.arrival, player_id), _purse(player_id)
    if player_id:
        wallets.open_wallet(sql, player_id, settings.starting_gold)
    purse_gold = ledger.lock(sql, purse)

    def move_gold() -> ledger.Posting:
        known = sql.execute(_STACK, {"account_id": stack.id}).first()
        if (known and known.closed) or progress.closed_among(sql, [request.table_id]):
            return ledger.Posting({})
        if known is None and player_id and _has_open_hold(sql, player_id):
            raise _LastSeatUnreleased
        limit_gold = purse_gold if player_id else settings.bot_daily_loss_gold - _bots_risk(sql)
        if (gold := min(request.max_gold, limit_gold)) < request.min_gold:
            return ledger.Posting({})
        if known is None:
            ledger.open_account(sql, stack)
        if player_id:
            wallets.touch(sql, player_id)
        return ledger.Posting({purse: -gold, stack: gold}, gold)

    operation = ledger.Operation(
        f"{stack.id}:{request.number}",
        OperationKind.OPERATION_KIND_HOLD,
        [player_id, request.min_gold, request.max_gold],
        request.table_id,
    )
    try:
        return HoldAnswer(held_gold=ledger.once(sql, operation, move_gold))
    except _LastSeatUnreleased:
        return HoldAnswer(ask_again=True)


def release(sql: Connection, table_id: str, arrival: int, player_id: str | None) -> None:
    """Returns what is left, and bars any hold for this seat that is still on its way."""
    stack, purse = ledger.hold(table_id, arrival, player_id), _purse(player_id)

    def move_gold() -> ledger.Posting:
        if player_id:
            wallets.touch(sql, player_id)
        else:
            ledger.lock(sql, purse)
        gold = sql.scalar(_STACK, {"account_id": stack.id})
        if gold is None:
            ledger.open_account(sql, stack)
        sql.execute(_CLOSE, {"account_id": stack.id})
        return ledger.Posting({stack: -gold, purse: gold} if gold else {})

    kind = OperationKind.OPERATION_KIND_RELEASE
    operation = ledger.Operation(f"release:{table_id}:{arrival}", kind, player_id, table_id)
    ledger.once(sql, operation, move_gold)


def release_all(sql: Connection, table_id: str) -> list[str]:
    """Gives the players who still had a hold at the table."""
    at_table = select(accounts.c.id, accounts.c.player_id).where(
        accounts.c.kind.in_(["hold", "bot"]), _IS_OPEN, accounts.c.table_id == table_id
    )
    stacks = sql.execute(at_table.order_by(accounts.c.player_id)).all()
    for hold_id, player_id in stacks:
        release(sql, table_id, int(hold_id.rpartition(":")[2]), player_id)
    return [player_id for _, player_id in stacks if player_id]


def _purse(player_id: str | None) -> ledger.Account:
    return ledger.wallet(player_id) if player_id else ledger.HOUSE_BOTS


def _bots_risk(sql: Connection) -> int:
    """What the bots will have lost today if they lose every stack that they have.

    It is one statement, since a result moves gold from the one sum to the other.
    """
    stacks = select(func.coalesce(func.sum(accounts.c.gold), 0))
    stacks = stacks.where(accounts.c.kind == "bot", _IS_OPEN)
    lost = flows.lost_today(ledger.HOUSE_BOTS.source)
    return int(sql.execute(select(lost.scalar_subquery() + stacks.scalar_subquery())).scalar_one())


def _has_open_hold(sql: Connection, player_id: str) -> bool:
    return "hold" in sql.scalars(_KINDS_OWNED, {"id": player_id}).all()
