"""Statistics and leaderboards."""

from teahouse.sdk._player.base import ClientBase
from teahouse.v1 import ranking_pb2 as pb
from teahouse.v1.ranking_pb2 import Measure, Period
from teahouse.v1.ranking_pb2_grpc import RankingServiceStub


class RankingCalls(ClientBase):
    async def statistics(
        self, player_id: str = "", period: Period.ValueType = Period.PERIOD_ALL_TIME
    ) -> dict[str, pb.GameStatistics]:
        """This player's statistics, or another's, by game id."""
        request = pb.GetStatisticsRequest(player_id=player_id, period=period)
        method = RankingServiceStub(self._settlement.transport).GetStatistics
        return {game.game_id: game for game in (await self._ask_settlement(method, request)).games}

    async def leaderboard(
        self,
        measure: Measure.ValueType = Measure.MEASURE_GOLD,
        game_id: str = "",
        period: Period.ValueType = Period.PERIOD_ALL_TIME,
        *,
        page_size: int = 0,
        page_token: str = "",
    ) -> pb.GetLeaderboardResponse:
        """One page, with the player's `own` place. Points and ratings need a game."""
        request = pb.GetLeaderboardRequest(
            measure=measure,
            game_id=game_id,
            period=period,
            page_size=page_size,
            page_token=page_token,
        )
        method = RankingServiceStub(self._settlement.transport).GetLeaderboard
        return await self._ask_settlement(method, request)
