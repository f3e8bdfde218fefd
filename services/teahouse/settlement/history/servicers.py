"""The gRPC services for finished rounds."""

from teahouse.platform.auth.tokens import PLAYERS, READ, Verifier
from teahouse.platform.base.rate_limit import RateLimit
from teahouse.platform.nats.bus import Bus
from teahouse.platform.rpc.server import Context
from teahouse.platform.sql.database import Database
from teahouse.settlement.history import reports, rounds
from teahouse.settlement.history.archives import Archives
from teahouse.v1 import history_admin_pb2 as admin
from teahouse.v1 import history_pb2 as pb

# Each player's. Both are read by the processes that run live tables.
REPLAY_PAGES_PER_SECOND = 2
REPLAY_PAGES_AT_ONCE = 30
EXPORTS_PER_SECOND = 20
EXPORTS_AT_ONCE = 200


class HistoryServicer:
    def __init__(self, verifier: Verifier, bus: Bus, database: Database) -> None:
        self._verifier = verifier
        self._database = database
        self._replays = RateLimit("replays", REPLAY_PAGES_PER_SECOND, REPLAY_PAGES_AT_ONCE)
        # A page of a long round's record counts as one of a replay too.
        self._archives = Archives(bus, database, heavy_pages=self._replays)
        self._exports = RateLimit("exports", EXPORTS_PER_SECOND, EXPORTS_AT_ONCE)

    async def ListRounds(
        self, request: pb.ListRoundsRequest, context: Context
    ) -> pb.ListRoundsResponse:
        player_id = self._verifier.caller(context)
        found, token = await self._database.transact(
            rounds.page, player_id, request.page_size, request.page_token
        )
        return pb.ListRoundsResponse(rounds=found, next_page_token=token)

    async def GetRound(self, request: pb.GetRoundRequest, context: Context) -> pb.GetRoundResponse:
        player_id = self._verifier.caller(context)
        found = await self._database.transact(rounds.one, request.round_id, player_id)
        return pb.GetRoundResponse(round=found)

    async def ReplayRound(
        self, request: pb.ReplayRoundRequest, context: Context
    ) -> pb.ReplayRoundResponse:
        player_id = self._verifier.caller(context)
        self._replays.take(player_id)
        answer, token = await self._archives.steps(request, player_id)
        return pb.ReplayRoundResponse(steps=answer.steps, next_page_token=token)

    async def ExportRound(
        self, request: pb.ExportRoundRequest, context: Context
    ) -> pb.ExportRoundResponse:
        player_id = self._verifier.caller(context)
        self._exports.take(player_id)
        answer, token = await self._archives.record(request, player_id)
        seat = [player.id for player in answer.players].index(player_id)
        return pb.ExportRoundResponse(
            record=answer.record, proof=answer.proof, seat=seat, next_page_token=token
        )

    async def ReportRound(
        self, request: pb.ReportRoundRequest, context: Context
    ) -> pb.ReportRoundResponse:
        player_id = self._verifier.caller(context)
        report_id = await self._database.transact(reports.add, player_id, request)
        return pb.ReportRoundResponse(report_id=report_id)


class HistoryAdminServicer:
    def __init__(self, verifier: Verifier, bus: Bus, database: Database) -> None:
        self._verifier = verifier
        self._database = database
        self._archives = Archives(bus, database)

    async def SearchRounds(
        self, request: admin.SearchRoundsRequest, context: Context
    ) -> admin.SearchRoundsResponse:
        self._verifier.caller(context, READ)
        found, token = await self._database.transact(
            rounds.page, request.player_id or None, request.page_size, request.page_token
        )
        return admin.SearchRoundsResponse(rounds=found, next_page_token=token)

    async def InspectRound(
        self, request: admin.InspectRoundRequest, context: Context
    ) -> admin.InspectRoundResponse:
        self._verifier.caller(context, READ)
        return await self._database.transact(rounds.with_all_shares, request.round_id)

    async def GetRecord(
        self, request: admin.GetRecordRequest, context: Context
    ) -> admin.GetRecordResponse:
        self._verifier.caller(context, READ)
        answer, token = await self._archives.record(request, None)
        return admin.GetRecordResponse(
            record=answer.record, players=answer.players, next_page_token=token
        )

    async def ReplayAllHands(
        self, request: admin.ReplayAllHandsRequest, context: Context
    ) -> admin.ReplayAllHandsResponse:
        self._verifier.caller(context, READ)
        answer, token = await self._archives.steps(request, None)
        return admin.ReplayAllHandsResponse(steps=answer.all_hands_steps, next_page_token=token)

    async def ReplaySeat(
        self, request: admin.ReplaySeatRequest, context: Context
    ) -> admin.ReplaySeatResponse:
        self._verifier.caller(context, READ)
        answer, token = await self._archives.steps(request, request.player_id)
        return admin.ReplaySeatResponse(steps=answer.steps, next_page_token=token)

    async def ListReports(
        self, request: admin.ListReportsRequest, context: Context
    ) -> admin.ListReportsResponse:
        self._verifier.caller(context, READ, PLAYERS)
        return await self._database.transact(reports.page, request)

    async def ResolveReport(
        self, request: admin.ResolveReportRequest, context: Context
    ) -> admin.ResolveReportResponse:
        operator = self._verifier.caller(context, PLAYERS)
        report = await self._database.transact(reports.resolve, operator, request)
        return admin.ResolveReportResponse(report=report)
