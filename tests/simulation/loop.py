"""An event loop in virtual time, on which each callback belongs to a machine."""

import asyncio
import gc
import heapq
import itertools
import random
from collections import deque
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

START_NS = 1_767_614_400 * 10**9  # noon on 5 January 2026
# Each callback takes this long, so that a loop that never sleeps still sees time pass.
_CALLBACK_NS = 2_000


class Machine:
    """One run of one process. Machines share no future: they meet only through `Loop.send`."""

    def __init__(self, name, clock=None, steady_ahead_ns=0):
        self.name = name
        self.clock = clock or WallClock()
        self.steady_ahead_ns = steady_ahead_ns
        self.alive = True
        self.held = None  # while it is frozen: the callbacks that have come due


class WallClock:
    """A host's, which outlasts its processes."""

    def __init__(self):
        self.ahead_ns = 0


class Loop(asyncio.BaseEventLoop):
    def __init__(self):
        super().__init__()
        self.now_ns = 0
        self.machine = Machine("world")
        self.listeners = {}  # by port: what gives a transport for a protocol
        self._due = deque()
        self._timers = []
        self._order = itertools.count()
        # Kept, so that no finaliser of a killed machine's runs as if it had stopped cleanly.
        self._tasks = []

    def time(self):
        return self.now_ns / 1e9

    def wall_ns(self):
        return START_NS + self.now_ns + self.machine.clock.ahead_ns

    def steady_ns(self):
        return self.now_ns + self.machine.steady_ahead_ns

    def send(self, machine, at_ns, callback, *arguments):
        """Has another machine do something."""
        handle = asyncio.Handle(callback, arguments, self)
        heapq.heappush(self._timers, (at_ns, next(self._order), machine, handle))

    def spawn_on(self, machine, work):
        self.send(machine, self.now_ns, lambda: self.create_task(work()))

    def freeze(self, machine):
        machine.held = machine.held or []

    def thaw(self, machine):
        held, machine.held = machine.held or (), None
        self._due.extend((machine, handle) for handle in held)

    def call_soon(self, callback, *arguments, context=None):
        handle = asyncio.Handle(callback, arguments, self, context)
        self._due.append((self.machine, handle))
        return handle

    call_soon_threadsafe = call_soon

    def call_at(self, when, callback, *arguments, context=None):
        handle = asyncio.TimerHandle(when, callback, arguments, self, context)
        entry = int(min(when, 1e9) * 1e9) + 1, next(self._order), self.machine, handle
        heapq.heappush(self._timers, entry)
        return handle

    def create_task(self, work, **options):
        task = super().create_task(work, **options)
        self._tasks.append(task)
        if len(self._tasks) > 50_000:
            self._tasks = [each for each in self._tasks if not each.done()]
        return task

    def run_in_executor(self, _, work, *arguments):
        done = self.create_future()
        try:
            done.set_result(work(*arguments))
        except Exception as error:
            done.set_exception(error)
        return done

    async def create_connection(self, make_protocol, host, port, **_):
        if port not in self.listeners:
            raise ConnectionRefusedError(f"nothing listens at {host}:{port}")
        protocol = make_protocol()
        return await self.listeners[port](protocol), protocol

    def _timer_handle_cancelled(self, handle):
        """It stays in the heap until its time."""

    def _run_once(self):
        due, timers = self._due, self._timers
        if not due:
            if not timers:
                raise RuntimeError("the simulation waits for something that can never happen")
            self.now_ns = max(self.now_ns, timers[0][0])
        while timers and timers[0][0] <= self.now_ns:
            due.append(heapq.heappop(timers)[2:])
        for _ in range(len(due)):
            machine, handle = due.popleft()
            if handle._cancelled or not machine.alive:
                continue
            if machine.held is not None:
                machine.held.append(handle)
                continue
            self.machine = machine
            self.now_ns += _CALLBACK_NS
            handle._run()


def run(main, seed):
    """Runs `main()` to its end. All that reads a clock or draws at random goes by the seed."""
    loop = Loop()
    with _as_the_system(loop, random.Random(f"entropy {seed}")):
        random.seed(seed)
        try:
            return loop.run_until_complete(main())
        finally:
            _abandon(loop)


@contextmanager
def _as_the_system(loop, entropy):
    """For libraries too, which can be handed nothing."""
    stand_ins = {
        "time.time": lambda: loop.wall_ns() / 1e9,
        "time.time_ns": loop.wall_ns,
        "time.monotonic": lambda: loop.steady_ns() / 1e9,
        "time.monotonic_ns": loop.steady_ns,
        "os.urandom": entropy.randbytes,
        "random._urandom": entropy.randbytes,
    }
    with ExitStack() as stack:
        for name, stand_in in stand_ins.items():
            stack.enter_context(patch(name, stand_in))
        stack.callback(random.setstate, random.getstate())
        stack.callback(gc.enable)
        gc.disable()  # its moments would differ from run to run
        yield


def _abandon(loop):
    """Every machine is killed, so what its tasks do as they are closed counts for nothing."""
    loop.set_exception_handler(lambda *_: None)
    asyncio._set_running_loop(loop)
    with patch("sys.unraisablehook", lambda _: None):
        for task in loop._tasks:
            task._log_destroy_pending = False
            try:
                task.get_coro().close()
            except BaseException:
                continue
        loop._tasks, loop._timers, loop.listeners = [], [], {}
        loop._due.clear()
        gc.collect()
    asyncio._set_running_loop(None)
    loop.close()
