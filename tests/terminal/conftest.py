from functools import partial

import pytest

from teahouse.terminal.texts import use_language
from tests.terminal.person import person_at
from tests.terminal.whole_hall import whole_hall


@pytest.fixture(scope="session")
async def hall(tmp_path_factory):
    async with whole_hall(tmp_path_factory.mktemp("hall")) as hall:
        yield hall


@pytest.fixture
def session(hall, tmp_path):
    """Opens the client. Within a test it is the same player each time."""
    return partial(person_at, hall.address, tmp_path / "profile.json")


@pytest.fixture(autouse=True)
def in_english():
    use_language("en")
