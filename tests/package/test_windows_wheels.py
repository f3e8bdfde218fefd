"""`pip install` on Windows must need no compiler."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
WINDOWS = {"sys_platform": "win32", "os_name": "nt", "platform_system": "Windows"}
pytestmark = [pytest.mark.package, pytest.mark.timeout(900)]


def test_all_that_it_needs_to_be_built_and_run_has_a_wheel_for_windows(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    listed = project["build-system"]["requires"] + project["project"]["dependencies"]
    # pip would read the markers for this machine, whatever platform it is told.
    needed = [
        text.partition(";")[0]
        for text in listed
        if (marker := Requirement(text).marker) is None or marker.evaluate(WINDOWS)
    ]
    pip = [sys.executable, "-m", "pip", "download", "--constraint", ROOT / "constraints.txt"]
    for_windows = ["--platform", "win_amd64", "--only-binary", ":all:", "--dest", tmp_path]
    done = subprocess.run([*pip, *for_windows, *needed], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert list(tmp_path.glob("grpcio-*-win_amd64.whl"))
