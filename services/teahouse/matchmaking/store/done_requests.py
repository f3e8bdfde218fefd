"""Tells a repeated request from a new one (AIP-155)."""

from typing import NamedTuple, Self

from sqlalchemy import Connection, insert, select

from teahouse.matchmaking.store.digest import digest
from teahouse.matchmaking.store.schema.accounts import done_requests
from teahouse.platform.base.clock import DAY_MS, now_ms
from teahouse.platform.base.errors import checked_id
from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.errors_pb2 import Reason

KEEP_MS = DAY_MS


class RequestKey(NamedTuple):
    """Identifies a request by its caller, id and contents, so that it takes effect only once."""

    key_hash: bytes
    contents_hash: bytes

    @classmethod
    def of(cls, caller: str, request_id: str, *contents: str | int) -> Self:
        """Leave passwords out of the contents, since their hash here is a quick one."""
        return cls(digest(caller, checked_id("request_id", request_id)), digest(*contents))

    def is_done(self, sql: Connection) -> bool:
        own = done_requests.c.key_hash == self.key_hash
        done = sql.scalar(select(done_requests.c.contents_hash).where(own))
        if done not in (None, self.contents_hash):
            message = "this request id has been used for a different request"
            raise Refusal(Reason.REASON_REQUEST_ID_REUSED, message)
        return done is not None

    def begin(self, sql: Connection) -> bool:
        """False for a repeat. Call it in the transaction that carries the request out."""
        if self.is_done(sql):
            return False
        sql.execute(insert(done_requests), {**self._asdict(), "expires_ms": now_ms() + KEEP_MS})
        return True
