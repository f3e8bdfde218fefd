"""An operator's action, as it goes into the log."""

import secrets

from teahouse.platform.clock import now_ms, timestamp
from teahouse.platform.user_text import checked_text
from teahouse.v1.action_log_pb2 import OperatorAction

MAX_REASON_LENGTH = 500


def check_reason(reason: str) -> str:
    return checked_text("reason", reason, MAX_REASON_LENGTH)


def operator_action(
    operator: str, verb: str, target: str, reason: str, **details: object
) -> OperatorAction:
    """Make it before acting, since it refuses a request that gives no reason."""
    return OperatorAction(
        id=secrets.token_hex(12),
        time=timestamp(now_ms()),
        key_name=operator,
        verb=verb,
        target=target,
        reason=check_reason(reason),
        details={name: str(value) for name, value in details.items()},
    )
