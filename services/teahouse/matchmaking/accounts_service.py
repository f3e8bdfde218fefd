"""The part of matchmaking that keeps accounts."""

from collections.abc import Awaitable, Callable

from teahouse.matchmaking.account_servicer import AccountServicer
from teahouse.platform.database import Database
from teahouse.platform.errors import StartupError
from teahouse.platform.process import Process
from teahouse.platform.settings import Settings
from teahouse.platform.tokens import Signer
from teahouse.v1 import accounts_pb2


def prepare_accounts(
    settings: Settings, database: Database
) -> Callable[[Process], Awaitable[None]]:
    signer = Signer(settings.required("signing_key"))
    if signer.verifying_key != settings.required("verifying_key").strip():
        raise StartupError("TEAHOUSE_VERIFYING_KEY does not belong to TEAHOUSE_SIGNING_KEY")

    async def start(process: Process) -> None:
        process.server.add(
            accounts_pb2.DESCRIPTOR.services_by_name["AccountService"],
            AccountServicer(settings, signer, database),
        )

    return start
