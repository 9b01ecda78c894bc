"""Ask a Pico what it runs, outside any session."""

import time
from collections.abc import Iterator
from contextlib import closing

from ludopi_bridge import codec
from ludopi_bridge.pico import protocol
from ludopi_bridge.ports import Port
from ludopi_bridge.verdict import ASK_MICROPYTHON, MICROPYTHON, Verdict, judge

TRIES, LISTENS, LISTEN_SECONDS = 12, 25, 0.01
# It stops a maker's program. It must come first: once unread bytes have filled a Pico's buffer,
# MicroPython no longer sees it.
CTRL_C = b"\x03"


def probe(device: str, *, ask_to_leave: bool = False) -> Verdict:
    decoder = codec.Decoder()
    with closing(Port(device)) as port:
        for _ in range(TRIES):
            if ask_to_leave:
                port.write(CTRL_C + codec.encode(protocol.LEAVE))
                time.sleep(LISTENS * LISTEN_SECONDS)
            port.write(codec.encode(protocol.HELLO, protocol.NO_SESSION))
            for data in _listen(port):
                for answer in decoder.feed(data):
                    if answer.kind == protocol.HELLO:
                        return judge(answer)._replace(about=_ask_the_prompt(port))
                    if answer.kind == protocol.IDENT:
                        return judge(answer)
    return Verdict("silent")


def _ask_the_prompt(port: Port) -> str:
    port.write(f"{ASK_MICROPYTHON}\r".encode())
    heard = ""
    for data in _listen(port, 4 * LISTENS):
        heard += data.decode(errors="replace")
        if found := MICROPYTHON.search(heard.rpartition("\n")[0]):
            return found[0]
    return ""


def _listen(port: Port, times: int = LISTENS) -> Iterator[bytes]:
    for _ in range(times):
        time.sleep(LISTEN_SECONDS)
        yield port.read()
