"""Plug-ins are found wherever importlib.metadata finds them."""

import shutil
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from ludopi import registry

DECLARED = """
[console_scripts]
other = math:tau
[ludopi.kits]
# gone = math:inf
  mine  =  math : pi.real [extra]
"""


@pytest.fixture(autouse=True)
def _forget():
    registry._installed.cache_clear()
    yield
    registry._installed.cache_clear()


def package(folder, text=DECLARED):
    Path(folder).mkdir(parents=True)
    Path(folder, "METADATA").write_text("Name: my-kits\nVersion: 1\n")
    Path(folder, "entry_points.txt").write_text(text, newline="\r\n")


def as_importlib_has_them():
    return {point.name: point.load() for point in entry_points(group="ludopi.kits")}


def as_found():
    return {name: registry.load("kit", name) for name in registry.names("kit")}


@pytest.mark.parametrize(
    ("entry", "folder"),
    [
        ("site", "my_kits-1.dist-info"),
        ("src", "My_Kits.egg-info"),
        ("my_kits-1-py3.egg", "EGG-INFO"),
        ("site.zip", "my_kits-1.dist-info"),
    ],
)
def test_a_plugin_is_found_however_it_is_installed(monkeypatch, entry, folder):
    package(Path(entry.removesuffix(".zip"), folder))
    if entry.endswith(".zip"):
        shutil.make_archive("site", "zip", "site")
    monkeypatch.syspath_prepend(Path(entry).absolute())
    assert "mine" in as_found()
    assert as_found() == as_importlib_has_them()


def test_of_two_installs_the_first_on_the_path_counts(monkeypatch):
    package("old/My.Kits-0.dist-info", "[ludopi.kits]\nmine = math:e\nstale = math:e")
    package("new/my_kits-1.dist-info")
    for entry in ("nowhere", "old", "new"):
        monkeypatch.syspath_prepend(Path(entry).absolute())
    assert "stale" not in as_found()
    assert as_found() == as_importlib_has_them()


def test_the_simulator_starts_without_what_it_does_not_need():
    code = "import sys, ludopi.cli.main as m; m.main(['sim', 'run', '-']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], input=b"game alarme").split()
    assert b"ludopi.core.daemon" in loaded
    assert not {b"importlib.metadata", b"shutil", b"platformdirs", b"numpy"} & set(loaded)
