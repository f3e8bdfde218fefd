"""`teahouse admin audit`, which also works on the folder of an `up` that has stopped."""

import sys

import typer

from teahouse.cli import flags
from teahouse.cli.admin.command import app
from teahouse.cli.data_folder import DataFolder
from teahouse.cli.errors import CommandError
from teahouse.cli.figures import print_figures
from teahouse.cli.halls import Hall, Target
from teahouse.cli.running import run
from teahouse.platform.database import Database
from teahouse.platform.settings import load_settings
from teahouse.settlement import service as settlement
from teahouse.settlement.audit import audit
from teahouse.v1.ledger_admin_pb2 import AuditResponse


@app.command("audit", rich_help_panel="Gold reports")
def audit_command(
    data: flags.Data = None,
    server: flags.Server = None,
    token: flags.Token = None,
    tls: flags.Tls = False,
    ca_file: flags.CaFile = None,
    as_json: flags.Json = False,
) -> None:
    """Check that the ledger adds up. Exits 1 if it does not."""
    hall = Target(data, server, token, tls, ca_file).hall()
    report = run(audit_hall(hall) if hall else _audit_folder(DataFolder(data)))
    figures = {
        "balanced": report.balanced,
        "open_holds": report.open_holds,
        "rounds_settled": report.rounds_settled,
    }
    for fault in report.faults:
        print(f"teahouse: {fault}", file=sys.stderr)
    print_figures(figures, as_json)
    raise typer.Exit(0 if report.balanced else 1)


async def audit_hall(hall: Hall) -> AuditResponse:
    async with hall.operator() as operator:
        return await operator.audit()


async def _audit_folder(folder: DataFolder) -> AuditResponse:
    if not (folder.path / f"{settlement.NAME}.db").exists():
        raise CommandError(f"{folder.path} has no ledger")
    database = Database(load_settings(database_url=folder.database_url), settlement.NAME)
    try:
        await database.migrate(settlement.MIGRATIONS)
        return await database.transact(audit)
    finally:
        await database.close()
