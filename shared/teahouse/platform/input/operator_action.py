"""An operator's action, as it goes into the log."""

import hashlib
import secrets

from teahouse.platform.base.clock import now_ms, timestamp
from teahouse.platform.input.user_text import checked_text
from teahouse.v1.action_log_pb2 import OperatorAction

MAX_REASON_LENGTH = 500
HALL_ITSELF = "hall"  # This stands for the operator's name when the hall acts by itself.


def check_reason(reason: str) -> str:
    return checked_text("reason", reason, MAX_REASON_LENGTH)


def operator_action(
    operator: str, verb: str, target: str, reason: str, **details: object
) -> OperatorAction:
    """Call this before acting, since it refuses a request that gives no reason."""
    return OperatorAction(
        id=secrets.token_hex(12),
        time=timestamp(now_ms()),
        key_name=operator,
        verb=verb,
        target=target,
        reason=check_reason(reason),
        details={name: str(value) for name, value in details.items()},
    )


def own_action(verb: str, target: str, reason: str, **details: object) -> OperatorAction:
    """An action of the hall's own. Its id comes from its contents, so a repeat is logged once."""
    action = operator_action(HALL_ITSELF, verb, target, reason, **details)
    contents = f"{verb} {target} {sorted(details.items())}"
    action.id = hashlib.sha256(contents.encode()).hexdigest()[:24]
    return action
