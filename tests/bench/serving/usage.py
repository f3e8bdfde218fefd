"""What other processes have used, as Linux counts it."""

import os
from contextlib import suppress
from pathlib import Path


def cpu_seconds(pid):
    """Of all its threads and children, in the kernel too."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        with suppress(FileNotFoundError, ProcessLookupError):
            seconds += cpu_seconds(child)
    return seconds


def give_way(pid):
    """From now on it and its children get only the time that others leave."""
    with suppress(FileNotFoundError, ProcessLookupError):
        if os.getsid(pid) != os.getsid(0):  # Linux may share the time among sessions first.
            with suppress(OSError):
                Path(f"/proc/{pid}/autogroup").write_text("19")
        for task in Path(f"/proc/{pid}/task").iterdir():
            os.setpriority(os.PRIO_PROCESS, int(task.name), 19)
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            give_way(int(child))


def stolen_seconds():
    """Of a core's time: what a virtual machine's host has given to others."""
    ticks = int(Path("/proc/stat").read_text().split()[8])
    return ticks / os.sysconf("SC_CLK_TCK") / os.cpu_count()


def resident_bytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
