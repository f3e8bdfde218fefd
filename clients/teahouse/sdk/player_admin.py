"""An operator's calls on players."""

from teahouse.sdk.operator_base import OperatorBase


class PlayerAdminCalls(OperatorBase):
    pass
