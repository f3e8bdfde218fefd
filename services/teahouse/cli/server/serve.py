"""`teahouse serve`."""

import asyncio
from contextlib import suppress

from teahouse.cli.base.catalog import find_service
from teahouse.cli.base.errors import CommandError
from teahouse.cli.base.running import interrupt_on_stop_signals, run
from teahouse.platform.base.gc_tuning import tune_gc
from teahouse.platform.base.open_files import raise_open_files_limit, watching_open_files
from teahouse.platform.process import Configuration, configure, serving
from teahouse.platform.telemetry.logging_setup import configure_logs


def run_serve(name: str) -> None:
    interrupt_on_stop_signals()
    raise_open_files_limit()
    with suppress(KeyboardInterrupt):
        configuration = configure({name: find_service(name)})
        configure_logs(configuration.settings.log_level)
        run(_serve(configuration))


async def _serve(configuration: Configuration) -> None:
    causes: asyncio.Queue[str] = asyncio.Queue()
    async with (
        watching_open_files(),
        serving(configuration, causes.put_nowait) as listening,
    ):
        tune_gc()
        print(listening.announcement())
        cause = await causes.get()
    # Starting up declares all that NATS needs, and forgets the tables in memory.
    raise CommandError(f"{cause}: start this service again")
