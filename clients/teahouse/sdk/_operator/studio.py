"""The calls of a studio's own backend."""

import asyncio
from collections.abc import AsyncGenerator

from teahouse.sdk._operator.base import OperatorBase
from teahouse.v1.studio_pb2 import ChangeWalletRequest, FeedEvent, ReadFeedRequest
from teahouse.v1.studio_pb2_grpc import StudioServiceStub
from teahouse.v1.wallet_pb2 import StatementLine


class StudioCalls(OperatorBase):
    async def change_wallet(
        self, request_id: str, player_id: str, change_gold: int, reason: str, *, note: str = ""
    ) -> StatementLine:
        """Credits, or debits if negative: once for each `request_id`, however often it is sent."""
        request = ChangeWalletRequest(
            request_id=request_id,
            player_id=player_id,
            change_gold=change_gold,
            reason=reason,
            note=note,
        )
        method = StudioServiceStub(self._settlement.transport).ChangeWallet
        return (await self._ask_settlement(method, request)).line

    async def feed(
        self, cursor: int = 0, *, page_size: int = 0, poll_seconds: float | None = None
    ) -> AsyncGenerator[FeedEvent, None]:
        """The events after the position `cursor`: so far, or with `poll_seconds`, for ever."""
        method = StudioServiceStub(self._settlement.transport).ReadFeed
        request = ReadFeedRequest(cursor=cursor, page_size=page_size)
        while True:
            page = await self._ask_settlement(method, request)
            for event in page.events:
                yield event
            request.cursor = page.next_cursor
            if not page.events:
                if poll_seconds is None:
                    return
                await asyncio.sleep(poll_seconds)
