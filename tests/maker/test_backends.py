"""The self-test's scan and the calibration's pulses, through the real backends."""

from pathlib import Path

import pytest

from ludopi.kit.load import load_kit
from ludopi.maker.calibration import Calibration
from ludopi.maker.places import every_wire_against_every_other
from ludopi.maker.selftest import SelfTest
from ludopi.units import MS
from ludopi_bridge.hal import BridgeHal
from tests.rigs.backends import MockedRpiGpioRig, stock_kit
from tests.rigs.bridge import kit_on, new_pico


def test_on_a_pi_a_diode_shows_one_way_only(mocker):
    kit, meanings = every_wire_against_every_other(stock_kit("bank", "rpi.gpio"))
    rig = MockedRpiGpioRig(kit, mocker)
    assert all(len({*meanings[edge.switch]}) == 1 for edge in rig.hal.poll(0))  # Each sees itself.
    rig.set("bank.a7", True)
    assert rig.hal.poll(MS) == [("bank.a7", True)]
    rig.set("GPIO17>GPIO23", True)
    assert rig.hal.poll(2 * MS) == [("GPIO17>GPIO23", True)]
    rig.hal.close()


def test_a_jog_reaches_both_ends_of_a_servos_pulses_and_no_further(mocker):
    kit = stock_kit("kitchen-pi", "rpi.gpio")
    control = Calibration(kit, [kit.spec("cafard")]).control
    rig = MockedRpiGpioRig(control.kit, mocker)
    duties = {
        "kitchen.servo.u1": lambda: rig.bus.duty("kitchen.servo.u1"),
        "kitchen.servo.u9": lambda: rig.state.pwms[10].duty / 100,
    }
    for servo, duty in duties.items():
        pulses = []
        for mark in (-50, 500):
            for _ in control.turn(servo, mark, prompt=None):
                for output in control.outputs():
                    rig.hal.write(*output)
                    pulses += [duty() * 20_000] if output.name == servo else []
                control.on_input(control.deadline, [])
        assert (min(filter(None, pulses)), max(pulses)) == pytest.approx((500, 2400), abs=15)
    rig.hal.close()


class OnPico:
    """The first half second of a self-test, on the firmware in lockstep."""

    def __init__(self, edit_kit):
        self.pico = new_pico("bank-pico", lockstep=True)
        kit_on(self.pico, "bank-pico")
        Path("kit.toml").write_text(edit_kit(Path("kit.toml").read_text()))
        kit = load_kit("kit.toml")
        self.test = SelfTest(kit, [kit.spec("alarme")])

    def run(self, switch):
        control, dialogue = self.test.control, self.test.run()
        self.pico.plug()
        try:
            hal = BridgeHal(control.kit, pause=lambda _: self.pico.tick(1), aside=lambda job: job())
            hal.connect()
            self.pico.set_switch(switch, True)
            for now in range(0, 500 * MS, 20 * MS):
                self.pico.tick(20)
                control.on_input(now, hal.poll(now))
                prompt = next(dialogue)
            hal.close()
        finally:
            self.pico.unplug()
        return prompt.note


def test_a_pico_scans_more_pairs_of_wires_than_a_byte_can_number():
    def three_more_rows(text):
        text = text.replace("rows = [0,", "rows = [22, 26, 27, 0,")
        return text.replace("cells = [", f"cells = [{[''] * 8}, {[''] * 8}, {[''] * 8},")

    assert OnPico(edit_kit=three_more_rows).run("bank.c1") == "Closed: bank.c1."
