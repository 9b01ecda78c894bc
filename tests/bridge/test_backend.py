"""The Pi's end: finding the board, losing it, and taking it up again."""

import os
import pty
import select
import signal
from types import SimpleNamespace

import pytest
import serial

from ludopi.core.events import Fault, Recovered
from ludopi.core.hal import Edge
from ludopi.errors import Unavailable
from ludopi.games.cafard.events import Stepped
from ludopi.units import MS, SECOND
from ludopi_bridge.pico import protocol
from ludopi_bridge.ports import Port
from tests.helpers import running
from tests.rigs.bridge import BridgedTable

FISH, U1 = "kitchen.light.fish", "kitchen.servo.u1"
BACK = Recovered("bridge")


def usb(device, vid=0x2E8A, pid=0x0005, serial_number="E660AAAA"):
    return SimpleNamespace(device=str(device), vid=vid, pid=pid, serial_number=serial_number)


@pytest.fixture
def stranger():
    """Another serial device, and whether anything was sent to it."""
    master, slave = pty.openpty()
    yield SimpleNamespace(
        device=os.ttyname(slave), was_written_to=lambda: select.select([master], [], [], 0)[0]
    )
    os.close(master)
    os.close(slave)


@pytest.fixture
def on_usb(mocker):
    return mocker.patch("serial.tools.list_ports.comports")


def test_a_board_that_is_missing_at_the_start_is_waited_for(new_rig):
    rig = new_rig(plugged=False)
    rig.hal.write(FISH, 1)
    assert rig.run_for(2 * SECOND) == [Fault("bridge", "unplugged")]
    rig.pico.set_switch("kitchen.c3", True)
    rig.pico.plug()
    assert rig.run_for(SECOND) == [BACK, Edge("kitchen.c3", True)]
    assert rig.levels() == {FISH: 1}


def test_an_unplugged_board_is_found_again_by_its_id_and_nothing_else_is_touched(
    new_rig, on_usb, stranger
):
    others = [usb(stranger.device, vid=0x2341), usb(stranger.device, pid=0x000A)]

    def watch(pico):
        on_usb.side_effect = lambda: others + [usb(pico.port.resolve())] * pico.is_plugged

    rig = new_rig(by_usb_id=True, before_plugging=watch)
    first_name = rig.pico.port.resolve()
    held = os.open(first_name, os.O_RDONLY | os.O_NOCTTY)  # So that it gets another name.
    others.append(usb(stranger.device, serial_number="E660BBBB"))  # A maker's other Pico.
    rig.pico.unplug()
    assert rig.run_for(SECOND) == [Fault("bridge", "unplugged")]
    rig.pico.plug()
    assert (rig.run_for(SECOND), rig.pico.port.resolve() != first_name) == ([BACK], True)
    assert not stranger.was_written_to()
    os.close(held)


def test_of_two_picos_only_the_one_that_is_named_is_spoken_to(ludopi, on_usb, stranger):
    on_usb.return_value = [usb(stranger.device), usb("/dev/gone", serial_number="E660BBBB")]
    result = ludopi("run", "--kit", "kitchen")
    assert result.status == 1
    assert "there are 2 Picos" in result.err
    assert 'serial = "e660bbbb" under [pico]' in result.err
    assert ludopi("bridge", "status", "--serial", "E660BBBB").status == 1
    assert not stranger.was_written_to()


def test_a_silent_board_is_one_fault_and_comes_back(rig):
    rig.hal.write(FISH, 1)
    assert [s for ms in range(10, 3000, 10) for s in rig.hal.poll(ms * MS)] == [
        Fault("bridge", "silent")
    ]
    rig.advance(3 * SECOND)
    assert (rig.run_for(SECOND), rig.levels()) == ([BACK], {FISH: 1})


def test_a_board_that_has_started_over_is_set_up_again(rig):
    rig.hal.write(FISH, 1)
    rig.run_for(100 * MS)
    rig.pico.tick(450)  # The Pi was held up, and the board gave up on it.
    assert rig.run_for(SECOND) == [Fault("bridge", "reset"), BACK]
    assert rig.levels() == {FISH: 1}


@pytest.mark.parametrize(("version", "why"), [(1, "old_firmware"), (9, "new_firmware")])
def test_other_firmware_is_named_once_and_given_no_wiring(new_rig, version, why):
    def age(pico):
        file = pico.flash_memory / "ludopi_pico/protocol.py"
        file.write_text(
            file.read_text().replace(f"VERSION = {protocol.VERSION}", f"VERSION = {version}")
        )

    rig = new_rig(before_plugging=age)
    assert (rig.run_for(2 * SECOND), rig.pico.waves) == ([Fault("bridge", why)], {})


def test_a_lost_report_of_a_change_is_soon_made_up_for(rig, mocker):
    rig.pico.set_switch("kitchen.a1", True)
    assert rig.run_for(4 * MS, step=MS) == [Edge("kitchen.a1", True)]
    read = Port.read
    lose = mocker.patch.object(Port, "read", autospec=True, side_effect=lambda port: read(port)[:0])
    rig.pico.set_switch("kitchen.a1", False)
    assert rig.run_for(4 * MS, step=MS) == []
    mocker.stop(lose)
    assert rig.run_for(10 * MS, step=MS) == [Edge("kitchen.a1", False)]


def test_a_press_that_arrives_in_one_piece_keeps_its_length(rig):
    for closed in (True, False):
        rig.pico.set_switch("kitchen.button.roll", closed)
        rig.run_for(40 * MS, polling=False)
    assert rig.run_for(40 * MS) == [Edge("kitchen.button.roll", True)]
    assert rig.run_for(10 * MS) == [Edge("kitchen.button.roll", False)]


def test_the_matrixs_own_cable_is_a_fault_and_no_piece_seems_to_leave(new_rig):
    rig = new_rig("bank-pico")
    rig.pico.set_switch("bank.safe", True)
    rig.run_for(100 * MS)
    for switch, closed in (("loop", False), ("bank.safe", False), ("bank.tilt", True)):
        rig.pico.set_switch(switch, closed)
    assert rig.run_for(SECOND) == [Edge("bank.tilt", True), Fault("bridge.matrix", "unplugged")]
    for switch in ("loop", "bank.safe"):
        rig.pico.set_switch(switch, True)
    assert rig.run_for(SECOND) == [Recovered("bridge.matrix")]


def test_the_bank_rings_on_a_pico(new_rig):
    table = BridgedTable(new_rig("bank-pico"))
    table.set(f"bank.{table.events[0].hot[0]}", True)
    table.run_for(40 * MS)
    assert table.rig.levels() == {"bank.buzzer": 880, "bank.light.alarm": 1}


def test_a_landing_that_an_unplugging_cuts_short_waits_for_a_fresh_look(rig):
    table = BridgedTable(rig)
    table.chance.dictate(["any"])
    for switch, closed in (
        ("c3", True),
        ("button.roll", True),
        ("button.roll", False),
        ("c3", False),
    ):
        table.set(f"kitchen.{switch}", closed)
        table.run_for(200 * MS)
    table.set("kitchen.d3", True)
    table.run_for(30 * MS)
    rig.pico.unplug()
    table.run_for(SECOND)
    table.set("kitchen.d3", False)
    table.set("kitchen.c2", True)
    rig.pico.plug()
    table.run_for(SECOND)
    assert [event.name() for event in table.events[-3:]] == ["fault", "recovered", "stepped"]
    assert table.events[-1] == Stepped("c2", left=1)


def test_a_port_that_may_not_be_opened_comes_with_its_fix(new_rig, mocker):
    mocker.patch("serial.Serial", side_effect=serial.SerialException(13, "Permission denied"))
    with pytest.raises(Unavailable, match=r"no permission to open .*usermod -aG dialout"):
        new_rig()


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_laptop_runs_the_kitchen_and_the_board_goes_dark_with_the_daemon(pico, ludopi, stop):
    pico.plug()
    with running("run", "--kit", "kit.toml", "--set", "cafard.variant=hunt") as daemon:
        daemon.wait_for(out="kitchen.light.hole", value=1)
        pico.set_switch("kitchen.c3", True)
        pico.set_switch("kitchen.button.roll", True)
        daemon.wait_for(out="kitchen.buzzer", value=880)  # By the turn's beep, both are seen.
        pico.set_switch("kitchen.button.roll", False)
        pico.wait_until(lambda: pico.level("kitchen.motor"))

        for second in (("run", "--state", "other"), ("bridge", "flash")):
            told = ludopi(*second, "--kit", "kit.toml").err
            assert f"is in use by process {daemon.process.pid} " in told
        daemon.stop(stop)
    pico.wait_until(lambda: not any(pico.pixels) and not any(w.duty for w in pico.waves.values()))
