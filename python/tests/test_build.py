import runpy
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("tag", "want"),
    [
        ("v1.1.0", "1.1.0"),
        ("v1.1.0-rc1", "1.1.0rc1"),
        ("v2.0.0-beta.3", "2.0.0b3"),
        ("v1.1.0-4-gabc1234-dirty", "0+v1.1.0.4.gabc1234.dirty"),
    ],
)
def test_a_tag_gives_its_version(monkeypatch, tag, want):
    monkeypatch.setenv("PATCHDICT_VERSION", tag)
    assert runpy.run_path(str(Path(__file__).parents[1] / "hatch_build.py"))["version"]() == want
