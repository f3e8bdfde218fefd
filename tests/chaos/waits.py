"""Ways to wait."""

import asyncio

from tests.support.waiting import eventually

# Only what is stuck takes this long, even on a busy machine.
PATIENCE_SECONDS = 300


async def until(condition, patience_seconds=PATIENCE_SECONDS, pause_seconds=0.05):
    """`eventually`, at the pace of a hall with faults in it."""
    return await eventually(condition, patience_seconds, pause_seconds)


async def together(*works):
    """Unlike `gather`, it leaves none running when one fails."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(work) for work in works]
    return [task.result() for task in tasks]


async def cancel(*tasks):
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
