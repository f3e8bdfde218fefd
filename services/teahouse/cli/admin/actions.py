"""The log of what operators have done."""

from typing import Annotated

import typer

from teahouse.cli.admin.command import Found, Last, first, operator_command
from teahouse.sdk import Operator


@operator_command("log")
async def log(
    operator: Operator,
    target: Annotated[str, typer.Argument(help="A player, table, room or round; else all.")] = "",
    last: Last = 50,
) -> Found:
    """List what operators have done, and why, newest first."""
    return [
        {
            "time": action.time,
            "operator": action.operator,
            "verb": action.verb,
            "target": action.target,
            "details": dict(sorted(action.details.items())),
            "reason": action.reason,
        }
        for action in await first(last, operator.actions(target))
    ]
