"""Runs a coroutine as the command's work."""

import asyncio
import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

from teahouse.cli.base.errors import CommandError
from teahouse.cli.base.system import IS_UNIX
from teahouse.sdk import TeahouseError

T = TypeVar("T")
# On Windows, asyncio itself turns Ctrl-C into a cancellation, and there is no other such signal.
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if IS_UNIX else ()


def interrupt_on_stop_signals() -> None:
    """Makes stop signals raise, so that no child or throwaway folder is left behind."""
    for number in STOP_SIGNALS:
        # Under nohup, SIGHUP is ignored, and must stay so.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)


def run(work: Coroutine[Any, Any, T]) -> T:
    """A stop signal cancels the work, and is raised as KeyboardInterrupt once that has unwound."""
    handled = [n for n in STOP_SIGNALS if signal.getsignal(n) is signal.default_int_handler]

    async def cancellable() -> T:
        task = asyncio.current_task()
        assert task is not None

        def cancel_once() -> None:
            if not signalled:
                signalled.append(task.cancel())

        for number in handled:
            asyncio.get_running_loop().add_signal_handler(number, cancel_once)
        return await work

    signalled: list[bool] = []
    try:
        if not IS_UNIX:
            return asyncio.run(cancellable())
        import uvloop

        return uvloop.run(cancellable())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    except TeahouseError as error:
        raise CommandError(str(error)) from error
    except UnicodeEncodeError as error:  # its text is not shown, since it may be a password
        raise CommandError("an argument is not UTF-8: check the terminal's encoding") from error
    finally:
        for number in handled:
            signal.signal(number, signal.default_int_handler)
