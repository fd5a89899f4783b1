"""The tests run against an installed wheel, and compare with hashlib and the wheel's programs."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def shell():
    def run(command):
        return subprocess.check_output(["bash", "-ec", command], text=True, timeout=120).strip()

    return run
