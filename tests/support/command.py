"""Runs the `teahouse` command in a process of its own."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from teahouse.cli.main import main

TEAHOUSE = [sys.executable, "-P", "-m", "teahouse.cli"]

# Importing is most of a command's time, so each is forked from a process that has done that.
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    [
        __name__,
        "teahouse.cli.admin.command",
        "teahouse.cli.load.command",
        "teahouse.cli.player.history",
        "teahouse.cli.server.up",
        "teahouse.climbing.service",
        "teahouse.matchmaking.service",
        "teahouse.settlement.service",
    ]
)


def teahouse(*arguments, env=None, cwd=None, input=b"", fresh=False):
    """Runs it to its end. If `fresh`, it starts in a new interpreter, as a user's does."""
    arguments, env = [*map(str, arguments)], os.environ | (env or {})
    data = input.encode() if isinstance(input, str) else input
    done = (_run_fresh if fresh else _run_forked)(arguments, env, cwd or Path.cwd(), data)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def _run_fresh(arguments, env, cwd, data):
    return subprocess.run(
        [*TEAHOUSE, *arguments], env=env, cwd=cwd, input=data, capture_output=True
    )


def _run_forked(arguments, env, cwd, data):
    with ExitStack() as stack:
        files = [stack.enter_context(tempfile.NamedTemporaryFile(buffering=0)) for _ in range(3)]
        stdin, stdout, stderr = files
        stdin.write(data)
        paths = [file.name for file in files]
        process = _forks.Process(target=_become_command, args=(arguments, env, cwd, paths))
        process.start()
        stack.callback(process.kill)  # in case the test times out
        process.join()
        return subprocess.CompletedProcess(
            arguments, process.exitcode, stdout.read(), stderr.read()
        )


def _become_command(arguments, env, cwd, paths):
    for descriptor, path in enumerate(paths):
        os.dup2(os.open(path, os.O_RDWR), descriptor)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    tempfile.tempdir = None  # so that it reads TMPDIR again
    with open(0, closefd=False) as sys.stdin:
        sys.argv = ["teahouse", *arguments]
        main()
