"""An operator's calls on finished rounds."""

from teahouse.sdk.operator_base import OperatorBase


class HistoryAdminCalls(OperatorBase):
    pass
