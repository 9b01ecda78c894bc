"""A Pico's ticks, for a MicroPython on Linux. They wrap 1.5 s after the start."""

import utime

PERIOD = 1 << 30
STARTED = utime.ticks_ms()
virtual_ms = None  # Set when the rig moves the time.


def elapsed():
    return utime.ticks_diff(utime.ticks_ms(), STARTED) if virtual_ms is None else virtual_ms


def ticks_ms():
    return (elapsed() - 1500) % PERIOD


def ticks_us():
    return (elapsed() - 1500) * 1000 % PERIOD


def ticks_diff(later, earlier):
    return (later - earlier + PERIOD // 2) % PERIOD - PERIOD // 2


def sleep_us(microseconds):
    """These wires settle at once."""


sleep_ms = utime.sleep_ms
