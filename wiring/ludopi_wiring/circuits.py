"""A kit's circuits, with the pin of each of their wires. Every drawing takes its pins from here."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from ludopi.games.alarme.spec import AlarmeSpec
from ludopi.games.cafard.spec import CafardSpec
from ludopi.kit.kit import Kit
from ludopi.kit.pins import (
    FIVE_VOLTS,
    GROUND,
    I2C_PINS,
    PI,
    PICO,
    THREE_VOLTS,
    Header,
    Pin,
    gpio,
    named,
)
from ludopi.kit.wiring import HEADER_I2C_BUS
from ludopi.parts import kinds

SDA, SCL, ENABLE, DATA = "I²C SDA", "I²C SCL", "PCA9685 OE", "WS2812 data"


class CircuitKind(Enum):
    MATRIX = "matrix"
    SWITCHES = "switches"
    LEDS = "LEDs"
    BUZZER = "buzzer"
    MOTOR = "motor"
    SERVOS = "servos"
    CHAIN = "WS2812s"
    EXPANDERS = "PCA9685"


@dataclass(frozen=True)
class Circuit:
    kind: CircuitKind
    header: Header
    signals: Mapping[str, Pin]  # By what is at the other end.
    power: Mapping[str, Pin]  # By the pin's name.


def row(number: int) -> str:
    return f"row {number + 1}"


def column(number: int) -> str:
    return f"column {number + 1}"


def circuits(kit: Kit, header: Header) -> list[Circuit]:
    """Each gets the nearest power pins of those that are least used, as a pin takes one lead."""
    taken: Counter[Pin] = Counter()
    found = []
    for kind, numbers in _signals(kit, header):
        if not numbers and kind is not CircuitKind.EXPANDERS:
            continue
        signals = {name: gpio(header, number) for name, number in numbers.items()}
        near = max((pin.number for pin in signals.values()), default=0)
        circuit = Circuit(kind, header, signals, {})
        power = {
            name: min(named(header, name), key=lambda pin: (taken[pin], abs(pin.number - near)))
            for name in _power_pins(kit, circuit)
        }
        taken.update(power.values())
        found.append(replace(circuit, power=power))
    return found


def _signals(kit: Kit, header: Header) -> Iterator[tuple[CircuitKind, Mapping[str, int]]]:
    wiring = kit.wirings[header]

    def outputs(kind: OutputKind) -> dict[str, int]:
        return {name: wiring.outputs[name] for name in kind.among(wiring.outputs)}

    if matrix := wiring.matrix:
        rows = {row(number): pin for number, pin in enumerate(matrix.rows)}
        yield (
            CircuitKind.MATRIX,
            rows | {column(number): pin for number, pin in enumerate(matrix.columns)},
        )
    yield CircuitKind.SWITCHES, wiring.switches
    yield CircuitKind.LEDS, outputs(kinds.LIGHT)
    for kind in (kinds.BUZZER, kinds.MOTOR):
        for name, pin in outputs(kind).items():
            yield CircuitKind(kind.value), {name: pin}
    yield CircuitKind.SERVOS, outputs(kinds.SERVO)
    if header is PICO and kit.pico.chain and kit.pico.chain.colours:
        yield CircuitKind.CHAIN, {DATA: kit.pico.chain.pin}
    if header is PI and kit.pi.expanders:
        on_header = kit.pi.i2c_bus == HEADER_I2C_BUS  # Another bus's pins are up to config.txt.
        pins = dict(zip((SDA, SCL), I2C_PINS, strict=True)) if on_header else {}
        if kit.pi.output_enable is not None:
            pins[ENABLE] = kit.pi.output_enable
        yield CircuitKind.EXPANDERS, pins


def _power_pins(kit: Kit, circuit: Circuit) -> list[str]:
    match circuit.kind:
        case CircuitKind.MATRIX:
            return []
        case CircuitKind.BUZZER | CircuitKind.MOTOR if kit.loads[
            next(iter(circuit.signals))
        ].transistor:
            return [THREE_VOLTS, GROUND]
        case CircuitKind.EXPANDERS:
            return [THREE_VOLTS, GROUND]
        case CircuitKind.CHAIN if not kit.has_own_supply:
            return [FIVE_VOLTS[circuit.header], GROUND]
    return [GROUND]


TRANSISTOR = "BC337"
DIODE = "1N4148"
LEVEL_SHIFTER = "74AHCT125"
PULL_DOWN, DATA_RESISTOR = 10_000, 330  # Ohms: from a base to ground, and before a WS2812.
RESERVOIR, DECOUPLING = "1000 µF", "100 nF"


class Contact(Enum):
    REED = auto()
    BUTTON = auto()
    TILT = auto()
    SWITCH = auto()  # Of a game from another package, whose name does not say.

    @classmethod
    def of(cls, kit: Kit, switch: str) -> "Contact":
        if any(switch == spec.tilt_switch for spec in kit.specs.values()):
            return cls.TILT
        if "button" in switch:
            return cls.BUTTON
        ours = (spec for spec in kit.specs.values() if isinstance(spec, AlarmeSpec | CafardSpec))
        return cls.REED if any(switch in spec.switches for spec in ours) else cls.SWITCH


def ohms(value: int) -> str:
    return f"{value / 1000:g} kΩ" if value >= 1000 else f"{value} Ω"


def amps(milliamps: int) -> str:
    return f"{milliamps / 1000:g} A"
