"""Takes people's names out of the score sheets in last seats."""

import sqlalchemy as sa
from alembic import op

from teahouse.v1.lobby_pb2 import LastSeat

revision = "0003"
down_revision = "0002"

_ROWS_AT_A_TIME = 1000


def upgrade() -> None:
    sql, after = op.get_bind(), ""
    places = sa.table("places", sa.column("player_id"), sa.column("last_seat", sa.LargeBinary))
    some = sa.select(places).where(places.c.last_seat.is_not(None)).order_by(places.c.player_id)
    while rows := sql.execute(some.where(places.c.player_id > after).limit(_ROWS_AT_A_TIME)).all():
        after = rows[-1].player_id
        for player_id, stored in rows:
            last_seat = LastSeat.FromString(stored)
            if people := [ln.player for ln in last_seat.score_sheet.lines if not ln.player.bot]:
                for person in people:
                    person.ClearField("name")
                own = places.update().where(places.c.player_id == player_id)
                sql.execute(own.values(last_seat=last_seat.SerializeToString()))
