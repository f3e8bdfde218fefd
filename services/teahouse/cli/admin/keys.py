"""Operators' keys."""

from typing import Annotated

import typer

from teahouse.cli import flags
from teahouse.cli.admin.command import app
from teahouse.cli.data_folder import DataFolder
from teahouse.platform.settings import load_settings
from teahouse.platform.tokens import OPERATOR, Signer


@app.command()
def token(
    data: flags.Data = None,
    hours: Annotated[int, typer.Option(min=1, max=24 * 366, help="How long it lasts.")] = 12,
) -> None:
    """Print an operator token, signed with TEAHOUSE_SIGNING_KEY or the data folder's key."""
    from_environment = load_settings().signing_key
    if data is None and from_environment is not None:
        signing_key = from_environment.get_secret_value()
    else:
        signing_key = DataFolder(data).keys().signing_key
    print(Signer(signing_key).sign("operator", OPERATOR, hours * 3600))
