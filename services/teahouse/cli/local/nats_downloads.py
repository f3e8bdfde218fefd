"""Two places to get a nats-server from. Neither needs root, and each checks what it is sent."""

import hashlib
import io
import platform
import re
import shutil
import subprocess
import tarfile
import urllib.request
from http.client import HTTPException
from pathlib import Path

RELEASE = "v2.15.0"
RELEASES_URL = "https://github.com/nats-io/nats-server/releases/download"
# From that release's SHA256SUMS.
RELEASE_SHA256 = {
    "darwin-amd64": "5bd8b59ca5bf93fab3da2c5843cf564cd6e2e291e22ae3b861746e7ebe259b95",
    "darwin-arm64": "e1c4e22d70bd44abfa0bcb3c16f7cf0c66f648c2e728c58924e8a1ce88913cc8",
    "linux-amd64": "5d2c51caca950333aba84911df7d377f826f3a59ec36061c6539105084f65c92",
    "linux-arm64": "cdc208f5a3f42963a52b6ab06ef65626bb870315dc936e26ba571780c6351112",
    "linux-arm7": "ec5f4689d017e07cfa18442e10da051c0f3f9dd2e7f4dc7cdb55a11f1303c952",
}
_PROCESSORS = {"x86_64": "amd64", "aarch64": "arm64", "armv7l": "arm7"}
_MAX_ARCHIVE_BYTES = 64 * 2**20
_SILENCE_SECONDS = 30

# Debian 13. Its package also runs on Debian 12, whose keyring has the key that signs it.
DEBIAN_SUITE = "trixie"
DEBIAN_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_DEBIAN_MIRROR = "http://deb.debian.org/debian/"
_APT_SECONDS = 300


class NotFetched(Exception):
    """A nats-server could not be fetched. The message says why."""


def download_release(folder: Path) -> Path:
    system = (
        f"{platform.system().lower()}-{_PROCESSORS.get(machine := platform.machine(), machine)}"
    )
    if system not in RELEASE_SHA256:
        raise NotFetched(f"none is known for {system}")
    name = f"nats-server-{RELEASE}-{system}"
    url = f"{RELEASES_URL}/{RELEASE}/{name}.tar.gz"
    try:
        with urllib.request.urlopen(url, timeout=_SILENCE_SECONDS) as response:
            archive = response.read(_MAX_ARCHIVE_BYTES)
    except (OSError, HTTPException) as error:
        raise NotFetched(f"{url}: {getattr(error, 'reason', error)}") from error
    if hashlib.sha256(archive).hexdigest() != RELEASE_SHA256[system]:
        raise NotFetched(f"{url} has the wrong checksum")
    binary = folder / "nats-server"
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        packed = files.extractfile(f"{name}/nats-server")
        assert packed is not None
        binary.write_bytes(packed.read())
    binary.chmod(0o755)
    return binary


def unpack_debian_package(folder: Path, suite: str = DEBIAN_SUITE) -> Path:
    """apt gets sources and lists of its own, so nothing of the system's changes."""
    if not (DEBIAN_KEYRING.exists() and shutil.which("apt-get")):
        raise NotFetched("this system lacks apt or Debian's keys")
    sources = [f"deb [signed-by={DEBIAN_KEYRING}] {url} {suite} main\n" for url in _mirrors(folder)]
    (folder / "sources.list").write_text("".join(sources))
    (folder / "lists" / "partial").mkdir(parents=True)
    options = {
        "Dir::Etc::SourceList": folder / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": folder / "lists",
        "Dir::Cache": folder,
        "Acquire::Languages": "none",
        "APT::Default-Release": suite,
        "APT::Get::AllowUnauthenticated": "false",
    }
    apt = ["apt-get", *(f"--option={name}={value}" for name, value in options.items())]
    updated = _run(folder, *apt, "update")  # one mirror of several may fail
    downloaded = _run(folder, *apt, "download", f"nats-server/{suite}")
    for package in folder.glob("*.deb") if downloaded.returncode == 0 else ():
        _run(folder, "dpkg-deb", "--extract", package.name, "files")
    for binary in folder.glob("files/usr/*bin/nats-server"):
        return binary
    causes = re.findall(r"^E: (.+)|^W: (Failed.+)", updated.stderr + downloaded.stderr, re.M)
    raise NotFetched("".join(causes[0]) if causes else "apt gave no package")


def _mirrors(folder: Path) -> list[str]:
    """The system's own Debian mirrors, which may be the only ones in reach."""
    listing = "apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(COMPONENT)"
    found = re.findall(r"^(\S+/debian(?:\.list)?/) main$", _run(folder, *listing).stdout, re.M)
    return list(dict.fromkeys(found)) or [_DEBIAN_MIRROR]


def _run(folder: Path, *command: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_APT_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise NotFetched(f"{command[0]} took too long") from error
