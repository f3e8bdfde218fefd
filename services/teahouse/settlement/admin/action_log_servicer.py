"""ActionLogService."""

from teahouse.platform.auth.tokens import READ, Verifier
from teahouse.platform.rpc.server import Context
from teahouse.platform.sql.database import Database
from teahouse.settlement.store import actions
from teahouse.v1.action_log_pb2 import ListActionsRequest, ListActionsResponse


class ActionLogServicer:
    """Lets operators read what operators have done."""

    def __init__(self, verifier: Verifier, database: Database) -> None:
        self._verifier = verifier
        self._database = database

    async def ListActions(
        self, request: ListActionsRequest, context: Context
    ) -> ListActionsResponse:
        self._verifier.caller(context, READ)
        return await self._database.transact(actions.page, request)
