"""A player's wallet."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, false, literal_column, select, update

from teahouse.platform import bulk
from teahouse.rules.errors import Refusal
from teahouse.settlement import ledger, profiles, statements
from teahouse.settlement.schema.ledger import accounts
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.studio_pb2 import OperationKind
from teahouse.v1.wallet_pb2 import StatementKind, StatementLine, Wallet

_TOUCH = (
    update(accounts)
    .where(accounts.c.id == bindparam("account_id"))
    .values(revision=accounts.c.revision + literal_column("1"))
)
_OWN = select(accounts.c.player_id, accounts.c.kind, accounts.c.gold, accounts.c.revision).where(
    bulk.among(accounts.c.player_id, "player_ids"), accounts.c.closed == false()
)


def open_wallet(sql: Connection, player_id: str, starting_gold: int) -> Wallet:
    """Reads the wallet. It is made at first use, so that signing in needs no settlement."""
    if wallet := read(sql, [player_id]).get(player_id):
        return wallet

    def grant() -> ledger.Posting:
        ledger.open_account(sql, ledger.wallet(player_id))
        line = StatementLine(
            kind=StatementKind.STATEMENT_KIND_STARTING_GOLD, change_gold=starting_gold
        )
        return pay(sql, ledger.HOUSE_STARTING, player_id, line)

    kind = OperationKind.OPERATION_KIND_STARTING_GOLD
    ledger.once(sql, ledger.Operation(f"start:{player_id}", kind), grant)
    return open_wallet(sql, player_id, starting_gold)


def find_wallet(sql: Connection, player_id: str, starting_gold: int) -> Wallet:
    """For an id that somebody has typed, which must not make a wallet for nobody."""
    if wallet := read(sql, [player_id]).get(player_id):
        return wallet
    profile = profiles.find(sql, player_id)
    if profile is None or profile.deleted:
        raise no_such_player(player_id)
    return open_wallet(sql, player_id, starting_gold)


def no_such_player(player_id: str) -> Refusal:
    message = f"no player has the id {player_id}"
    return Refusal(Reason.REASON_PLAYER_NOT_FOUND, message, player_id=player_id)


def touch(sql: Connection, *player_ids: str) -> None:
    """Call before changing players' gold: it also locks their wallets, always in one order."""
    bulk.write(sql, _TOUCH, [{"account_id": ledger.wallet(each).id} for each in sorted(player_ids)])


def pay(
    sql: Connection, house: ledger.Account, player_id: str, line: StatementLine
) -> ledger.Posting:
    """Puts the line on the statement, and gives the posting for it, whose answer is its number."""
    touch(sql, player_id)
    changes = {house: -line.change_gold, ledger.wallet(player_id): line.change_gold}
    [number] = statements.add_lines(sql, [(player_id, line)])
    return ledger.Posting(changes, number)


def read(sql: Connection, player_ids: Iterable[str]) -> dict[str, Wallet]:
    """Of those who have one."""
    rows = sql.execute(_OWN, {"player_ids": list(player_ids)}).all()
    found = {
        player_id: Wallet(available_gold=gold, revision=revision)
        for player_id, kind, gold, revision in rows
        if kind == "wallet"
    }
    for player_id, kind, gold, _ in rows:
        if kind == "hold" and player_id in found:
            found[player_id].held_gold += gold
    return found
