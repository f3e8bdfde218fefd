"""Recovering from the loss of NATS's data."""

from teahouse.cli.admin.command import Found, operator_command
from teahouse.cli.base.flags import Why
from teahouse.sdk import Operator


@operator_command("void-lost")
async def void_lost(operator: Operator, reason: Why) -> Found:
    """Void the tables whose logs are gone: return their holds, and free their players."""
    table_ids, holds, seats = await operator.void_lost_tables(reason)
    return {"tables_voided": len(table_ids), "holds_returned": holds, "seats_freed": seats}
