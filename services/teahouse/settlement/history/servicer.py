"""HistoryService."""

from teahouse.platform.auth.tokens import Verifier
from teahouse.platform.base.rate_limit import RateLimit
from teahouse.platform.nats.bus import Bus
from teahouse.platform.rpc.server import Context
from teahouse.platform.sql.database import Database
from teahouse.settlement.history import round_reports, rounds
from teahouse.settlement.history.archive_reader import ArchiveReader
from teahouse.v1 import history_pb2 as pb

# These limit each player, since replays and exports use the processes that run live tables.
REPLAY_PAGES_PER_SECOND = 2
REPLAY_PAGES_AT_ONCE = 30
EXPORTS_PER_SECOND = 20
EXPORTS_AT_ONCE = 200


class HistoryServicer:
    """Lets a player list, replay, export and report its own rounds."""

    def __init__(self, verifier: Verifier, bus: Bus, database: Database) -> None:
        self._verifier = verifier
        self._database = database
        self._replays = RateLimit("replays", REPLAY_PAGES_PER_SECOND, REPLAY_PAGES_AT_ONCE)
        # A page of a long round's record counts as one of a replay too.
        self._archives = ArchiveReader(bus, database, heavy_pages=self._replays)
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
        report_id = await self._database.transact(round_reports.add, player_id, request)
        return pb.ReportRoundResponse(report_id=report_id)
