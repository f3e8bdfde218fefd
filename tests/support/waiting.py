import asyncio
import inspect

PATIENCE_SECONDS = 60


async def eventually(probe):
    """Gives the probe's first true answer."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while True:
            answer = probe()
            if answer := await answer if inspect.isawaitable(answer) else answer:
                return answer
            await asyncio.sleep(0.005)
