"""An operator's action, as it goes into the log."""

import secrets
import unicodedata

from teahouse.platform.clock import now_ms, timestamp
from teahouse.platform.errors import invalid_field
from teahouse.v1.action_log_pb2 import OperatorAction

MAX_REASON_LENGTH = 500


def check_reason(reason: str) -> None:
    one_line = not any(unicodedata.category(character) == "Cc" for character in reason)
    if not (reason.strip() and one_line and len(reason) <= MAX_REASON_LENGTH):
        raise invalid_field("reason", f"be one line of 1 to {MAX_REASON_LENGTH} characters")


def operator_action(
    operator: str, verb: str, target: str, reason: str, **details: object
) -> OperatorAction:
    """Make it before acting, since it refuses a request that gives no reason."""
    check_reason(reason)
    return OperatorAction(
        id=secrets.token_hex(12),
        time=timestamp(now_ms()),
        operator=operator,
        verb=verb,
        target=target,
        reason=reason.strip(),
        details={name: str(value) for name, value in details.items()},
    )
