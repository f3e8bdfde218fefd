"""Where `teahouse play` remembers a player: one file for each hall and profile name."""

import re
from pathlib import Path
from urllib.parse import quote, urlsplit

import platformdirs

from teahouse.cli.base.errors import CommandError
from teahouse.cli.local.data_folder import DataFolder
from teahouse.sdk._rpc.transports import is_web
from teahouse.terminal.profile import Profile, UnusableProfile


def profile_path(data: Path | None, server: str | None, name: str) -> Path:
    """A local hall's players are kept with its data, so they follow it to any port."""
    if not re.fullmatch(r"[\w-]{1,32}", name):
        raise CommandError('--profile must be 1 to 32 letters, digits, "-" or "_"')
    if not server:
        return DataFolder(data).path / "profiles" / f"{name}.json"
    if is_web(server):
        # However the port is written, and by either transport, it has the same players.
        url = urlsplit(server)
        port = "" if url.port else ":443" if url.scheme == "https" else ":80"
        server = f"{url.netloc}{port}{url.path}"
    hall = quote(server.lower(), safe="")
    return platformdirs.user_config_path("teahouse") / "profiles" / hall / f"{name}.json"


def load_profile(path: Path) -> Profile:
    try:
        return Profile.load(path)
    except UnusableProfile as error:
        raise CommandError(str(error)) from error
