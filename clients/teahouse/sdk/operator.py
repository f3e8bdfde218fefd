"""An operator's client."""

from teahouse.sdk.action_log import ActionLogCalls
from teahouse.sdk.hall_admin import HallAdminCalls
from teahouse.sdk.history_admin import HistoryAdminCalls
from teahouse.sdk.ledger_admin import LedgerAdminCalls
from teahouse.sdk.player_admin import PlayerAdminCalls
from teahouse.sdk.recovery import RecoveryCalls
from teahouse.sdk.studio import StudioCalls


class Operator(
    PlayerAdminCalls,
    HallAdminCalls,
    LedgerAdminCalls,
    StudioCalls,
    HistoryAdminCalls,
    ActionLogCalls,
    RecoveryCalls,
):
    """`teahouse admin token` makes the token. `routes` is as for a Client."""
