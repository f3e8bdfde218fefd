"""A player's wallet."""

from sqlalchemy import Connection, bindparam, false, select, update

from teahouse.rules.errors import Refusal
from teahouse.settlement import ledger, profiles, statements
from teahouse.settlement.schema.ledger import accounts
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.studio_pb2 import OperationKind
from teahouse.v1.wallet_pb2 import StatementKind, StatementLine, Wallet

# Built once, since building a statement costs more than running it.
_TOUCH = (
    update(accounts)
    .where(accounts.c.id == bindparam("account_id"))
    .values(revision=accounts.c.revision + 1)
)
_OWN = select(accounts).filter_by(player_id=bindparam("player_id"), closed=false())


def open_wallet(sql: Connection, player_id: str, starting_gold: int) -> Wallet:
    """Reads the wallet. It is made at first use, so that signing in needs no settlement."""
    if wallet := _read(sql, player_id):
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
    if wallet := _read(sql, player_id):
        return wallet
    profile = profiles.find(sql, player_id)
    if profile is None or profile.deleted:
        raise no_such_player(player_id)
    return open_wallet(sql, player_id, starting_gold)


def no_such_player(player_id: str) -> Refusal:
    message = f"no player has the id {player_id}"
    return Refusal(Reason.REASON_PLAYER_NOT_FOUND, message, player_id=player_id)


def touch(sql: Connection, player_id: str) -> None:
    """Call before changing a player's gold: it also locks the wallet for the transaction."""
    sql.execute(_TOUCH, {"account_id": ledger.wallet(player_id).id})


def pay(
    sql: Connection, house: ledger.Account, player_id: str, line: StatementLine
) -> ledger.Posting:
    """Puts the line on the statement, and gives the posting for it, whose answer is its number."""
    touch(sql, player_id)
    changes = {house: -line.change_gold, ledger.wallet(player_id): line.change_gold}
    return ledger.Posting(changes, statements.add_line(sql, player_id, line))


def wallet_and_news(
    sql: Connection, player_id: str, starting_gold: int, after: int | None
) -> tuple[Wallet, int, list[StatementLine]]:
    """Gives the wallet, its last line's number, and the lines after the given one, oldest first."""
    wallet = open_wallet(sql, player_id, starting_gold)
    last = statements.lines(sql, player_id, None, 1)[0].number
    if after is None or last <= after:
        return wallet, last, []
    return wallet, last, statements.lines(sql, player_id, last + 1, last - after)[::-1]


def _read(sql: Connection, player_id: str) -> Wallet | None:
    rows = sql.execute(_OWN, {"player_id": player_id}).all()
    wallet = next((row for row in rows if row.kind == "wallet"), None)
    if wallet is None:
        return None
    held_gold = sum(row.gold for row in rows if row.kind == "hold")
    return Wallet(available_gold=wallet.gold, held_gold=held_gold, revision=wallet.revision)
