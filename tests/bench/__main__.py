"""`make bench`: prints docs/performance.md's table, and exits 1 if a target is missed."""

import argparse
import os
import platform
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import uvloop

from teahouse.cli.local.nats_binary import find_nats_server
from tests.bench.parts import MANY_TABLES, PARTS
from tests.support.postgres import local_postgres, programs


def hardware():
    def version(program):
        said = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
        return re.search(r"\d+(\.\d+)+", said)[0]

    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory_gb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"{memory_gb:.0f} GiB; Python {platform.python_version()}, "
        f"nats-server {version(find_nats_server())}, PostgreSQL {version(programs() / 'postgres')}"
    )


def as_line(row):
    target = "" if row.most is None else f"{row.most:.3g}{'' if is_met(row) else ': **missed**'}"
    value = f"{row.value:.3g}" if row.value < 100 else f"{row.value:,.0f}"
    return f"| {row.measure} | {value} {row.unit} | {target} | {row.detail} |"


def is_met(row):
    return row.most is None or row.value <= row.most


def allow_a_socket_for_each_seat():
    needed, (_, most) = 3 * MANY_TABLES + 1000, resource.getrlimit(resource.RLIMIT_NOFILE)
    if most < needed:
        sys.exit(f"the benchmark needs {needed:,} open files, and `ulimit -Hn` allows {most:,}")
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


async def main(names):
    print(f"{hardware()}\n\n| Measure | Result | At most | Detail |\n|---|---|---|---|")
    all_met = True
    with tempfile.TemporaryDirectory() as folder, local_postgres(Path(folder)) as postgres:
        for name in names:
            async for row in PARTS[name](postgres):
                print(as_line(row))
                all_met &= is_met(row)
    return all_met


if __name__ == "__main__":
    parser = argparse.ArgumentParser("make bench", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}")
    names = parser.parse_args().parts or list(PARTS)
    if unknown := set(names) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}: choose from {', '.join(PARTS)}")
    if sys.platform != "linux":
        parser.error("it reads CPU time and memory from Linux's /proc")
    allow_a_socket_for_each_seat()
    sys.exit(not uvloop.run(main(names)))
