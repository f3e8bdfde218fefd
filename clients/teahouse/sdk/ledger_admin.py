"""An operator's calls on the ledger."""

from teahouse.sdk.operator_base import OperatorBase
from teahouse.v1.ledger_admin_pb2 import AuditRequest, AuditResponse
from teahouse.v1.ledger_admin_pb2_grpc import LedgerAdminServiceStub

_AUDIT_SECONDS = 600


class LedgerAdminCalls(OperatorBase):
    async def audit(self) -> AuditResponse:
        audit = LedgerAdminServiceStub(self._settlement.grpc).Audit
        return await self._settlement.call(audit, AuditRequest(), self._token, _AUDIT_SECONDS)
