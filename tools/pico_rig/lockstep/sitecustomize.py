"""With this folder on PYTHONPATH, a Python program lives on an emulated Pico's clock.

Whenever its main thread would wait, it asks ../program.py to run the chip instead.
"""

import mmap
import os
import select
import socket
import struct
import threading
import time
from pathlib import Path
from typing import Any

FOLDER = Path(os.environ["LOCKSTEP"])
FOR_EVER = 1 << 62

with (FOLDER / "clock").open("rb") as file:
    microseconds = memoryview(mmap.mmap(file.fileno(), 8, access=mmap.ACCESS_READ)).cast("q")
real_select = select.select
woke_at = time.thread_time_ns()


def wait(readers: Any, writers: Any, others: Any, timeout: float | None = None) -> Any:
    global woke_at
    if threading.current_thread() is not threading.main_thread():
        return real_select(readers, writers, others, timeout)
    until = FOR_EVER if timeout is None else microseconds[0] + round(timeout * 1e6)
    while not any(ready := real_select(readers, writers, others, 0)) and microseconds[0] < until:
        worked = (time.thread_time_ns() - woke_at) // 1000
        with socket.socket(socket.AF_UNIX) as rig:
            rig.connect(str(FOLDER / "socket"))
            rig.send(struct.pack("qq", worked, until))
            rig.recv(1)
        woke_at = time.thread_time_ns()
    return ready


# pyserial keeps the function in a class, and so calls it with a `self`.
time.monotonic_ns = time.perf_counter_ns = lambda *_: microseconds[0] * 1000
time.monotonic = time.perf_counter = lambda *_: microseconds[0] / 1e6
time.sleep = lambda seconds: wait([], [], [], float(seconds))
select.select = wait
