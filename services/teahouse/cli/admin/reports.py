"""Players' reports of rounds."""

from typing import Annotated

import typer

from teahouse.cli.admin.command import Found, operator_command
from teahouse.cli.base import flags
from teahouse.cli.base.figures import Figures
from teahouse.cli.base.listing import Last, listed
from teahouse.rules.parsing.text import enum_word
from teahouse.sdk import Operator
from teahouse.v1.history_admin_pb2 import RoundReport
from teahouse.v1.history_pb2 import ReportKind


@operator_command("reports")
async def reports(
    operator: Operator,
    resolved_too: Annotated[bool, typer.Option("--all", help="Those dealt with too.")] = False,
    last: Last = None,
) -> Found:
    """List players' reports that have still to be dealt with, newest first."""
    found = await listed(operator.reports(resolved_too), "--last", last)
    return [_report_row(report, resolved_too) for report in found]


@operator_command("resolve")
async def resolve(
    operator: Operator,
    report: Annotated[str, typer.Argument(help="The report's id.")],
    reason: flags.Why,
) -> Found:
    """Mark a report as dealt with."""
    return _report_row(await operator.resolve_report(report, reason), with_resolution=True)


def _report_row(report: RoundReport, with_resolution: bool) -> Figures:
    resolution = {
        "resolved": report.resolve_time if report.HasField("resolve_time") else None,
        "resolved_by": report.resolved_by,
        "resolution": report.resolution,
    }
    return {
        "report": report.id,
        "time": report.time,
        "player": report.player_id,
        "round": report.round_id,
        "kind": enum_word(ReportKind.DESCRIPTOR, report.kind),
        "text": report.text,
        **(resolution if with_resolution else {}),
    }
