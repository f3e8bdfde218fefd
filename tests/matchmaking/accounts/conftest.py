import grpc
import pytest

from tests.support.halls import Hall
from tests.support.studio import Studio


@pytest.fixture(scope="package")
async def hall(request, tmp_path_factory):
    """Two replicas of matchmaking. Its tests are their own proxy, so they can name an address."""
    folder = tmp_path_factory.mktemp("accounts")
    (folder / "words.txt").write_text("瓜娃子\n")
    settings = {"trusted_proxies": "127.0.0.1", "word_list_file": folder / "words.txt"}
    settings |= {"sign_ups_per_address_hour": 3, "heartbeat_seconds": 20}
    if request.config.getoption("--postgres"):
        settings["database_url"] = request.getfixturevalue("postgres").new_database()
    studio = Studio("ES256")
    with studio.serving() as issuer:
        async with Hall(folder, **settings, **issuer) as hall:
            await hall.run_all()
            await hall.run("matchmaking 2")
            hall.studio = studio
            hall.channels = {
                name: await hall.enter_async_context(grpc.aio.insecure_channel(address))
                for name, address in hall.addresses.items()
            }
            yield hall
