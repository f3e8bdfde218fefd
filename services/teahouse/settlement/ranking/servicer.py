"""RankingService."""

from teahouse.platform.auth.tokens import Verifier
from teahouse.platform.base.errors import checked_id
from teahouse.platform.rpc.server import Context
from teahouse.platform.sql.database import Database
from teahouse.settlement.ranking import game_totals, leaderboards
from teahouse.v1 import ranking_pb2 as pb


class RankingServicer:
    """Serves players' statistics and the leaderboards."""

    def __init__(self, verifier: Verifier, database: Database) -> None:
        self._verifier = verifier
        self._database = database

    async def GetStatistics(
        self, request: pb.GetStatisticsRequest, context: Context
    ) -> pb.GetStatisticsResponse:
        caller = self._verifier.caller(context)
        player_id = checked_id("player_id", request.player_id or caller)
        week = game_totals.week_for(request.period)
        found = await self._database.transact(game_totals.of_player, player_id, week)
        return pb.GetStatisticsResponse(games=[totals.statistics() for totals in found])

    async def GetLeaderboard(
        self, request: pb.GetLeaderboardRequest, context: Context
    ) -> pb.GetLeaderboardResponse:
        return await self._database.transact(
            leaderboards.page, request, self._verifier.caller(context)
        )
