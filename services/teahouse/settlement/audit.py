"""Checks that the ledger adds up."""

from typing import Any

from sqlalchemy import Connection, Select, false, func, select, true

from teahouse.settlement.schema.history import rounds
from teahouse.settlement.schema.ledger import accounts, entries, statement_lines
from teahouse.v1.ledger_admin_pb2 import AuditResponse

_FAULTS_OF_A_KIND = 10


def audit(sql: Connection) -> AuditResponse:
    faults = [
        sentence.format(*row)
        for sentence, query in _checks().items()
        for row in sql.execute(query.limit(_FAULTS_OF_A_KIND))
    ]
    open_holds = select(func.count()).where(accounts.c.kind == "hold", accounts.c.closed == false())
    return AuditResponse(
        balanced=not faults,
        open_holds=sql.execute(open_holds).scalar_one(),
        rounds_settled=sql.execute(select(func.count()).select_from(rounds)).scalar_one(),
        faults=faults,
    )


def _checks() -> dict[str, Select[*tuple[Any, ...]]]:
    """Each is one statement, so it sees one moment however busy the hall is."""
    change = func.sum(entries.c.change_gold)
    posted = select(entries.c.account_id, change.label("gold")).group_by("account_id").subquery()
    posted_gold = func.coalesce(posted.c.gold, 0)
    stated = (
        select(statement_lines.c.player_id, func.sum(statement_lines.c.change_gold).label("gold"))
        .group_by("player_id")
        .subquery()
    )
    stated_gold = func.coalesce(func.max(stated.c.gold), 0)
    owned_gold = func.sum(accounts.c.gold)
    return {
        "the entries of operation {} sum to {}, not 0": (
            select(entries.c.operation_id, change).group_by("operation_id").having(change != 0)
        ),
        "account {} has {} gold, but its entries sum to {}": (
            select(accounts.c.id, accounts.c.gold, posted_gold)
            .outerjoin(posted, posted.c.account_id == accounts.c.id)
            .where(accounts.c.gold != posted_gold)
        ),
        "{} has been released, but has {} gold": (
            select(accounts.c.id, accounts.c.gold).where(
                accounts.c.closed == true(), accounts.c.gold != 0
            )
        ),
        "player {} has {} gold, but its statement sums to {}": (
            select(accounts.c.player_id, owned_gold, stated_gold)
            .outerjoin(stated, stated.c.player_id == accounts.c.player_id)
            .where(accounts.c.player_id.is_not(None))
            .group_by(accounts.c.player_id)
            .having(owned_gold != stated_gold)
        ),
    }


def gold_by_kind(sql: Connection) -> dict[str, int]:
    totals = select(accounts.c.kind, func.sum(accounts.c.gold)).where(accounts.c.closed == false())
    found = {kind: int(gold) for kind, gold in sql.execute(totals.group_by(accounts.c.kind))}
    return {"wallet": 0, "hold": 0, **found}
