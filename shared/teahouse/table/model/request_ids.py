"""Tells a request that is sent again from another request with the same id."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Any

from teahouse.internal.v1.log_pb2 import Occupant, PastRequest
from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.errors_pb2 import Reason

# Of each player's requests before the round's deal.
KEPT_AT_A_DEAL = 16
_CHAT_KEPT = 200
_ID_HASH_DIGITS = 16


def digest(request: Any) -> int:
    """Of a whole PlayRequest. It is never 0, which in a log stands for unknown contents."""
    return zlib.crc32(request.SerializeToString()) or 1


class LoggedRequests:
    """The requests that a table has taken."""

    def __init__(self, occupants: Iterable[Occupant]) -> None:
        # By arrival, and then by the id's hash, oldest first.
        self._digests: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for occupant in occupants:
            own = self._digests[occupant.arrival]
            own.update((past.id_hash, past.digest) for past in occupant.past_requests)
            own.setdefault(_id_hash(occupant.last_request_id), 0)

    def add(self, arrival: int, request_id: str, request_digest: int) -> None:
        self._digests[arrival][_id_hash(request_id)] = request_digest

    def is_repeat(self, arrival: int, request: Any) -> bool:
        """Refuses a request whose id was another's."""
        first = self._digests[arrival].get(_id_hash(request.request_id))
        if first and first != digest(request):
            raise _reused(request)
        return first is not None

    def latest(self, arrival: int) -> list[PastRequest]:
        latest = list(islice(reversed(self._digests[arrival].items()), KEPT_AT_A_DEAL))
        return [PastRequest(id_hash=key, digest=value) for key, value in latest[::-1] if value]


class ChatRequests:
    """The latest chat at a table, which is not in the log. Replicas pass it on by `chat_id`."""

    def __init__(self) -> None:
        self._chat_ids: dict[tuple[str, str], str] = {}  # by player and the id's hash

    def add(self, player_id: str, said_id: str) -> None:
        self._chat_ids.setdefault((player_id, said_id[:_ID_HASH_DIGITS]), said_id)
        if len(self._chat_ids) > _CHAT_KEPT:
            del self._chat_ids[next(iter(self._chat_ids))]

    def check(self, player_id: str, request: Any) -> None:
        """Refuses a request whose id was another's."""
        if self._chat_ids:
            own = chat_id(request)
            if self._chat_ids.get((player_id, own[:_ID_HASH_DIGITS]), own) != own:
                raise _reused(request)


def chat_id(request: Any) -> str:
    """It covers the words too, so that no replica drops other words as a repeat."""
    return f"{_id_hash(request.request_id):0{_ID_HASH_DIGITS}x}{digest(request):08x}"


def _id_hash(request_id: str) -> int:
    return int.from_bytes(hashlib.blake2b(request_id.encode(), digest_size=8).digest())


def _reused(request: Any) -> Refusal:
    message = f"the request id {request.request_id} has been used for another request"
    return Refusal(Reason.REASON_REQUEST_ID_REUSED, message)
