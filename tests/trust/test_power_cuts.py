"""Small samples of the bench's power cuts, and disks that are slow, full or read-only."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from bench import trust_cuts
from bench.trust_home import Home, setup_of
from ludopi.store.directory import DirectoryStore
from tests.helpers import LUDOPI, PATIENCE, ROOT, changes, lacking

STATE = Path("state")
U1 = "kitchen.servo.u1"
TURN_ON_A_SLOW_DISK = """
    close kitchen.c3
    wait 2s
    dice any
    press kitchen.button.roll
    disk slow
    press kitchen.button.u1
    expect turned
    wait 1s"""


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    ("cut", "amount"),
    [(trust_cuts.kills, 5), (trust_cuts.lost_writes, 3), (trust_cuts.damaged_bytes, 37)],
)
def test_after_any_cut_the_last_move_is_resumed_or_the_one_before(cut, amount):
    score = cut("alarme", STATE, amount)
    assert score.last + score.before == score.cuts >= 5


def test_the_model_of_lost_writes_finds_a_save_that_is_not_synced(mocker):
    mocker.patch("ludopi.store.durable.sync")
    score = trust_cuts.lost_writes("alarme", STATE, 1)
    assert score.last + score.before < score.cuts


class TestAServoWaitsForItsSave:
    @pytest.fixture
    def kitchen(self, ludopi_table):
        kitchen = ludopi_table("cafard")
        kitchen.play(TURN_ON_A_SLOW_DISK)
        return kitchen

    def test_and_nothing_else_does(self, kitchen):
        turned_at = kitchen.events[-1]["t"]
        assert turned_at in dict(changes(kitchen.trace, "kitchen.buzzer"))
        assert {angle for _, angle in changes(kitchen.trace, U1)} == {90, None}  # Only checks.
        kitchen.play(f"expect {U1} off\ndisk sync\nexpect {U1} on")

    def test_so_a_cut_that_loses_the_turn_finds_it_unmoved(self, kitchen):
        before = kitchen.events[-1]["vertical"]
        kitchen.play("reboot\ndisk fast\nwait 2s")
        assert set(kitchen.events[-1]["vertical"]) ^ set(before) == {"u1"}
        assert {angle for _, angle in changes(kitchen.trace, U1)} == {90, None}  # Only checks.


def test_a_slow_disk_holds_up_no_siren_and_gets_a_bounded_backlog(mocker):
    disk_is_back = threading.Event()
    mocker.patch("ludopi.store.recording.BACKLOG", 50)
    with closing(Home(setup_of("alarme"), DirectoryStore(STATE, pytest.fail))) as home:
        mocker.patch("os.fsync", side_effect=lambda _: disk_is_back.wait(PATIENCE))
        home.play("hot c1", *["shake"] * 20, "close bank.c1", "wait 4ms", "expect bank.buzzer on")
        assert not (STATE / "alarme.json").exists()
        disk_is_back.set()
    assert len((STATE / "alarme.recording").read_bytes().splitlines()) <= 100


FILL = "cat /dev/zero > state/filler 2>/dev/null"
LOCK = "mount -o remount,ro,bind state"


@pytest.mark.skipif(sys.platform != "linux", reason="it mounts a disk of its own")
@pytest.mark.parametrize(("spoil", "told"), [(FILL, "No space left"), (LOCK, "Read-only")])
def test_a_really_full_or_read_only_disk_gives_one_warning_in_all(spoil, told):
    if not shutil.which("unshare"):
        lacking("this needs unshare, of util-linux")
    STATE.mkdir()
    mount = "mount -t tmpfs -o size=64k none state"
    if subprocess.run(["unshare", "-rm", "sh", "-c", mount], capture_output=True).returncode:
        pytest.skip("this system lets no user mount a disk")
    run = '"$0" run --backend sim --kit table --state state --no-page --json'
    script = f'{mount}; cp "$1" state/alarme.json; {spoil}; exec {run}'
    command = ["unshare", "-rm", "sh", "-c", script, LUDOPI, ROOT / "tests/formats/alarme-1.json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"LC_ALL": "C"}, **pipes) as daemon:
        for event in ("resumed", "dealt"):
            assert any(event in line for line in daemon.stdout)
        daemon.terminate()
        _, warnings = daemon.communicate(timeout=PATIENCE)
    assert daemon.returncode == 0
    assert (warnings.count("can't save"), told in warnings) == (1, True)
