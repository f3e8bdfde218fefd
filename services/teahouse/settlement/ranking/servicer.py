"""RankingService."""

from teahouse.platform.base.errors import checked_id
from teahouse.platform.rpc.call import Call
from teahouse.platform.sql.database import Database
from teahouse.settlement.ranking import game_totals, leaderboards
from teahouse.v1 import ranking_pb2 as pb


class RankingServicer:
    """Serves players' statistics and the leaderboards."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def GetStatistics(
        self, request: pb.GetStatisticsRequest, call: Call
    ) -> pb.GetStatisticsResponse:
        caller = call.caller
        player_id = checked_id("player_id", request.player_id or caller)
        week = game_totals.week_for(request.period)
        found = await self._database.transact(game_totals.of_player, player_id, week)
        return pb.GetStatisticsResponse(games=[totals.statistics() for totals in found])

    async def GetLeaderboard(
        self, request: pb.GetLeaderboardRequest, call: Call
    ) -> pb.GetLeaderboardResponse:
        return await self._database.transact(leaderboards.page, request, call.caller)
