import logging

import pytest
from structlog.testing import capture_logs

from tests.hostile.watch import failures
from tests.system.web.web_hall import ROOMS, WebHall


@pytest.fixture(scope="package")
async def hall(tmp_path_factory):
    """Its tests are their own proxy, so they can name an address."""
    settings = {"trusted_proxies": "127.0.0.1", "heartbeat_seconds": 20, "hurry": False}
    settings |= {"web_origins": "https://play.example.com"}
    async with WebHall(
        tmp_path_factory.mktemp("web"), rooms={"climbing": ROOMS}, **settings
    ) as hall:
        await hall.run_all()
        yield hall


@pytest.fixture
async def replica(hall):
    """Starts one more of a service, with its own settings, and gives its name."""
    names = []

    async def start(service, **settings):
        names.append(name := f"{service} {len(hall.addresses)}")
        await hall.run(name, **settings)
        return name

    yield start
    hall.close_connections()
    for name in names:
        if name in hall._in_process:
            await hall.stop(name)


@pytest.fixture(autouse=True)
def logs(caplog):
    """Nothing that a client does is an error of the server's."""
    with capture_logs() as logs:
        yield logs
    assert not failures(logs)
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
