from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from teahouse.platform.base.errors import StartupError
from teahouse.platform.sql.database import Database
from teahouse.platform.sql.settings import DatabaseSettings
from tests.support.command import teahouse

pytestmark = pytest.mark.sql


@pytest.mark.parametrize("name", ["matchmaking", "settlement"])
async def test_the_migrations_make_the_schema_and_refuse_a_later_one(empty_database_url, name):
    migrations = import_module(f"teahouse.{name}.service").MIGRATIONS
    metadata = import_module(f"teahouse.{name}.store.schema").metadata
    versions = f"{name}_schema_version"
    database = Database(DatabaseSettings(database_url=empty_database_url), name)
    await database.migrate(migrations)
    await database.migrate(migrations)

    def differences(sql):
        return compare_metadata(
            MigrationContext.configure(sql, opts={"version_table": versions}), metadata
        )

    assert await database.transact(differences) == []
    await database.transact(
        lambda sql: sql.exec_driver_sql(f"UPDATE {versions} SET version_num = '9999'")
    )
    with pytest.raises(StartupError, match="written by a later release"):
        await database.migrate(migrations)
    await database.close()


def test_migrate_may_run_from_several_places_at_once(empty_database_url):
    env = {"TEAHOUSE_DATABASE_URL": empty_database_url}
    with ThreadPoolExecutor(3) as places:
        runs = list(places.map(lambda _: teahouse("migrate", env=env), range(3)))
    for done in runs:
        assert (done.returncode, done.stdout.count("is up to date")) == (0, 2), done.stderr
