"""The log of what operators have done."""

from typing import Annotated

import typer

from teahouse.cli.admin.command import Found, operator_command
from teahouse.cli.base.listing import Last, listed
from teahouse.sdk import Operator


@operator_command("log")
async def log(
    operator: Operator,
    target: Annotated[
        str, typer.Argument(help="A player, table, room, round or key; else all.")
    ] = "",
    last: Last = None,
) -> Found:
    """List what operators have done, and why, newest first."""
    return [
        {
            "time": action.time,
            "key_name": action.key_name,
            "verb": action.verb,
            "target": action.target,
            "details": dict(sorted(action.details.items())),
            "reason": action.reason,
        }
        for action in await listed(operator.actions(target), "--last", last)
    ]
