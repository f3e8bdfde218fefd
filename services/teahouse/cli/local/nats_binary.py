"""Finds a nats-server that can sync every append, or fetches one."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs

from teahouse.cli.base.errors import CommandError
from teahouse.cli.local.nats_downloads import NotFetched, download_release, unpack_debian_package

# 2.10 added `sync_interval`, but its first releases left a stream's description unsynced.
MIN_VERSION = (2, 10, 27)
_SYSTEM_FOLDER = "/usr/sbin"  # Debian installs it there, and only root has that on its PATH
_INSTALL_COMMANDS = {
    "brew": "brew install nats-server",
    "dnf": "sudo dnf install nats-server",
    "apk": "sudo apk add nats-server",
    "pacman": "sudo pacman -S nats-server",
    "nix-env": "nix-env -iA nixpkgs.nats-server",
}
_ANYWHERE = "go install github.com/nats-io/nats-server/v2@latest"
_VERSION_SECONDS = 30


def find_nats_server() -> Path:
    cached = platformdirs.user_cache_path("teahouse") / "nats-server"
    faults = []
    for folder in dict.fromkeys([*os.get_exec_path(), _SYSTEM_FOLDER, str(cached.parent)]):
        if found := shutil.which("nats-server", path=folder):
            if not (fault := _fault(Path(found).absolute())):
                return Path(found).absolute()
            faults.append(f"{found} {fault}")

    wanted = f"nats-server {_dotted(MIN_VERSION)} or later"
    print(f"fetching {wanted} into {cached.parent}", file=sys.stderr)
    sources = {"Debian's package": unpack_debian_package, "its makers' release": download_release}
    for source, fetch in sources.items():
        try:
            cached.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=cached.parent) as scratch:
                fetched = fetch(Path(scratch))
                if not (fault := _fault(fetched)):
                    return fetched.replace(cached)
        except (NotFetched, OSError) as error:
            fault = f"could not be fetched ({error})"
        faults.append(f"{source} {fault}")
    commands = [command for tool, command in _INSTALL_COMMANDS.items() if shutil.which(tool)]
    raise CommandError(
        f"{wanted} is needed: {'; '.join(faults)}. "
        f"Put one on PATH, as with: {[*commands, _ANYWHERE][0]}"
    )


def _fault(binary: Path) -> str | None:
    """Why this binary won't do, if it won't.

    It is run to find out, which also catches a file that is cut short or needs a newer C library.
    """
    try:
        said = subprocess.run(
            [binary, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_VERSION_SECONDS,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        said = b""
    if not (match := re.search(rb"(\d+)\.(\d+)\.(\d+)", said)):
        return "does not run here"
    version = tuple(map(int, match.groups()))
    return f"is {_dotted(version)}" if version < MIN_VERSION else None


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
