"""`ludopi service off` and `ludopi doctor`, on a real kernel. Only in tools/gpio-vm."""

import multiprocessing
import signal
from pathlib import Path

import pytest

from ludopi.backends.gpio import open_gpio
from ludopi.backends.libraries import require_pi
from ludopi.backends.pca9685 import ALL_OFF_HIGH, FULL
from ludopi.kit.load import load_kit
from ludopi_wiring.cafard import KITCHEN_PI
from tests.helpers import PATIENCE
from tests.rigs.kernel import KernelPins, StubBus, lines_watched

PINS = KernelPins()
BUZZER, MOTOR, OUTPUT_ENABLE = 18, 12, 4
ADDRESSES = (0x40, 0x41)


def drive_until_killed(driving):
    hal = open_gpio(load_kit("kit.toml"))
    hal.write("kitchen.motor", 1)
    hal.write("kitchen.servo.u1", 90)
    driving.set()
    signal.pause()


@pytest.fixture
def bus():
    bus = StubBus(load_kit("kitchen-pi").pi)
    kit = KITCHEN_PI.read_text().replace("[pi]\n", f"[pi]\ni2c_bus = {bus.number}\n")
    Path("kit.toml").write_text(kit)
    return bus


def leave_driven(bus):
    """A Pi's pin keeps its level when its holder dies. gpio-sim's goes back to its pull."""
    for pin, high in ((BUZZER, True), (MOTOR, True), (OUTPUT_ENABLE, False)):
        PINS.pull(pin, high=high)
    for address in ADDRESSES:
        bus.set_register(address, ALL_OFF_HIGH, 0)


def still_on(bus):
    pins = [
        pin for pin in (BUZZER, MOTOR, OUTPUT_ENABLE) if PINS.is_high(pin) != (pin == OUTPUT_ENABLE)
    ]
    return pins + [each for each in ADDRESSES if bus.register(each, ALL_OFF_HIGH) != FULL >> 8]


def test_what_sigkill_leaves_driven_is_turned_off(bus, ludopi):
    require_pi()  # The child is spared the import of gpiozero, which is slow here.
    forking = multiprocessing.get_context("fork")
    driving = forking.Event()
    daemon = forking.Process(target=drive_until_killed, args=[driving], daemon=True)
    daemon.start()
    assert driving.wait(PATIENCE)
    assert PINS.is_high(MOTOR)
    leave_driven(bus)
    daemon.kill()
    daemon.join()
    assert bus.duty("kitchen.servo.u1") > 0
    assert still_on(bus) == [BUZZER, MOTOR, OUTPUT_ENABLE, *ADDRESSES]

    with lines_watched() as touched:
        assert ludopi("service", "off", "--kit=kit.toml") == (0, "", "")

    assert still_on(bus) == []
    assert {*touched} == {BUZZER, MOTOR, OUTPUT_ENABLE}


def test_a_chip_that_is_gone_keeps_nothing_else_on(bus, ludopi):
    Path("kit.toml").write_text(Path("kit.toml").read_text().replace('"0x40"', '"0x42"'))
    leave_driven(bus)
    result = ludopi("service", "off", "--kit=kit.toml")
    assert (result.status, still_on(bus)) == (1, [0x40])
    assert result.err.startswith("the PCA9685 at 0x42 may still be on")


@pytest.mark.parametrize("pin_factory", ["lgpio", "RPi.GPIO"])
def test_the_doctor_touches_no_pin(bus, ludopi, pin_factory):
    Path("kit.toml").write_text(Path("kit.toml").read_text().replace("lgpio", pin_factory))
    leave_driven(bus)
    with lines_watched() as touched:
        result = ludopi("doctor", "--kit=kit.toml")
    assert (result.status, touched, len(still_on(bus))) == (0, [], 5)
    for seen in ("gpiochip0 is pinctrl-bcm2711", "lgpio 0.", "17 are free", "answers at 0x41"):
        assert seen in result.out
