"""`teahouse serve`."""

import asyncio
from contextlib import suppress

from teahouse.cli.base.catalog import find_service
from teahouse.cli.base.errors import CommandError
from teahouse.cli.base.running import interrupt_on_stop_signals, run
from teahouse.platform.base.gc_tuning import calm_collector
from teahouse.platform.base.open_files import raise_open_files_limit, watching_open_files
from teahouse.platform.base.settings import Settings, load_settings
from teahouse.platform.process import Service, serving
from teahouse.platform.telemetry.logging_setup import configure_logs


def run_serve(name: str) -> None:
    interrupt_on_stop_signals()
    raise_open_files_limit()
    with suppress(KeyboardInterrupt):
        service, settings = find_service(name), load_settings()
        configure_logs(settings.log_level)
        run(_serve(settings, name, service))


async def _serve(settings: Settings, name: str, service: Service) -> None:
    causes: asyncio.Queue[str] = asyncio.Queue()
    async with (
        watching_open_files(),
        serving(settings, {name: service}, causes.put_nowait) as address,
    ):
        calm_collector()
        print(f"ready at {address}")
        cause = await causes.get()
    # Starting up declares all that NATS needs, and forgets the tables in memory.
    raise CommandError(f"{cause}: start this service again")
