"""How `up` gets its nats-server. A server on loopback stands in for GitHub and for a mirror."""

import hashlib
import io
import os
import shutil
import subprocess
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from teahouse.cli.base.errors import CommandError
from teahouse.cli.local import nats_binary, nats_downloads
from teahouse.cli.local.nats_binary import find_nats_server
from teahouse.cli.local.nats_downloads import RELEASE, NotFetched, unpack_debian_package


def script(version):
    return f"#!/bin/sh\necho nats-server: v{version}\n"


def program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The folder that is served."""
    (folder := tmp_path / "site").mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    url = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(nats_downloads, "RELEASES_URL", url)
    monkeypatch.setattr(nats_downloads, "_mirrors", lambda _: [f"{url}/debian/"])
    yield folder
    server.shutdown()
    server.server_close()


@pytest.fixture
def cached(tmp_path, monkeypatch, site):
    """Where it would be kept, on a Mac that has none."""
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path / "bin"), str(tmp_path / "opt")]))
    monkeypatch.setattr(nats_binary, "_SYSTEM_FOLDER", str(tmp_path / "sbin"))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    return tmp_path / "cache/nats-server"


def publish(site, system="darwin-arm64"):
    """Gives the archive's checksum."""
    name, content = f"nats-server-{RELEASE}-{system}", script("2.15.0").encode()
    (site / RELEASE).mkdir()
    with tarfile.open(archive := site / RELEASE / f"{name}.tar.gz", "w:gz") as files:
        member = tarfile.TarInfo(f"{name}/nats-server")
        member.size = len(content)
        files.addfile(member, io.BytesIO(content))
    return hashlib.sha256(archive.read_bytes()).hexdigest()


def test_an_old_server_on_the_path_does_not_hide_a_new_one(tmp_path, cached):
    program(tmp_path / "bin/nats-server", script("2.9.10"))
    new = program(tmp_path / "opt/nats-server", script("2.11.0-RC.1"))
    assert find_nats_server() == new
    assert not cached.exists()


@pytest.mark.parametrize(
    ("system", "machine", "published"),
    [
        ("Darwin", "arm64", "darwin-arm64"),
        ("Darwin", "x86_64", "darwin-amd64"),
        ("Linux", "aarch64", "linux-arm64"),
        ("Linux", "x86_64", "linux-amd64"),
    ],
)
def test_the_release_for_this_system_is_fetched_once(
    site, cached, monkeypatch, system, machine, published
):
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("platform.machine", lambda: machine)
    assert published in nats_downloads.RELEASE_SHA256
    monkeypatch.setitem(nats_downloads.RELEASE_SHA256, published, publish(site, published))
    assert find_nats_server() == cached
    shutil.rmtree(site / RELEASE)
    assert find_nats_server() == cached
    assert [*cached.parent.iterdir()] == [cached]


@pytest.mark.parametrize("left", [script("2.9.10"), script("2.10.7"), "\x7fELF"])
def test_an_old_or_broken_server_in_the_cache_is_replaced(site, cached, monkeypatch, left):
    program(cached, left)
    monkeypatch.setitem(nats_downloads.RELEASE_SHA256, "darwin-arm64", publish(site))
    assert find_nats_server().read_text() == script("2.15.0")


@pytest.mark.parametrize(("packaged", "used"), [(script("2.10.27"), "2.10.27"), ("", "2.15.0")])
def test_debians_package_comes_first_if_it_runs_here(site, cached, monkeypatch, packaged, used):
    monkeypatch.setitem(nats_downloads.RELEASE_SHA256, "darwin-arm64", publish(site))
    monkeypatch.setattr(
        nats_binary, "unpack_debian_package", lambda to: program(to / "n", packaged)
    )
    assert find_nats_server().read_text() == script(used)


def test_an_archive_with_another_checksum_is_not_kept(site, cached):
    publish(site)
    with pytest.raises(CommandError, match=r"darwin-arm64\.tar\.gz has the wrong checksum"):
        find_nats_server()
    assert [*cached.parent.iterdir()] == []


def test_with_none_to_be_had_it_says_why_and_names_the_install_command(tmp_path, cached):
    program(tmp_path / "bin/dnf", "")
    program(tmp_path / "sbin/nats-server", script("2.9.10"))
    said = r"2\.10\.27 or later is needed: .*sbin/nats-server is 2\.9\.10; .*not found.*dnf install"
    with pytest.raises(CommandError, match=said):
        find_nats_server()


def test_a_system_without_a_release_is_named(cached, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "ppc")
    with pytest.raises(CommandError, match="none is known for darwin-ppc"):
        find_nats_server()


@pytest.mark.skipif(not nats_downloads.DEBIAN_KEYRING.exists(), reason="needs Debian's apt")
def test_a_mirror_that_debian_has_not_signed_is_refused(site, tmp_path):
    suite = site / "debian/dists" / nats_downloads.DEBIAN_SUITE
    suite.mkdir(parents=True)
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True)
    (suite / "Release").write_text(f"Components: main\nArchitectures: {architecture}")
    with pytest.raises(NotFetched, match="is not signed"):
        unpack_debian_package(tmp_path)
