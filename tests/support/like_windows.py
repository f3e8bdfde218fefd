"""Runs Python without what Windows lacks: Unix's modules and calls, and a UTF-8 locale."""

import os
import subprocess
import sys

_WITHOUT_UNIX = """
import asyncio, locale, os, runpy, signal, sys, warnings
import platformdirs  # It has code of its own for Windows, which can't run here.

for name in "fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty", "uvloop":
    sys.modules[name] = None
for name in "fork", "killpg", "setsid", "getuid", "geteuid", "getpgid", "uname", "O_NONBLOCK":
    delattr(os, name)
for name in "SIGHUP", "SIGKILL", "SIGPIPE", "SIGALRM", "SIGUSR1", "SIGCHLD", "alarm":
    delattr(signal, name)
del asyncio.SelectorEventLoop.add_signal_handler
assert locale.getencoding().lower() != "utf-8"
warnings.filterwarnings("error", category=EncodingWarning, module="teahouse")

if sys.argv[1] == "-c":
    exec(sys.argv[2])
else:
    del sys.argv[0]
    runpy.run_module("teahouse.cli", run_name="__main__")
"""
_ASCII = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


def like_windows(*arguments):
    """Takes "-c" and a program, or "teahouse" and its arguments."""
    python = sys.executable, "-P", "-X", "warn_default_encoding", "-c", _WITHOUT_UNIX
    done = subprocess.run(
        [*python, *map(str, arguments)],
        env=os.environ | _ASCII,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
