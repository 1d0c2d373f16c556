import json
import subprocess
import sysconfig
import tempfile
from pathlib import Path

import pytest
from sklearn.datasets import load_sample_image

COMMAND = str(Path(sysconfig.get_path("scripts"), "patchdict"))


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """Runs each test in an empty folder, and fails it if it leaves a temporary file."""
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    (tmp_path / "desk").mkdir()
    monkeypatch.chdir(tmp_path / "desk")
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    yield
    assert not list(temporary.glob("patchdict-*"))


@pytest.fixture(scope="session")
def colour():
    return load_sample_image("china.jpg")[150:278, 150:310]


@pytest.fixture(scope="session")
def grey(colour):
    return colour[..., 1]


@pytest.fixture(scope="session")
def command():
    """Runs the command that the wheel has put on the path."""

    def run(line):
        printed = subprocess.run([COMMAND, *line.split(), "--json"], check=True, capture_output=True, text=True).stdout
        return printed if "--help" in line else json.loads(printed)

    return run
