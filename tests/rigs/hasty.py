"""`ludopi` by a fast clock, so that a whole game takes seconds: hasty.py SPEED TABLE ARGUMENT...

If TABLE is `real`, a page gets no simulated hand. The switches are worked from standard input.
"""

import json
import select
import sys
import threading
import time
from functools import partial
from types import SimpleNamespace

from ludopi import clock
from ludopi.background import Mailbox
from ludopi.cli.main import main
from ludopi_sim import world


def as_if_real(backend):
    mailbox = Mailbox()

    def do(line, now, daemon):
        gesture, *arguments = json.loads(line)
        getattr(backend.hand, gesture)(now, *arguments)

    def read():
        for line in sys.stdin.buffer.raw:  # A buffer's lock would block the exit.
            mailbox.put(partial(do, line))

    threading.Thread(target=read, daemon=True).start()
    return backend._replace(hand=None, listeners=[mailbox, *backend.listeners])


if __name__ == "__main__":
    speed = int(sys.argv[1])
    clock.time = SimpleNamespace(perf_counter_ns=lambda: time.perf_counter_ns() * speed)
    clock.select = SimpleNamespace(select=lambda *args: select.select(*args[:3], args[3] / speed))
    if sys.argv[2] == "real":
        simulated = world.open_sim
        world.open_sim = lambda kit: as_if_real(simulated(kit))
    sys.exit(main(sys.argv[3:]))
