"""Operators' keys."""

from typing import Annotated

import typer

from teahouse.cli.admin.command import Found, app, operator_command
from teahouse.cli.base import flags
from teahouse.cli.base.errors import CommandError
from teahouse.cli.base.figures import print_figures
from teahouse.cli.local.data_folder import DataFolder
from teahouse.matchmaking.settings import AccountSettings
from teahouse.platform.auth.tokens import MAX_KEY_DAYS, OPERATOR, OPERATOR_SCOPES, Signer
from teahouse.platform.base.errors import is_id
from teahouse.rules.parsing.text import quoted, unknown, words
from teahouse.sdk import Operator


@app.command(rich_help_panel="Keys")
def token(
    data: flags.Data = None,
    hours: Annotated[
        int, typer.Option(min=1, max=24 * MAX_KEY_DAYS, help="How long it lasts.")
    ] = 12,
    name: Annotated[str, typer.Option(help="Its holder, for the operators' log.")] = "operator",
    scope: Annotated[
        list[str] | None,
        typer.Option(help=f"What it may do; else all. Any of {', '.join(OPERATOR_SCOPES)}."),
    ] = None,
    as_json: flags.Json = False,
) -> None:
    """Print an operator token, signed with TEAHOUSE_SIGNING_KEY or the data folder's key."""
    scopes = words(" ".join(scope).lower()) if scope else [OPERATOR]
    for each in scopes or [""]:
        if each not in OPERATOR_SCOPES:
            raise CommandError(f"--scope: {unknown('scope', each, OPERATOR_SCOPES)}")
    if not is_id(name):
        raise CommandError(f'--name: {quoted(name)} is not 1 to 64 letters, digits, "-" or "_"')
    from_environment = AccountSettings.load().signing_key
    if data is None and from_environment is not None:
        signing_key = from_environment.get_secret_value()
    else:
        signing_key = DataFolder(data).keys().signing_key
    signed = Signer(signing_key).sign(name, " ".join(scopes), hours * 3600)
    if as_json:
        print_figures({"token": signed, "key_name": name, "scopes": scopes, "hours": hours}, True)
    else:
        # Nothing else is printed, so that $(teahouse admin token) gives the token.
        print(signed)


@operator_command("revoke")
async def revoke(
    operator: Operator,
    name: Annotated[str, typer.Argument(help="The --name that the tokens were made with.")],
    reason: flags.Why,
) -> Found:
    """Revoke every operator token made for a name until now."""
    await operator.revoke_keys(name, reason)
    return {"revoked": name}
