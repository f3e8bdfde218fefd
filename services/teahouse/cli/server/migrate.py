"""`teahouse migrate`."""

from pathlib import Path

from teahouse.cli.base.running import interrupt_on_stop_signals, run
from teahouse.matchmaking import service as matchmaking
from teahouse.platform.base.settings import Settings
from teahouse.platform.sql.database import Database
from teahouse.platform.sql.settings import DatabaseSettings
from teahouse.platform.telemetry.logging_setup import configure_logs
from teahouse.rules.parsing.text import unknown
from teahouse.settlement import service as settlement


def run_migrate(name: str | None) -> None:
    with_databases = {module.NAME: module.MIGRATIONS for module in (matchmaking, settlement)}
    if name is not None and name not in with_databases:
        raise unknown("service with a database", name, with_databases)
    interrupt_on_stop_signals()
    configure_logs(Settings.load().log_level)
    settings = DatabaseSettings.load()
    for service in [name] if name else with_databases:
        run(_migrate(Database(settings, service), with_databases[service]))
        print(f"the {service} database is up to date")


async def _migrate(database: Database, migrations: Path) -> None:
    try:
        await database.migrate(migrations)
    finally:
        await database.close()
