"""An operator's calls on rooms and tables."""

from teahouse.sdk.operator_base import OperatorBase


class HallAdminCalls(OperatorBase):
    pass
