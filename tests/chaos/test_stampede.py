import pytest

from tests.chaos.gateway import TRANSPORTS
from tests.chaos.stampede import stampede

pytestmark = pytest.mark.chaos


async def test_clients_cut_off_at_once_all_get_back_in(tmp_path):
    done = await stampede(tmp_path, 24, TRANSPORTS)
    assert len(done.seconds_to_view) == done.acknowledged == 24
