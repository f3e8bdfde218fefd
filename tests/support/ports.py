"""Loopback ports for servers that must be told theirs beforehand."""

import os
import socket

_given_ports = set()


def free_port():
    """Below those that the kernel hands out, since it may be some time before this is bound."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    for port in range(20_000 + 1_000 * worker, 32_000):
        with socket.socket() as trial:
            if port not in _given_ports and _can_bind(trial, port):
                _given_ports.add(port)
                return port
    raise AssertionError("no port is free")


def _can_bind(trial, port):
    try:
        trial.bind(("127.0.0.1", port))
    except OSError:
        return False
    return True
