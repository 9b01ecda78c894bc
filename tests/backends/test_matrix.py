"""The scanner and lgpio's group calls, against the electrical model."""

import sys
from contextlib import ExitStack
from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludopi.backends.matrix import GroupLines, MatrixScanner
from ludopi.core.events import Fault, Recovered
from ludopi.core.hal import Edge
from ludopi.kit.load import load_kit
from ludopi.units import MS
from tests.rigs.circuit import Circuit

WIRING = load_kit("bank").pi


class GroupCalls:
    """The part of lgpio that the scanner uses. The kernel tests run the real one."""

    SET_OPEN_DRAIN, SET_PULL_UP = 8, 32

    def __init__(self, circuit):
        self._circuit, self._groups = circuit, {}

    def gpiochip_open(self, chip):
        return 0

    def gpiochip_close(self, handle):
        pass

    def group_claim_input(self, handle, pins, flags):
        self._groups[pins[0]] = pins, flags
        for pin in pins:
            self._circuit.release(pin, flags & self.SET_PULL_UP)

    def group_claim_output(self, handle, pins, levels, flags):
        self._groups[pins[0]] = pins, flags
        self.group_write(handle, pins[0], sum(level << n for n, level in enumerate(levels)), -1)

    def group_write(self, handle, leader, bits, mask):
        pins, flags = self._groups[leader]
        for n, pin in enumerate(pins):
            if mask >> n & 1 and bits >> n & 1 and flags & self.SET_OPEN_DRAIN:
                self._circuit.release(pin, flags & self.SET_PULL_UP)
            elif mask >> n & 1:
                self._circuit.drive(pin, bits >> n & 1)

    def group_read(self, handle, leader):
        pins, _ = self._groups[leader]
        return [len(pins), sum(self._circuit.is_high(pin) << n for n, pin in enumerate(pins))]


def scanner_on(circuit, pause=None, **changes):
    matrix = replace(WIRING.matrix, **changes)
    with mock.patch.dict(sys.modules, lgpio=GroupCalls(circuit)):
        lines = GroupLines(matrix, 0, ExitStack())
    circuit.pass_time(100)
    return MatrixScanner(matrix, lines, pause or circuit.pass_time)


def close(circuit, *squares):
    for square in squares:
        circuit.set_switch(f"bank.{square}", True)


def seen(scanner):
    return {edge.switch.removeprefix("bank.") for edge in scanner.poll(0)}


@settings(max_examples=40)
@given(st.lists(st.sets(st.sampled_from(WIRING.matrix.switches), max_size=12), max_size=6))
def test_one_scan_finds_any_change(toggles):
    circuit = Circuit(WIRING)
    scanner, closed = scanner_on(circuit), set()
    for switches in toggles:
        closed ^= switches
        for switch in switches:
            circuit.set_switch(switch, switch in closed)
        assert set(scanner.poll(0)) == {Edge(switch, switch in closed) for switch in switches}
        assert scanner.poll(0) == []


def test_a_row_read_too_soon_shows_the_row_before():
    circuit = Circuit(WIRING)
    close(circuit, "b6")
    assert seen(scanner_on(circuit)) == {"b6"}
    assert seen(scanner_on(circuit, settle=8)) >= {"b6", "b5"}


def test_without_diodes_three_closed_cells_show_a_fourth():
    circuit = Circuit(WIRING, diodes=False)
    close(circuit, "a1", "a3", "c1")
    assert seen(scanner_on(circuit, settle=100)) == {"a1", "a3", "c1", "c3"}


def test_an_idle_bank_costs_two_reads_a_scan_and_no_pause():
    circuit = Circuit(WIRING)
    pause = mock.Mock(wraps=circuit.pass_time)
    scanner = scanner_on(circuit, pause)
    close(circuit, "safe")
    scanner.poll(0)
    scanner.poll(0)
    circuit.reads = pause.call_count = 0
    for _ in range(10):
        circuit.pass_time(100)
        assert scanner.poll(0) == []
    assert (circuit.reads, pause.call_count) == (10 * 2 * len(WIRING.matrix.columns), 0)


def polled(scanner, start, end):
    return [signal for now in range(start * MS, end * MS, 20 * MS) for signal in scanner.poll(now)]


def test_a_cable_that_is_off_is_one_fault_and_no_piece_seems_to_leave():
    circuit = Circuit(WIRING)
    scanner = scanner_on(circuit)
    close(circuit, "safe", "a1")
    scanner.poll(0)
    circuit.plugged = False
    assert polled(scanner, 0, 400) == [Fault("matrix", "unplugged")]
    circuit.set_switch("bank.a1", False)
    circuit.plugged = True
    assert polled(scanner, 400, 800) == [Recovered("matrix"), Edge("bank.a1", False)]


def test_a_cable_that_is_off_from_the_start_is_a_fault_too():
    circuit = Circuit(WIRING)
    circuit.plugged = False
    assert polled(scanner_on(circuit), 0, 400) == [Fault("matrix", "unplugged")]


@pytest.mark.parametrize("pauses_before", range(8))
def test_a_cable_pulled_in_the_middle_of_a_scan_opens_no_switch(pauses_before):
    circuit = Circuit(WIRING)
    left = [1000]

    def pause(duration):
        left[0] -= 1
        circuit.plugged = left[0] >= 0
        circuit.pass_time(duration)

    scanner = scanner_on(circuit, pause)
    close(circuit, "a1", "g7")
    scanner.poll(0)
    close(circuit, "b5")
    left[0] = pauses_before
    assert polled(scanner, 0, 400) == [Fault("matrix", "unplugged")]
