"""Tells a request that is sent again from another request with the same id."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Any

from teahouse.internal.v1.log_pb2 import PastRequest
from teahouse.internal.v1.log_pb2 import Sitter as Occupant
from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.errors_pb2 import Reason

# A deal's entry remembers this many of each player's earlier requests.
KEPT_AT_A_DEAL = 16
_CHAT_KEPT = 200
_ID_HASH_DIGITS = 16


def digest(request: Any) -> int:
    """A checksum of a whole PlayRequest. It is never 0, which in a log means unknown contents."""
    return zlib.crc32(request.SerializeToString()) or 1


class LoggedRequests:
    """Remembers the id and digest of each request that is in a table's log."""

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
        """Whether this request is in the log. It refuses one that reuses a different one's id."""
        first = self._digests[arrival].get(_id_hash(request.request_id))
        if first and first != digest(request):
            raise _reused(request)
        return first is not None

    def latest(self, arrival: int) -> list[PastRequest]:
        latest = list(islice(reversed(self._digests[arrival].items()), KEPT_AT_A_DEAL))
        return [PastRequest(id_hash=key, digest=value) for key, value in latest[::-1] if value]


class ChatRequests:
    """Remembers the ids of a table's latest chat requests, which are not in its log."""

    def __init__(self) -> None:
        self._chat_ids: dict[tuple[str, str], str] = {}  # by player and the id's hash

    def add(self, player_id: str, said_id: str) -> None:
        self._chat_ids.setdefault((player_id, said_id[:_ID_HASH_DIGITS]), said_id)
        if len(self._chat_ids) > _CHAT_KEPT:
            del self._chat_ids[next(iter(self._chat_ids))]

    def check(self, player_id: str, request: Any) -> None:
        """Refuses a request that reuses the id of a different chat message."""
        if self._chat_ids:
            own = chat_id(request)
            if self._chat_ids.get((player_id, own[:_ID_HASH_DIGITS]), own) != own:
                raise _reused(request)


def chat_id(request: Any) -> str:
    """Names a chat request by its id and its words, so new words never pass for a repeat."""
    return f"{_id_hash(request.request_id):0{_ID_HASH_DIGITS}x}{digest(request):08x}"


@lru_cache(256)  # A request's id is looked up, and then added.
def _id_hash(request_id: str) -> int:
    return int.from_bytes(hashlib.blake2b(request_id.encode(), digest_size=8).digest())


def _reused(request: Any) -> Refusal:
    message = f"the request id {request.request_id} has been used for another request"
    return Refusal(Reason.REASON_REQUEST_ID_REUSED, message)
