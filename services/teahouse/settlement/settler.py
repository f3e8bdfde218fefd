"""Takes the tables' notices from NATS, a batch to a transaction."""

from collections.abc import Sequence

import structlog
from nats.aio.msg import Msg

from teahouse.internal.v1.notices_pb2 import RoundEnded
from teahouse.platform import metrics
from teahouse.platform.clock import now_ms
from teahouse.platform.database import Database
from teahouse.platform.notices import read_notice
from teahouse.platform.nudges import Nudges
from teahouse.platform.settings import Settings
from teahouse.settlement.notices import Turn, apply_notices

_FIRST_WAIT_SECONDS = 0.2
_LONGEST_WAIT_SECONDS = 10

log = structlog.get_logger()


async def take_notices(
    database: Database, nudges: Nudges, settings: Settings, messages: Sequence[Msg]
) -> list[float | None]:
    notices = [read_notice(message.data) for message in messages]
    turns, player_ids = await database.transact(apply_notices, notices, settings)
    await nudges.send(player_ids)
    for notice, turn in zip(notices, turns, strict=True):
        if turn is Turn.NEXT and notice.round_ended.seats:
            _report(notice.table_id, notice.round_ended)
    return list(map(_wait_seconds, messages, turns))


def _wait_seconds(message: Msg, turn: Turn) -> float | None:
    if turn is not Turn.EARLY:
        return None
    # Longer each time, since the earlier notice may have been set aside.
    return min(_LONGEST_WAIT_SECONDS, _FIRST_WAIT_SECONDS * message.metadata.num_delivered)


def _report(table_id: str, ended: RoundEnded) -> None:
    metrics.ROUNDS.labels(ended.game_id, "void" if ended.void else "played").inc()
    metrics.SETTLEMENT_LAG_SECONDS.observe(max(0, now_ms() - ended.ended_ms) / 1000)
    log.info("settled a round", table=table_id, round=ended.round_id, game=ended.game_id)
