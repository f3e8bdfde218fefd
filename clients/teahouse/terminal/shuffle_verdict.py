"""How the check of a round's shuffle came out. A verdict is the key of the text that says so."""

from teahouse.sdk import Refused, ShuffleMismatch, TeahouseError
from teahouse.terminal.session import Session
from teahouse.v1.errors_pb2 import Reason


async def verdict_afterwards(session: Session, round_id: str) -> str:
    """A sealed round's secret can be had once its table has closed."""
    if round_id in session.failed_round_ids:
        return "shuffle_mismatch"
    if (table := session.witnesses.get(round_id)) is None:
        return "shuffle_unchecked"
    try:
        if not table.is_verified(round_id):
            table.check_sealed(round_id, (await session.client.export_round(round_id)).proof)
    except ShuffleMismatch:
        return "shuffle_mismatch"
    except Refused as refused:
        sealed = refused.reason == Reason.REASON_ROUND_SEALED
        return "shuffle_sealed" if sealed else "shuffle_unchecked"
    except TeahouseError:  # it was dealt before the Table had opened
        return "shuffle_unchecked"
    return "shuffle_verified"
