"""The PCA9685 driver, against a model of the chip's registers."""

import errno
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from ludopi.core.events import Fault, Recovered
from ludopi.errors import Unavailable
from ludopi.kit.load import load_kit
from ludopi.units import MS, SECOND
from ludopi_wiring.cafard import KITCHEN_PI
from tests.rigs import pca9685
from tests.rigs.backends import MockedRpiGpioRig, OnPins, stock_kit

U1, U9, FISH = "kitchen.servo.u1", "kitchen.servo.u9", "kitchen.light.fish"
ONE_STEP = 5  # µs


@pytest.fixture
def open_rig(mocker):
    def make(old="", new="", **options):
        text = KITCHEN_PI.read_text().replace('"lgpio"', '"RPi.GPIO"')
        Path("kit.toml").write_text(text.replace(old, new, 1))
        rig = MockedRpiGpioRig(load_kit("kit.toml"), mocker, **options)
        stack.enter_context(closing(rig.hal))
        return rig

    with ExitStack() as stack:
        yield make


def test_servos_get_50_hz_and_lights_a_rate_that_does_not_flicker(open_rig):
    servos, lights = open_rig().bus.chips.values()
    assert servos.registers[pca9685.PRE_SCALE] == 121
    assert lights.period < 2500


@pytest.mark.parametrize(
    ("old", "new", "pulses"),
    [
        ("", "", {0: 2400, 45: 1925, 90: 1450, 180: 500}),
        ('"anticlockwise"', '"clockwise"', {0: 500, 90: 1450, 180: 2400}),
        ("trim = 0", "trim = -4", {0: 2400, 90: 1492, 180: 542}),
        ('["500us", "2400us"]', '["1ms", "2ms"]', {0: 2000, 90: 1500, 180: 1000}),
        ("travel = 180", "travel = 270", {0: 2083, 90: 1450, 180: 817}),
        ('0, turns = "both"', '0, turns = "right"', {90: 1925, 180: 975}),
        ('"25MHz"', '"26.9MHz"', {0: 2400, 180: 500}),
    ],
)
def test_an_angle_becomes_the_pulse_that_the_kit_calibrates(open_rig, old, new, pulses):
    rig = open_rig(old, new)
    for angle, pulse in pulses.items():
        rig.hal.write(U1, angle)
        assert rig.bus.pulse(U1) == pytest.approx(pulse, abs=ONE_STEP)
    assert rig.bus.chips[0x40].period == pytest.approx(20_000, rel=0.01)


@pytest.mark.parametrize("brightness", [0, 1e-5, 0.15, 0.5, 0.9999, 1])
def test_a_light_gets_its_duty(open_rig, brightness):
    rig = open_rig()
    rig.hal.write(FISH, 1 - brightness)
    rig.hal.write(FISH, brightness)
    assert rig.bus.duty(FISH) == pytest.approx(brightness, abs=1 / 8192)


def test_a_chip_that_a_killed_daemon_left_running_is_silenced_and_set_up(open_rig):
    def leave_running(rig):
        chip = rig.bus.chips[0x40]
        chip.transfer(pca9685.MODE1, [pca9685.AI])
        chip.pass_time(500)
        chip.transfer(pca9685.LED0, [0, 0, 0, 8])
        assert rig.bus.duty(U1) == 0.5

    rig = open_rig(before_opening=leave_running)
    assert rig.bus.duty(U1) == 0
    rig.hal.write(U1, 90)
    assert rig.bus.pulse(U1) == pytest.approx(1450, abs=ONE_STEP)


def test_closing_silences_the_chips_even_with_no_oe_pin(open_rig):
    rig = open_rig("output_enable = 4")
    rig.hal.write(U1, 90)
    rig.hal.write(FISH, 1)
    rig.hal.close()
    assert rig.bus.duty(U1) == rig.bus.duty(FISH) == 0


def test_a_chip_that_cannot_be_reached_is_one_fault_and_is_silenced_by_oe(open_rig):
    rig = open_rig()
    rig.hal.write(U1, 90)
    rig.bus.plugged = False
    rig.hal.write(U1, None)
    rig.hal.write(FISH, 1)
    assert (rig.bus.duty(U1) > 0, rig.is_on(U1)) == (True, False)
    signals = [signal for now in range(5) for signal in rig.hal.poll(now * SECOND)]
    assert signals == [Fault("pca9685", "unplugged")]
    rig.bus.plugged = True
    assert rig.hal.poll(5 * SECOND) == [Recovered("pca9685")]
    assert (rig.is_on(U1), rig.is_on(FISH)) == (False, True)


def test_a_chip_that_is_reset_is_noticed_and_set_up_again(open_rig):
    rig = open_rig()
    rig.hal.write(FISH, 0.5)
    rig.bus.chips[0x41].reset()
    signals = [signal for now in range(4) for signal in rig.hal.poll(now * SECOND)]
    assert signals == [Fault("pca9685", "unplugged"), Recovered("pca9685")]
    assert rig.bus.duty(FISH) == 0.5


@pytest.mark.parametrize("mishap", ["reset", "i2c cable", "matrix cable"])
def test_a_swing_that_a_fault_cuts_short_is_finished_afterwards(open_rig, mishap):
    rig = open_rig()
    rig.set(f"kitchen.{rig.kit.spec('cafard').kitchen.places['hole']}", True)
    table = OnPins(rig)
    table.chance.dictate(["any"])
    table.press("kitchen.button.roll")
    table.press("kitchen.button.u9")
    assert rig.is_on(U9)
    if mishap == "reset":
        rig.bus.chips[0x40].reset()
    rig.bus.plugged = mishap != "i2c cable"
    rig.set("loop", mishap != "matrix cable")
    table.run_for(200 * MS)
    assert rig.is_off(U9)
    assert table.events()[-1] == "fault"

    rig.bus.plugged = True
    rig.set("loop", True)
    pulses = []
    for _ in range(20):
        table.run_for(100 * MS)
        pulses.append(round(rig.bus.pulse(U9), -2) * rig.is_on(U9))
    assert (table.events(), set(pulses), pulses[-1]) == (["recovered"], {0, 500}, 0)


def test_a_bug_put_in_the_way_while_the_cable_was_off_is_seen_before_the_servo_stirs(open_rig):
    rig = open_rig()
    rig.set("kitchen.c3", True)
    table = OnPins(rig)
    table.chance.dictate(["any"])
    table.press("kitchen.button.roll")
    table.press("kitchen.button.u9")
    rig.set("loop", False)
    table.run_for(200 * MS)
    for switch, closed in (("kitchen.c3", False), ("kitchen.f5", True), ("loop", True)):
        rig.set(switch, closed)
    table.news.clear()
    table.run_for(SECOND)
    assert not [news for _, news in table.news if isinstance(news, tuple) and news[0] == U9]
    assert table.events() == ["recovered", "refused", "lift"]


@pytest.mark.parametrize(
    ("error", "told"),
    [
        (FileNotFoundError, "there is no /dev/i2c-1. Turn I²C on with"),
        (PermissionError, "usermod -aG i2c"),
    ],
)
def test_a_bus_that_cannot_be_opened_comes_with_its_fix(open_rig, error, told):
    with pytest.raises(Unavailable, match=told):
        open_rig(before_opening=lambda rig: rig.bus.opener.configure_mock(side_effect=error))


def test_a_chip_that_is_missing_or_busy_is_named(open_rig, mocker):
    with pytest.raises(Unavailable, match=r"no PCA9685 answers at 0x41.*i2cdetect -y 1"):
        open_rig(before_opening=lambda rig: rig.bus.chips.pop(0x41))
    mocker.patch.object(pca9685.Chip, "transfer", side_effect=OSError(errno.EBUSY, "busy"))
    with pytest.raises(Unavailable, match="0x40 is busy: a kernel driver"):
        open_rig()


def test_a_servo_on_a_pin_gets_its_pulse_unrounded(mocker):
    rig = MockedRpiGpioRig(stock_kit("kitchen-pi", "rpi.gpio"), mocker)
    with closing(rig.hal):
        rig.hal.write(U9, 90)
        pwm = rig.state.pwms[10]
        assert (pwm.frequency, pwm.duty) == (50, pytest.approx(7.25))


@pytest.mark.parametrize(
    ("transfers", "rule"),
    [
        ([(0x00, [0x20]), (0x06, [0, 0, 0, 1])], "oscillator"),
        ([(0x00, [0x30]), (0x06, [7, 0, 7, 0])], "equal counts"),
        ([(0x46, [0])], "reserved"),
    ],
)
def test_the_model_itself_catches_a_broken_rule(transfers, rule):
    chip = pca9685.Chip()
    for transfer in transfers[:-1]:
        chip.transfer(*transfer)
    with pytest.raises(AssertionError, match=rule):
        chip.transfer(*transfers[-1])
