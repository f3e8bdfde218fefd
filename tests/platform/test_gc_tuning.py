import subprocess
import sys

# The collector's settings are the whole process's, so this runs in another.
SCRIPT = """
import asyncio, gc, sys, weakref
from teahouse.platform.base import gc_tuning

class Ring:
    def __init__(self):
        self.itself = self

async def passes(count):
    until = gc.get_stats()[1]["collections"] + count
    while gc.get_stats()[1]["collections"] < until:
        await asyncio.sleep(0.001)

async def main():
    gc_tuning._YOUNG_PASS_SECONDS = 0.001
    gc_tuning.tune_gc()
    young, old = weakref.ref(Ring()), weakref.ref(kept := Ring())
    await passes(1)
    del kept
    await passes(50)
    print(young() is None, old() is None)
    grown = [object() for _ in range(2 * sys.getallocatedblocks())]
    await passes(50)
    print(old() is None)

asyncio.run(main())
"""


def test_young_garbage_goes_soon_and_old_garbage_once_the_heap_has_doubled():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, check=True)
    assert done.stdout.split() == [b"True", b"False", b"True"]
