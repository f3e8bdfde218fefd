import pytest

from tests.deploy.api_server import ApiServer
from tests.support.postgres import local_postgres


@pytest.fixture(scope="module")
def api_server(tmp_path_factory):
    with ApiServer(tmp_path_factory.mktemp("kubernetes")) as server:
        server.start()
        yield server


@pytest.fixture(scope="module")
def database_url(tmp_path_factory):
    with local_postgres(tmp_path_factory.mktemp("postgres")) as server:
        yield server.new_database()
