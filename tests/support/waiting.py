"""Waits for a condition. One that times out says what it was waiting for."""

import asyncio
import inspect
import reprlib
import textwrap

PATIENCE_SECONDS = 60
_PAUSE_SECONDS = 0.005
_MAX_PAUSE_STEPS = 20


async def eventually(probe, patience_seconds=PATIENCE_SECONDS, pause_seconds=None):
    """Gives the probe's first true answer. The probe may give an awaitable."""
    answers, answer = 0, None
    try:
        async with asyncio.timeout(patience_seconds) as patience:
            while True:
                asked = probe()
                if answer := await asked if inspect.isawaitable(asked) else asked:
                    return answer
                answers += 1
                await asyncio.sleep(pause_seconds or _pause_seconds(asked, answers))
    except TimeoutError as error:
        if not patience.expired():
            raise
        last = f"answer {answers}, the last, was {answer!r}" if answers else "it never answered"
        raise TimeoutError(f"waited {patience_seconds} s for {_describe(probe)}\n{last}") from error


def _pause_seconds(asked, answers):
    """A probe that calls a service asks less and less often, or it would keep a core busy."""
    steps = min(answers, _MAX_PAUSE_STEPS) if inspect.isawaitable(asked) else 1
    return steps * _PAUSE_SECONDS


def _describe(probe):
    """Its place, its source, and the values that it closes over."""
    function = getattr(probe, "func", probe)
    try:
        lines, number = inspect.getsourcelines(function)
    except (OSError, TypeError):
        return repr(probe)
    source = textwrap.indent(textwrap.dedent("".join(lines)).rstrip(), "    ")
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    values = [f"where {name} = {_contents(cell)}" for name, cell in cells]
    return "\n".join([f"{function.__code__.co_filename}:{number}", source, *values])


def _contents(cell):
    try:
        return reprlib.repr(cell.cell_contents)
    except ValueError:
        return "(not yet set)"
