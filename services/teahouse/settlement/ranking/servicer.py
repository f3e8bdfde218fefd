"""RankingService."""

from teahouse.platform.auth.tokens import Verifier
from teahouse.platform.base.errors import checked_id
from teahouse.platform.rpc.server import Context
from teahouse.platform.sql.database import Database
from teahouse.settlement.ranking import boards, records
from teahouse.v1 import ranking_pb2 as pb


class RankingServicer:
    def __init__(self, verifier: Verifier, database: Database) -> None:
        self._verifier = verifier
        self._database = database

    async def GetStatistics(
        self, request: pb.GetStatisticsRequest, context: Context
    ) -> pb.GetStatisticsResponse:
        caller = self._verifier.caller(context)
        player_id = checked_id("player_id", request.player_id or caller)
        week = records.week_for(request.period)
        found = await self._database.transact(records.of_player, player_id, week)
        return pb.GetStatisticsResponse(games=[record.statistics() for record in found])

    async def GetLeaderboard(
        self, request: pb.GetLeaderboardRequest, context: Context
    ) -> pb.GetLeaderboardResponse:
        return await self._database.transact(boards.page, request, self._verifier.caller(context))
