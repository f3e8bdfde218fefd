import pytest

from tests.system.rollbacks.scene import ROOMS, Scene


@pytest.fixture
async def scene(new_hall):
    hall = new_hall(rooms=ROOMS)
    await hall.run_all()
    return Scene(hall)
